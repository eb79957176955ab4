package executor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
)

// maxDetail bounds what a comment quotes of Kubernetes.
const maxDetail = 600

// finding is what a pod's status comes to. Its texts follow "the pod of the Job NAME".
type finding struct {
	// ended is true once its worker runs no more.
	ended bool
	// disrupted is true if the cluster or a person is stopping it, or has, which need not happen to the next.
	disrupted bool
	// hopeless is true if it can never start.
	hopeless bool
	// delay is for a status. It is one of a few phrases, so that a message that flaps costs no calls to the forge.
	delay string
	// story is for a comment, and empty while all is well.
	story string
}

func examine(pod core.Pod) finding {
	f := finding{ended: pod.Status.Phase == core.PodFailed || pod.Status.Phase == core.PodSucceeded}
	containers := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	for _, c := range containers {
		// Another container can keep the pod running after the worker has ended.
		if end := c.State.Terminated; end != nil && (c.Name == workerContainer || f.ended && end.ExitCode != 0 && f.story == "") {
			f.ended, f.story = true, ending(c.Name, end)
		}
	}
	if story := disruption(pod); story != "" {
		f.disrupted, f.story = true, story
	}
	if f.ended || f.disrupted {
		f.story = cmp.Or(f.story, "ended")
		return f
	}

	if c := condition(pod, core.PodScheduled); c.Status == core.ConditionFalse {
		return finding{delay: "no node can take its pod", story: told("could not be scheduled", c.Message)}
	}
	for _, c := range containers {
		switch wait := cmp.Or(c.State.Waiting, &core.ContainerStateWaiting{}); wait.Reason {
		case "ErrImagePull", "ImagePullBackOff", "ImageInspectError", "RegistryUnavailable", "InvalidImageName", "ErrImageNeverPull":
			return finding{
				delay: "its pod's image cannot be pulled", story: told("could not pull the image "+c.Image, wait.Message),
				hopeless: wait.Reason == "InvalidImageName" || wait.Reason == "ErrImageNeverPull",
			}
		case "CreateContainerConfigError", "CreateContainerError", "RunContainerError", "CrashLoopBackOff":
			return finding{delay: "its pod cannot start", story: told("could not start its container "+c.Name, wait.Message)}
		}
	}
	return f
}

func ending(container string, end *core.ContainerStateTerminated) string {
	switch end.Reason {
	case "OOMKilled":
		return "ran out of memory; the operator can raise the limit in its pod template"
	case "StartError", "ContainerCannotRun":
		return told("could not start its container "+container, end.Message)
	}
	// The message is the end of the container's output. Only the worker's own last word is known to hold no secret.
	lines := strings.Split(strings.TrimSpace(end.Message), "\n")
	said, own := strings.CutPrefix(lines[len(lines)-1], "stategraph: ")
	if !own {
		said = ""
	}
	return told(fmt.Sprintf("ended, as its container %s exited with status %d", container, end.ExitCode), said)
}

func disruption(pod core.Pod) string {
	switch c := condition(pod, core.DisruptionTarget); {
	case pod.Status.Reason == "Evicted":
		return told("was evicted", pod.Status.Message)
	case c.Status == core.ConditionTrue && c.Reason == core.PodReasonPreemptionByScheduler:
		return told("was preempted", c.Message)
	case c.Status == core.ConditionTrue:
		return told("was evicted", c.Message)
	case pod.Status.Phase == core.PodFailed && pod.Status.Reason != "":
		return told("was stopped by its node", cmp.Or(pod.Status.Message, pod.Status.Reason))
	case pod.DeletionTimestamp != nil:
		return "was deleted"
	default:
		return ""
	}
}

func condition(pod core.Pod, kind core.PodConditionType) core.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return core.PodCondition{}
}

// told joins what happened to what Kubernetes says of it, on one line.
func told(what, detail string) string {
	if detail = strings.Join(strings.Fields(detail), " "); detail == "" {
		return what
	}
	return fmt.Sprintf("%s: %.*s", what, maxDetail, detail)
}
