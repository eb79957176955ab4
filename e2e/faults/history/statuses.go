package history

import (
	"slices"

	"stategraph/internal/vcs"
)

func (c *checker) checkStatuses(p Pull) {
	for _, s := range p.Statuses {
		// This one waits for a person, not for a run.
		awaitsApply := s.OnHead && s.Name == "stategraph apply" && s.Description != "Applying" && p.State != vcs.Closed && !c.isApplied(p)
		if !s.Final && !awaitsApply {
			c.blame(StatusStuck, "#%d, which is %s, has %q pending: %s", p.Number, p.State, s.Name, s.Description)
		}
	}
	if p.State == vcs.Open && !slices.ContainsFunc(p.Statuses, func(s Status) bool { return s.OnHead && s.Name == "stategraph plan" }) {
		c.blame(StatusStuck, "#%d is open, and its head was never planned", p.Number)
	}
}
