package driftpages

import (
	"context"
	"fmt"
	"strconv"

	"stategraph/internal/console"
	"stategraph/internal/drift"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
)

var runView = console.NewView[drift.Overview](files, "run.html", "parts.html")

func (p Pages) controls() drift.Controls { return drift.Controls{Pool: p.Pool} }

// runnable finds the schedule that the address names, if the visitor may run it.
func (p Pages) runnable(ctx context.Context, c *console.Call) (drift.Overview, error) {
	o, err := p.describe(ctx, c)
	if err != nil {
		return o, err
	}
	return o, c.Grant.RequireEverywhere(o.Needs())
}

func (p Pages) askToRun(ctx context.Context, c *console.Call) error {
	o, err := p.runnable(ctx, c)
	if err != nil {
		return err
	}
	return runView.Show(c, o)
}

func (p Pages) run(ctx context.Context, c *console.Call) error {
	o, err := p.runnable(ctx, c)
	if err != nil {
		return err
	}
	seen, err := strconv.Atoi(c.Value("cycle"))
	if err != nil {
		return runView.ShowDespite(c, o, refusal.Invalid.Errorf("the form was not whole, so nothing was started: try again"))
	}
	accepted, err := p.controls().RunNow(ctx, c.Caller(), drift.Order{Schedule: o.ID, MayApply: c.Value("apply") == "true", Seen: &seen})
	if err != nil {
		return runView.ShowDespite(c, o, err)
	}
	notice := "The run was asked for. This page follows it."
	if !accepted {
		notice = "A run has just been asked for or started, so no second one was."
	}
	return c.Done(c.Link("drift", "schedules", strconv.FormatInt(o.ID, 10)), notice)
}

func (p Pages) askToCancel(ctx context.Context, c *console.Call) error {
	return p.withTarget(ctx, c, func(t drift.Target, back console.Link) error { return c.Confirm(cancelQuestion(t, back), nil) })
}

func (p Pages) cancel(ctx context.Context, c *console.Call) error {
	return p.withTarget(ctx, c, func(t drift.Target, back console.Link) error {
		if err := p.controls().Cancel(ctx, c.Caller(), t.ID); err != nil {
			return c.Confirm(cancelQuestion(t, back), err)
		}
		return c.Done(back, "The run is being cancelled. Its schedule starts nothing more until it next runs.")
	})
}

// withTarget goes on with the run that the address names, and the link to its page, if the visitor can cancel it.
func (p Pages) withTarget(ctx context.Context, c *console.Call, next func(drift.Target, console.Link) error) error {
	id, err := c.ID("run")
	if err != nil {
		return err
	}
	t, err := p.controls().Target(ctx, c.Tenant(), id)
	if err != nil {
		return err
	}
	back := c.Link("runs", id.String())
	switch err := t.Check(c.Grant); {
	case refusal.KindOf(err) == refusal.Conflict: // as for the second click of two
		return c.Done(back, "The run has ended, so there is nothing left to cancel.")
	case err != nil:
		return err
	}
	return next(t, back)
}

func cancelQuestion(t drift.Target, back console.Link) console.Confirmation {
	effect := "It has changed nothing, and is withdrawn."
	if t.Kind == protocol.Apply {
		// One that is queued now may have started by the time of the answer.
		effect = "If it has started, its engine is interrupted. What it has changed by then stays changed, and the rest is left undone."
	}
	return console.Confirmation{
		Question: fmt.Sprintf("Cancel this %s of the schedule %s in %s?", t.Kind, t.Schedule, t.Repository),
		Details: []string{effect, "The schedule's other plans, and its applies that have not started, are withdrawn too. " +
			"It runs again at its next time, so change its config if it must not."},
		Items: t.Dirspaces, Button: "Cancel the " + string(t.Kind), Back: back,
	}
}
