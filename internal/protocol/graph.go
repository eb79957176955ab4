package protocol

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/txn"
)

// StatusRefused answers a call that the graph store turns down. Its body is a [refusal.Error].
const StatusRefused = http.StatusUnprocessableEntity

func readRefusal(body io.Reader) error {
	var why refusal.Error
	if err := json.NewDecoder(io.LimitReader(body, MaxOutput)).Decode(&why); err != nil || why.Kind == "" {
		return &StatusError{Code: StatusRefused}
	}
	return &why
}

// Graph returns the graph store as a task sees it, which holds only the state that is bound to its dirspace.
func (c *AttemptClient) Graph(task int) txn.Store { return store{c, task} }

type store struct {
	attempt *AttemptClient
	task    int
}

func (s store) Outline(ctx context.Context, _ string) (o scope.Outline, err error) {
	err = s.attempt.retry(ctx, call{method: http.MethodGet, path: taskPath(s.task, "outline"), timeout: bulkCall, read: decodeInto(&o)})
	return o, err
}

func (s store) Snapshot(ctx context.Context, selection txn.Selection) ([]byte, error) {
	return s.attempt.download(ctx, call{method: http.MethodPost, path: taskPath(s.task, "snapshot"), json: selection}, MaxState)
}

func (s store) Propose(ctx context.Context, p txn.Proposal) error {
	return s.attempt.retry(ctx, call{method: http.MethodPost, path: taskPath(s.task, "propose"), timeout: bulkCall, json: p})
}

func (s store) Admit(ctx context.Context, a txn.Admission) error {
	return s.attempt.retry(ctx, call{method: http.MethodPost, path: taskPath(s.task, "admit"), timeout: time.Minute, json: a})
}

func (s store) Deliver(ctx context.Context, d txn.Delivery) error {
	return s.attempt.client.try(ctx, call{method: http.MethodPost, path: taskPath(s.task, "deliver"), timeout: bulkCall, json: d})
}
