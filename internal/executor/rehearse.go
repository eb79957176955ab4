package executor

import (
	"context"
	"errors"

	"github.com/google/uuid"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"stategraph/internal/kube"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// Rehearse makes every call that a Job from a template needs, and changes nothing.
func Rehearse(ctx context.Context, cluster *kube.Client, template core.PodTemplateSpec) error {
	cluster = cluster.Rehearsal()
	id := identity{server: "rehearsal"}
	t := run.Ticket{Demand: run.Demand{Run: uuid.New(), Kind: protocol.Apply}, Job: "stategraph-rehearsal"}
	job := id.job(t, template)
	if err := cluster.CreateJob(ctx, job); err != nil {
		return err
	}
	resumed := cluster.ResumeJob(ctx, job.Name)
	if apierrors.IsNotFound(resumed) { // so it was allowed
		resumed = nil
	}
	_, jobs := cluster.Jobs(ctx, id.labels())
	_, pods := cluster.Pods(ctx, id.labels())
	_, events := cluster.LastWarning(ctx, job.UID)
	return errors.Join(cluster.CreateSecret(ctx, secret(t, job)), resumed, jobs, pods, events, cluster.DeleteJob(ctx, job.Name))
}
