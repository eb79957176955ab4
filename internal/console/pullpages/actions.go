package pullpages

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/locks"
	"stategraph/internal/orchestrator"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
)

// versionParam ties a confirmed unlock to the locks that were shown.
const versionParam = "version"

// mostItems bounds the dirspaces that a question about a run lists.
const mostItems = 20

func (p Pages) check(ctx context.Context, c *console.Call) error {
	record, err := p.find(ctx, c)
	if err != nil {
		return err
	}
	if err := p.Desk.LookAgain(ctx, c.Caller(), record.Ref); err != nil {
		return err
	}
	return c.Redirect(c.PullLink(c.Value("repository"), record.Number))
}

// question words a confirmation. Its error says why there is no point in asking.
type question func(run.Target, pull.Overview) (console.Confirmation, error)

func (p Pages) actingOnRun(act pull.Act, ask question) func(context.Context, *console.Call) error {
	return func(ctx context.Context, c *console.Call) error {
		id, err := c.ID("run")
		if err != nil {
			return err
		}
		target, err := p.Desk.Target(ctx, c.Caller(), act, id)
		if errors.Is(err, orchestrator.ErrDriftRun) {
			return c.Redirect(c.Link("drift", "runs", id.String(), "cancel"))
		} else if err != nil {
			return err
		}
		owner, err := pull.Describe(ctx, p.Pool, target.PullID)
		if err != nil {
			return err
		}
		q, pointless := ask(target, owner.Overview)
		q.Items, q.Back = dirspaces(target), c.Link("runs", id.String())
		if c.Request.Method == http.MethodGet {
			if pointless != nil {
				return pointless
			}
			return c.Confirm(q, nil)
		}

		switch i, err := p.Desk.ActOn(ctx, c.Caller(), act, id); {
		case err != nil:
			return err
		case i.Status == pull.Refused:
			return c.Confirm(q, i.Err())
		case i.Status == pull.Pending:
			return c.Done(c.PullLink(owner.Repository, owner.Number), i.Answer)
		case act == pull.Replan:
			return c.Done(c.Link("runs", i.Queued.String()), i.Answer)
		default:
			return c.Done(q.Back, i.Answer)
		}
	}
}

func dirspaces(t run.Target) (items []string) {
	for _, key := range t.Dirspaces[:min(len(t.Dirspaces), mostItems)] {
		items = append(items, key.String())
	}
	if more := len(t.Dirspaces) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	return items
}

func nameOf(o pull.Overview) string { return fmt.Sprintf("%s #%d", o.Repository, o.Number) }

const told = "A comment on the pull request and the audit record will say that you did this."

func cancelQuestion(t run.Target, of pull.Overview) (console.Confirmation, error) {
	effect := "It has changed nothing, and stops at once."
	switch {
	case t.Kind == protocol.Build:
		effect += " So do the commands that wait for it. `stategraph plan` runs it again."
	case t.Kind == protocol.Apply && t.State == run.Lost:
		effect = "Its worker has gone silent, and hears of this only if it comes back. The locks stay."
	case t.Kind == protocol.Apply:
		effect = "If it has started, its engine is interrupted and saves the state. There is no rollback: what it has made stays, " +
			"as do the locks, and going on takes a new plan."
	}
	q := console.Confirmation{
		Question: fmt.Sprintf("Cancel this %s of %s?", t.Kind, nameOf(of)), Button: "Cancel the " + string(t.Kind),
		Details: []string{effect, "This works while the forge is down. " + told},
	}
	if !t.State.Stoppable() {
		return q, refusal.Conflict.Errorf("the run has already ended, so there is nothing to cancel")
	}
	return q, nil
}

func replanQuestion(t run.Target, of pull.Overview) (console.Confirmation, error) {
	return console.Confirmation{
		Question: "Plan " + nameOf(of) + " again?", Button: "Plan again", Harmless: true,
		Details: []string{
			fmt.Sprintf("It plans these dirspaces on the destination's tip, but only if the head is still `%.7s`. The new plans replace those that are there.", t.Head),
			"Nothing is then applied or merged by itself until someone comments `stategraph plan` or `stategraph apply`, pushes or merges.",
			"This needs the forge, and waits while that is down. " + told,
		},
	}, nil
}

func (p Pages) unlock(ctx context.Context, c *console.Call) error {
	if err := c.Grant.RequireEverywhere(auth.Apply); err != nil {
		return err
	}
	record, err := p.find(ctx, c)
	if err != nil {
		return err
	}
	page := c.PullLink(c.Value("repository"), record.Number)
	back := page
	if c.Value("from") == "locks" {
		back = c.Link("locks")
	}
	if c.Request.Method == http.MethodGet {
		return p.confirmUnlock(ctx, c, record, back, nil)
	}
	switch i, err := p.Desk.Unlock(ctx, c.Caller(), record.Ref, c.Value(versionParam)); {
	case err != nil:
		return err
	case i.Status == pull.Refused:
		return p.confirmUnlock(ctx, c, record, back, i.Err())
	case i.Status == pull.Pending:
		return c.Done(page, i.Answer)
	default:
		return c.Done(back, i.Answer)
	}
}

func (p Pages) confirmUnlock(ctx context.Context, c *console.Call, of pull.Record, back console.Link, refused error) error {
	// The version comes first: if the locks change between the two reads, it is the older one, and is refused.
	version, err := locks.Version(ctx, p.Pool, of.Ref)
	if err != nil {
		return err
	}
	holder, err := locks.HeldBy(ctx, p.Pool, of.Ref)
	if err != nil {
		return err
	} else if holder.Count == 0 {
		return refusal.Conflict.Errorf("the pull request holds no locks, so there is nothing to unlock")
	}
	// The form posts to the page's own address.
	query := c.Request.URL.Query()
	query.Set(versionParam, version)
	c.Request.URL.RawQuery = query.Encode()

	q := unlockQuestion(holder)
	q.Back = back
	return c.Confirm(q, refused)
}

func unlockQuestion(h locks.Holder) console.Confirmation {
	q := console.Confirmation{
		Question: fmt.Sprintf("Unlock %s #%d?", h.Repository, h.Pull), Button: "Release " + console.Plural(h.Count, "lock"), Items: h.Lines(),
		Details: []string{"Whatever it has applied stays as it is, and another pull request's apply may then undo that. " +
			"So may a drift schedule that reconciles, with nobody's review. A later apply or merge locks again."},
	}
	if len(h.Waiting) > 0 {
		numbers := make([]string, len(h.Waiting))
		for i, n := range h.Waiting {
			numbers[i] = fmt.Sprintf("#%d", n)
		}
		q.Details = append(q.Details, "What waits for it is planned again, and not applied: "+strings.Join(numbers, ", ")+".")
	}
	q.Details = append(q.Details, "This works while the forge is down, but not while the pull request is applying. "+told, "It releases:")
	return q
}
