package decision

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

// A member's capability was checked when their intervention was stored. They are nobody on the forge, so nothing here
// makes a policy.Person of them, or remembers them where a login is expected.

// Urgent is a cancel or an unlock, with all that it rests on. None of that comes from the forge, which may be down.
type Urgent struct {
	pull.Intervention
	Record  pull.Record
	History []*run.Run
	Ledger  *lockmgr.Ledger
	// Version is that of the pull request's locks as they are now.
	Version string
	// Build is the build under way, if any, and Commands those that wait for it.
	Build    uuid.UUID
	Commands []pull.Comment
}

// Intervene carries out a cancel or an unlock, or refuses it. It leaves the record alone, and the builds unless their
// Failure is set. The pull request wakes itself, so that a whole decision sets the statuses and draws the consequences.
func (d Decider) Intervene(u Urgent) Actions {
	return d.within(Facts{Record: u.Record, History: u.History, Ledger: u.Ledger, Overtaken: u.Commands}, func(p *pass) {
		p.note(u.By.Actor(), string(u.Act), audit.Allowed).Details.Run = u.Run
		if u.Act == pull.Unlock {
			p.conclude(p.unlockFor(u))
		} else {
			p.conclude(p.cancelFor(u))
		}
		p.actions.Wake = append(p.actions.Wake, p.Record.Number)
		p.write(report.Outlook{})
	})
}

// conclude answers an intervention. A refusal is for the member and the audit record, and no news to the pull request.
func (p *pass) conclude(done pull.Outcome, refused error) {
	if done.Status = pull.Done; refused != nil {
		p.deny(refused.Error())
		done = pull.Outcome{Status: pull.Refused, Answer: refused.Error()}
	}
	p.actions.Outcome = &done
}

func (p *pass) announce(i pull.Intervention, c report.Comment) {
	p.say("intervention:"+i.ID.String(), fixed(c))
}

func (p *pass) findRun(id uuid.UUID) *run.Run {
	if i := slices.IndexFunc(p.History, func(r *run.Run) bool { return r.ID == id }); i >= 0 {
		return p.History[i]
	}
	return nil
}

func (p *pass) cancelFor(u Urgent) (pull.Outcome, error) {
	r := p.findRun(u.Run)
	switch {
	case u.Run == u.Build:
		p.stopBuild()
		p.announce(u.Intervention, p.Report.BuildCancelledBy(u.By))
		return pull.Outcome{Answer: "The build is cancelled."}, nil
	case r == nil || !r.State.Stoppable():
		return pull.Outcome{}, errors.New("nothing was cancelled: the run has already ended")
	case r.Cancelled:
		return pull.Outcome{}, errors.New("the apply has already been told to stop: its engine saves the state first")
	}
	p.allow([]*run.Run{r}, nil)
	aborted := p.stop(r, "it was cancelled by "+u.By.Actor())
	p.announce(u.Intervention, p.Report.CancelledBy(u.By, r))
	if aborted {
		return pull.Outcome{Answer: fmt.Sprintf("The %s is cancelled. It had changed nothing.", r.Kind)}, nil
	}
	return pull.Outcome{Answer: "The apply is told to stop. Its engine saves the state first, and what it has made stays."}, nil
}

func (p *pass) unlockFor(u Urgent) (pull.Outcome, error) {
	switch {
	case len(p.Ledger.Held(p.Record.Number)) == 0:
		return pull.Outcome{}, errors.New("nothing was unlocked: the pull request holds no locks")
	case slices.ContainsFunc(p.History, func(r *run.Run) bool { return r.Kind == protocol.Apply && r.State.Active() }):
		return pull.Outcome{}, errors.New("nothing was unlocked: an apply of this pull request is under way. Wait for its result, or cancel it first")
	case u.Locks != u.Version:
		return pull.Outcome{}, errors.New("nothing was unlocked: the pull request has been applied or merged, or its locks have changed, since you looked. " +
			"See what it holds now, and unlock again if you still mean it")
	}
	p.announce(u.Intervention, p.Report.UnlockedBy(u.By, p.release(p.Record.Number)))
	return pull.Outcome{Answer: "The locks are released. Pull requests that waited for them are planned again."}, nil
}

// paused reports whether a re-plan has stopped all that applies or merges unasked. Even one that finds no changes could
// lead there, by settling a layer or the whole pull request.
func (p *pass) paused() bool { return p.Record.Memory.Paused == p.Record.Round }

// replan plans a run's dirspaces again. That run is the proof that someone with the right wanted this revision run there.
func (p *pass) replan(i pull.Intervention) (pull.Outcome, error) {
	p.note(i.By.Actor(), string(i.Act), audit.Allowed).Details.Run = i.Run
	req, err := p.replanRequest(p.findRun(i.Run))
	if err != nil {
		return pull.Outcome{}, fmt.Errorf("nothing was planned: %w", err)
	}
	v := policy.Replan(req)
	if v.Refused() {
		return pull.Outcome{}, fmt.Errorf("nothing was planned: %s", strings.Join(p.Report.PlainReasons(v.Reasons), " "))
	}

	p.Record.Memory.Paused = p.Record.Round
	automated := p.automerges() || p.board.Where(func(s *progress.Standing) bool { return s.AppliesOnPlan || p.autoapplies(s) }) != nil
	p.announce(i, p.Report.ReplannedBy(i.By, progress.Keys(v.Targets), automated))
	queued := p.queuePlan(pull.Comment{Author: i.By.Actor()}, run.ByReplan, v.Targets, req.Destroy)
	p.allow(queued, v.Skipped)
	return pull.Outcome{Answer: strings.Join(append([]string{"A new plan is queued."}, p.Report.PlainReasons(v.Skipped)...), " "), Queued: queued[0].ID}, nil
}

// replanRequest says what to plan for a run, which is nil if it is too old to matter.
func (p *pass) replanRequest(r *run.Run) (req policy.Request, err error) {
	switch {
	case p.Record.State == vcs.Closed:
		return req, errors.New("the pull request is closed")
	case r == nil || r.Revision != p.Record.Revision:
		return req, errors.New("the head or the destination has changed since this run. Plan a newer run again, or comment `stategraph plan`")
	case p.Change.Ignored != "":
		return req, errors.New("the config leaves the pull request alone")
	case p.Change.Obstacle != nil:
		return req, fmt.Errorf("%s. The pull request's comments say more", report.ObstacleTitle(p.Change.Obstacle))
	case p.Pull.UnmergedFork() && !p.AllowForks:
		return req, errors.New("pull requests from forks are not planned")
	}

	req = p.request("", run.ByReplan, 0)
	req.Destroy = r.Tasks[0].Destroys
	for i := range r.Tasks {
		switch s := p.board.Find(r.Tasks[i].Key()); {
		case s == nil || s.Kind == change.Empty:
		case s.Phase == progress.Applying:
			return req, errors.New("an apply is under way there. Wait for its result")
		case r.Tasks[i].Destroys != req.Destroy || s.Destroys() != req.Destroy:
			return req, errors.New("that would turn a plan into a destroy, or a destroy into a plan, which takes a comment on the pull request")
		default:
			req.Asked = append(req.Asked, s)
		}
	}
	if req.Asked == nil {
		return req, errors.New("the pull request no longer changes this run's dirspaces")
	}
	return req, nil
}
