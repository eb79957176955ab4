package executor

import (
	"cmp"
	"slices"
	"time"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// The labels of a Job, its pod and its Secret.
const (
	managedByLabel = "app.kubernetes.io/managed-by"
	// serverLabel tells apart two Stategraphs that share a namespace, so that neither takes the other's Jobs for orphans.
	serverLabel = "stategraph/server"
	jobLabel    = "stategraph/job"
	runLabel    = "stategraph/run"
	kindLabel   = "stategraph/kind"
)

const (
	// defaultGrace lets most applies finish on a node that is being drained.
	defaultGrace = time.Hour
	// savingTime is the end of the grace period, in which an engine that was interrupted saves its state.
	savingTime = 15 * time.Minute
	// keepFinished has Kubernetes remove a Job that no server does, as after an uninstall.
	keepFinished = 7 * 24 * time.Hour
	tokenKey     = "token"
)

// The variables that tell a worker of its run.
const (
	serverVariable = "STATEGRAPH_SERVER_URL"
	runVariable    = "STATEGRAPH_RUN"
	tokenVariable  = "STATEGRAPH_RUN_TOKEN"
	nameVariable   = "STATEGRAPH_WORKER_NAME"
	stopVariable   = "STATEGRAPH_STOP_TIMEOUT"
)

var ownVariables = []string{serverVariable, runVariable, tokenVariable, nameVariable}

// stayPut asks the common autoscalers not to take a node from under an apply.
var stayPut = labels.Set{"cluster-autoscaler.kubernetes.io/safe-to-evict": "false", "karpenter.sh/do-not-disrupt": "true"}

// identity is what all of one server's Jobs share.
type identity struct{ server, serverURL string }

func (id identity) labels() labels.Set {
	return labels.Set{managedByLabel: "stategraph", serverLabel: id.server}
}

// job makes a ticket's Job, suspended until its Secret exists. Nothing that a repository wrote goes into it.
func (id identity) job(t run.Ticket, template core.PodTemplateSpec) *batch.Job {
	own := labels.Merge(id.labels(), labels.Set{jobLabel: t.Job, runLabel: t.Run.String(), kindLabel: string(t.Kind)})
	pod := template.DeepCopy()
	pod.Labels = labels.Merge(pod.Labels, own)
	if t.Kind == protocol.Apply {
		pod.Annotations = labels.Merge(stayPut, pod.Annotations)
	}

	spec := &pod.Spec
	spec.RestartPolicy = core.RestartPolicyNever
	spec.TerminationGracePeriodSeconds = cmp.Or(spec.TerminationGracePeriodSeconds, new(int64(defaultGrace.Seconds())))
	spec.AutomountServiceAccountToken = cmp.Or(spec.AutomountServiceAccountToken, new(false))
	// The variables for a Service named stategraph would be taken for settings.
	spec.EnableServiceLinks = cmp.Or(spec.EnableServiceLinks, new(false))

	worker := workerOf(spec)
	if len(worker.Args) == 0 && len(worker.Command) <= 1 {
		worker.Args = []string{"worker"}
	}
	worker.TerminationMessagePolicy = cmp.Or(worker.TerminationMessagePolicy, core.TerminationMessageFallbackToLogsOnError)
	grace := time.Duration(*spec.TerminationGracePeriodSeconds) * time.Second
	if !sets(worker, stopVariable) {
		worker.Env = append(worker.Env, core.EnvVar{Name: stopVariable, Value: (grace - min(grace/2, savingTime)).String()})
	}
	worker.Env = append(worker.Env,
		core.EnvVar{Name: serverVariable, Value: id.serverURL},
		core.EnvVar{Name: runVariable, Value: t.Run.String()},
		core.EnvVar{Name: nameVariable, Value: t.Job},
		core.EnvVar{Name: tokenVariable, ValueFrom: &core.EnvVarSource{
			SecretKeyRef: &core.SecretKeySelector{LocalObjectReference: core.LocalObjectReference{Name: t.Job}, Key: tokenKey},
		}},
	)

	return &batch.Job{
		ObjectMeta: meta.ObjectMeta{Name: t.Job, Labels: own},
		Spec: batch.JobSpec{
			Template: *pod, Suspend: new(true), BackoffLimit: new(int32(0)), TTLSecondsAfterFinished: new(int32(keepFinished.Seconds())),
		},
	}
}

func sets(c *core.Container, variable string) bool {
	return slices.ContainsFunc(c.Env, func(v core.EnvVar) bool { return v.Name == variable })
}

// secret holds a ticket's token, and goes when its Job does.
func secret(t run.Ticket, owner *batch.Job) *core.Secret {
	return &core.Secret{
		ObjectMeta: meta.ObjectMeta{
			Name: t.Job, Labels: owner.Labels,
			OwnerReferences: []meta.OwnerReference{{APIVersion: batch.SchemeGroupVersion.String(), Kind: "Job", Name: owner.Name, UID: owner.UID}},
		},
		Immutable: new(true),
		Data:      map[string][]byte{tokenKey: []byte(t.Token)},
	}
}
