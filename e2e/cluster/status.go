//go:build system && linux

package cluster

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ending is why a container is no longer running.
type ending int

const (
	exited ending = iota
	evicted
	oomKilled
	neverStarted
)

// The statuses here have the shapes and the reasons that the scheduler and the kubelet give them.

func unschedulable() corev1.PodStatus {
	return corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now(), Reason: corev1.PodReasonUnschedulable,
		Message: "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.",
	}}}
}

func waiting(spec corev1.Container, reason, message string) corev1.PodStatus {
	return status(spec, corev1.PodPending, false, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}})
}

func running(spec corev1.Container, ready bool) corev1.PodStatus {
	return status(spec, corev1.PodRunning, ready, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}})
}

func ended(spec corev1.Container, code int32, how ending) corev1.PodStatus {
	state := &corev1.ContainerStateTerminated{ExitCode: code, Reason: "Error", FinishedAt: metav1.Now()}
	s := status(spec, corev1.PodFailed, false, corev1.ContainerState{Terminated: state})
	switch how {
	case exited:
		if code == 0 {
			s.Phase, state.Reason = corev1.PodSucceeded, "Completed"
		}
	case evicted:
		s.Reason, s.Message = "Evicted", "The node was low on resource: memory. Threshold quantity: 100Mi, available: 48Mi."
		s.Conditions = append(s.Conditions, corev1.PodCondition{
			Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now(),
			Reason: corev1.PodReasonTerminationByKubelet, Message: s.Message,
		})
	case oomKilled:
		state.Reason = "OOMKilled"
	case neverStarted:
		state.Reason = "ContainerStatusUnknown"
	}
	return s
}

func status(spec corev1.Container, phase corev1.PodPhase, ready bool, state corev1.ContainerState) corev1.PodStatus {
	condition := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now()}
	if ready {
		condition.Status = corev1.ConditionTrue
	}
	return corev1.PodStatus{
		Phase: phase, Conditions: []corev1.PodCondition{condition},
		ContainerStatuses: []corev1.ContainerStatus{{Name: spec.Name, Image: spec.Image, Ready: ready, State: state}},
	}
}

// Serving reports whether a Service would send a pod new connections.
func Serving(p corev1.Pod) bool {
	for _, c := range p.Status.Conditions {
		if c.Type == corev1.PodReady {
			return c.Status == corev1.ConditionTrue && p.DeletionTimestamp == nil
		}
	}
	return false
}
