package local

import (
	"context"
	"errors"

	"stategraph/internal/scope/source"
	"stategraph/internal/scoped"
)

// ErrDiffers is a configuration that is not what its state records.
var ErrDiffers = errors.New("a full plan has changes")

// Baseline records a root module's configuration as applied, so that its next plan covers only what differs from that.
// Unless that is assumed, a full plan must first show it to be so.
func (s *Session) Baseline(ctx context.Context, root Root, variables Variables, assumed bool) error {
	// This comes first, since the plan says nothing of an apply that lands while it runs.
	outline, err := s.Store.Outline(ctx, root.state())
	if err != nil {
		return err
	}
	cfg, err := s.applied(ctx, root, variables, assumed)
	if err != nil {
		return err
	}
	return scoped.Record(ctx, s.Store, outline, cfg.Graph)
}

func (s *Session) applied(ctx context.Context, root Root, variables Variables, assumed bool) (*source.Config, error) {
	if assumed {
		defer s.parses.write()
		_, cfg, err := s.read(root, variables)
		return cfg, err
	}
	plan, cfg, err := s.plan(ctx, root, Request{Variables: variables, Whole: true, Unsaved: true})
	if err == nil && plan.HasChanges {
		return nil, ErrDiffers
	}
	return cfg, err
}
