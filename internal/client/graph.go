package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"stategraph/internal/protocol"
	"stategraph/internal/scope"
	"stategraph/internal/txn"
)

// How long a call is tried again while the server is away or failing.
const (
	// once leaves further tries to the caller.
	once time.Duration = 0
	// planPatience is short, since nothing is lost if a plan fails.
	planPatience = time.Second
	// admitPatience outlasts a server's restart. An admission whose answer was lost may have taken locks.
	admitPatience = 30 * time.Second
)

// Graph returns the graph store. Only a refusal is a *refusal.Error, so any other error is worth another try.
func (c *Client) Graph() txn.Store { return store{c} }

type store struct{ *Client }

func (s store) Outline(ctx context.Context, state string) (o scope.Outline, err error) {
	body, err := s.insist(ctx, Call{Path: []string{"states", state, "outline"}}, planPatience)
	if err == nil && json.Unmarshal(body, &o) != nil {
		return o, s.foreignAnswer()
	}
	return o, err
}

func (s store) Snapshot(ctx context.Context, selection txn.Selection) ([]byte, error) {
	body, err := send(ctx, s, "snapshots", selection, planPatience)
	if err == nil && !json.Valid(body) {
		return nil, s.foreignAnswer()
	}
	return body, err
}

func (s store) Propose(ctx context.Context, p txn.Proposal) error {
	return s.unanswered(send(ctx, s, "plans", p, planPatience))
}

func (s store) Admit(ctx context.Context, a txn.Admission) error {
	return s.unanswered(send(ctx, s, "admissions", a, admitPatience))
}

func (s store) Deliver(ctx context.Context, d txn.Delivery) error {
	return s.unanswered(send(ctx, s, "deliveries", d, once))
}

// unanswered checks a call that has no answer, so that a proxy's sign-in page cannot pass for success.
func (s store) unanswered(body []byte, err error) error {
	if err == nil && len(body) > 0 {
		return s.foreignAnswer()
	}
	return err
}

func send[B any](ctx context.Context, s store, route string, message B, patience time.Duration) ([]byte, error) {
	body, err := json.Marshal(message)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	return s.insist(ctx, Call{Method: http.MethodPost, Path: []string{route}, Body: body}, patience)
}

// insist makes a call that is safe to repeat, until it is answered or patience has passed.
func (s store) insist(ctx context.Context, call Call, patience time.Duration) ([]byte, error) {
	deadline := time.Now().Add(patience)
	for failures := 1; ; failures++ {
		status, body, err := s.try(ctx, call)
		switch {
		case err != nil:
		case status < http.StatusMultipleChoices:
			return body, nil
		case status < http.StatusInternalServerError && status != http.StatusTooManyRequests:
			return nil, s.failure(status, body)
		default:
			// A fault comes in the form of a refusal, and is none.
			err = errors.New(s.failure(status, body).Error())
		}
		if !time.Now().Before(deadline) || !protocol.Backoff(ctx, failures) {
			return nil, err
		}
	}
}
