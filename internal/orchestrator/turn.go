package orchestrator

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/decision"
	"stategraph/internal/jobs"
	"stategraph/internal/outbox"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// turn is one transaction's hold on a pull request.
type turn struct {
	*Orchestrator
	tx     pgx.Tx
	before pull.Record
	// lastTry turns a failed lookup from an error, which is retried, into a fact, which is reported.
	lastTry bool

	wakeups  []pull.Wakeup
	commands []pull.Comment
	command  *pull.Comment
	replan   *pull.Intervention
	starting *run.Attempt

	// unreadable and postponed both leave the wakeups for another try.
	unreadable, postponed bool

	// runs and build are what was decided, for the log.
	runs  run.Edits
	build *run.Build
}

// reconcile makes one decision. It returns false if more commands are waiting.
func (t *turn) reconcile(ctx context.Context) (done bool, err error) {
	if t.wakeups, err = pull.Wakeups(ctx, t.tx, t.before.ID); err != nil || len(t.wakeups) == 0 {
		return true, err
	}
	asked, err := pull.Interventions(ctx, t.tx, t.before.ID)
	if err != nil {
		return false, err
	}
	// These commit by themselves, so that they are not lost with a decision that the forge fails.
	if i := slices.IndexFunc(asked, isUrgent); i >= 0 {
		return false, intervene(ctx, t.tx, t.Jobs, t.before, asked[i])
	} else if len(asked) > 0 {
		t.replan = &asked[0]
	}
	if t.commands, err = pull.Commands(ctx, t.tx, t.before.ID); err != nil {
		return false, err
	}
	if len(t.commands) > 0 {
		t.command = &t.commands[0]
	} else if !slices.ContainsFunc(t.wakeups, func(w pull.Wakeup) bool { return w.Cause != pull.Posted }) {
		return true, pull.Clear(ctx, t.tx, t.wakeups)
	}

	if t.postponed, err = t.awaitsMerges(ctx); err != nil || t.postponed {
		return false, err
	}
	actions, err := t.decide(ctx)
	if err != nil || t.unreadable || actions.Answered && len(t.commands) > 1 || actions.Outcome != nil && len(asked) > 1 {
		return false, err
	}
	// Nothing else would wake the pull request before the end of the build that is to be cancelled.
	if actions.Builds.Queue != nil && slices.ContainsFunc(t.commands, isCancel) {
		return false, nil
	}
	return true, pull.Clear(ctx, t.tx, t.wakeups)
}

func (t *turn) decide(ctx context.Context) (decision.Actions, error) {
	facts, err := t.gather(ctx)
	if err != nil {
		return decision.Actions{}, fmt.Errorf("%s#%d: %w", t.before.Repo.OnForge.Path, t.before.Number, err)
	}
	t.unreadable = facts.Change.Blocked(change.Unreadable)

	traits, err := t.Forge.Traits(ctx, t.before.Repo.OnForge)
	if err != nil {
		return decision.Actions{}, err
	}
	decider := t.Decider
	decider.Report = decider.Report.On(traits, outbox.MarkerRoom)

	// From here to the commit, no other pull request of the repository can be decided on. Nothing below calls the forge.
	locks := lockmgr.New(t.tx, t.before.Repo.Tenant, t.before.Repo.ID)
	if facts.Ledger, err = locks.Load(ctx, t.before.Number); err != nil {
		return decision.Actions{}, err
	}
	if facts.Applies, err = run.AppliesSince(ctx, t.tx, t.before.Repo.ID, oldestPlan(facts)); err != nil {
		return decision.Actions{}, err
	}

	actions := decider.Decide(facts)
	if err := locks.Save(ctx, facts.Ledger); err != nil {
		return decision.Actions{}, err
	}
	return actions, t.commit(ctx, actions)
}

func (t *turn) commit(ctx context.Context, a decision.Actions) error {
	ref := t.before.Ref
	if err := pull.Save(ctx, t.tx, a.Record); err != nil {
		return err
	}
	if a.Sheet != nil {
		if err := pull.SaveSheet(ctx, t.tx, ref.ID, *a.Sheet); err != nil {
			return err
		}
	}
	if err := a.Builds.Commit(ctx, t.tx, run.OfPull(ref)); err != nil {
		return err
	}
	if a.Answered {
		if err := pull.MarkHandled(ctx, t.tx, ref.ID, t.command.ID); err != nil {
			return err
		}
	}
	if a.Outcome != nil {
		if err := pull.Answer(ctx, t.tx, t.replan.ID, *a.Outcome); err != nil {
			return err
		}
	}
	if err := enact(ctx, t.tx, t.Jobs, ref, a); err != nil {
		return err
	}
	t.runs, t.build = a.Runs, a.Builds.Queue
	return nil
}

// logRuns ties what a committed turn did to runs to the webhooks that it answered.
func (t *turn) logRuns() {
	log := t.Log.With("repo", t.before.Repo.OnForge.Path, "pull", t.before.Number)
	var deliveries []string
	for _, w := range t.wakeups {
		// A command may be answered before its wakeup is read, or long after that was cleared.
		if w.Delivery != "" && w.Cause != pull.Commanded {
			deliveries = append(deliveries, w.Delivery)
		}
	}
	if t.command != nil {
		deliveries = append(deliveries, t.command.Delivery)
	}
	if len(deliveries) > 0 {
		log = log.With("deliveries", deliveries)
	}
	if t.runs.Log(log); t.build != nil {
		t.build.Log(log)
	}
}

// enact commits the actions that any decision may have, whether or not it had the forge's facts.
func enact(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, ref pull.Ref, a decision.Actions) error {
	if err := a.Runs.Commit(ctx, tx, run.OfPull(ref)); err != nil {
		return err
	}
	if err := audit.Append(ctx, tx, ref.Repo, a.Audit); err != nil {
		return err
	}
	if err := outbox.Add(ctx, tx, queue, ref, a.Writes); err != nil {
		return err
	}
	for _, id := range a.Dropped {
		if err := pull.MarkHandled(ctx, tx, ref.ID, id); err != nil {
			return err
		}
	}
	return reachOthers(ctx, tx, queue, ref, a)
}

// reachOthers passes on what a decision means for the repository's other pull requests.
func reachOthers(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, ref pull.Ref, a decision.Actions) error {
	numbers := a.Wake
	if a.Applied {
		provisional, err := pull.Provisional(ctx, tx, ref.Repo)
		if err != nil {
			return err
		}
		for _, other := range provisional {
			if other.ID != ref.ID && !slices.Contains(numbers, other.Number) {
				numbers = append(numbers, other.Number)
			}
		}
	}
	for _, number := range numbers {
		other, err := pull.Ensure(ctx, tx, ref.Repo, number)
		if err != nil {
			return err
		}
		if comment, ok := a.Elsewhere[number]; ok {
			if err := outbox.Add(ctx, tx, queue, other.Ref, outbox.Writes{Comments: []outbox.Comment{comment}}); err != nil {
				return err
			}
		}
		if err := pull.Wake(ctx, tx, queue, other.ID, pull.Wakeup{Cause: pull.Affected}); err != nil {
			return err
		}
	}
	return nil
}
