package workflow

import (
	"context"

	"stategraph/internal/protocol"
)

// StepLog is told where, in what is written to [Site.Log], each step starts and ends.
type StepLog interface {
	// Begin gets a name that is masked.
	Begin(name string)
	End(protocol.Outcome)
}

// begin marks the start of a step, and returns what marks its end.
func (s *session) begin(ctx context.Context, name string) (end func(failed bool)) {
	if s.steps == nil {
		return func(bool) {}
	}
	s.steps.Begin(s.stepPrefix + name)
	return func(failed bool) {
		switch {
		case !failed:
			s.steps.End(protocol.Succeeded)
		case ctx.Err() != nil:
			s.steps.End(protocol.Interrupted)
		default:
			s.steps.End(protocol.Failed)
		}
	}
}
