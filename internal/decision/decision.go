// Package decision says what to do about a pull request, given everything that is true of it now. It does no I/O,
// and goes by facts rather than events, so that webhooks may repeat, come out of order, or never come.
package decision

import (
	"slices"

	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/outbox"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

// Facts is everything that a decision rests on. Decide takes History and Ledger over, and updates them.
type Facts struct {
	// Record has observed Pull.
	Record pull.Record
	Pull   vcs.PullRequest
	Change *change.Change

	History    []*run.Run
	Applies    []run.Apply
	TipApplied []run.Apply
	Ledger     *lockmgr.Ledger
	Shown      outbox.Shown

	// Command is the next command to answer, and Starting a run of History whose worker asks to begin applying.
	// There is at most one of them.
	Command  *pull.Comment
	Starting *run.Run
	// Overtaken holds the commands before Command, if that is a cancel and they wait for a build.
	Overtaken []pull.Comment
	// Replan is the next re-plan to answer.
	Replan *pull.Intervention

	Evidence policy.Evidence
}

// Actions is what to do. All of it, with the ledger, must commit together or not at all.
type Actions struct {
	Record pull.Record
	Runs   run.Edits
	Builds run.BuildEdits
	Writes outbox.Writes
	Audit  []audit.Entry
	// Answered is false when the command must wait until a comment has reached the forge, or a build has ended.
	Answered bool
	// Dropped lists the overtaken commands that were answered too.
	Dropped []int64
	// Outcome answers the intervention. It is nil if there was none, or it must wait for a build.
	Outcome *pull.Outcome
	// Sheet is nil if nothing new is known.
	Sheet *pull.Sheet

	// Elsewhere holds comments for other pull requests, by number.
	Elsewhere map[int]outbox.Comment
	// Wake lists the other pull requests that should be looked at again.
	Wake []int
	// Applied is true when an apply has ended, which may have made others' plans stale.
	Applied bool
}

// Decider holds the server's settings.
type Decider struct {
	AllowForks bool
	Report     report.Writer
	NewID      func() uuid.UUID
}

// pass is one decision in the making.
type pass struct {
	Decider
	Facts
	actions Actions
	board   *progress.Board
	// claimedBefore are the dirspaces that the last decision knew of.
	claimedBefore []lockmgr.Claim
	// lockedOnMerge is true in the pass that takes a merge's locks.
	lockedOnMerge bool
	// unplanned holds the dirspaces that a command asks to apply without a plan.
	unplanned map[dirspace.Key]bool
	// preview is what stands in the way of an apply once all is decided.
	preview policy.Verdict
	// says holds the comments, in order. They are written last, so that each can tell how things stand in the end.
	says []saying
	// explained is true once a reply has said why nothing can run.
	explained bool
}

type saying struct {
	key   string
	write func(report.Outlook) report.Comment
}

// Decide says what to do.
func (d Decider) Decide(f Facts) Actions {
	return d.within(f, func(p *pass) {
		p.updateLedger()
		p.withdrawOutdated()
		p.assess()
		if p.pursueBuild() {
			p.awaitBuild()
		} else {
			p.proceed()
		}
	})
}

// within makes a decision, and wakes the pull requests for which that has changed what is in their way.
func (d Decider) within(f Facts, decide func(*pass)) Actions {
	p := &pass{Decider: d, Facts: f}
	// These were woken by whoever last changed their blockers. Waking them again could go round in circles.
	woken := append(p.Ledger.Uninformed(), p.Record.Number)
	decide(p)
	p.actions.Wake = append(p.actions.Wake, slices.DeleteFunc(p.Ledger.Uninformed(), func(n int) bool { return slices.Contains(woken, n) })...)
	slices.Sort(p.actions.Wake)
	p.actions.Wake = slices.Compact(p.actions.Wake)
	return p.actions
}

// proceed is the decision once no more facts are on their way.
func (p *pass) proceed() {
	ended := p.reportRuns()
	p.followLife()
	switch {
	case p.Starting != nil:
		p.admit(p.Starting)
	case p.Command != nil:
		p.actions.Answered = p.answer(*p.Command)
	}
	if p.Replan != nil {
		p.conclude(p.replan(*p.Replan))
	}
	// A cancel or a refused start can leave locks that guard nothing.
	p.releaseSettled()
	freed := p.takeNews()
	p.applyUnasked()
	p.autoplan(freed, ended)
	p.automerge()
	p.tellOfMerge()
	if ended && (p.board.In(progress.Ready) != nil || p.board.Where((*progress.Standing).Refused) != nil) {
		p.Ledger.Wait(p.Record.Number) // the result names the locks in its way, which is as good as a refusal
	}

	p.rememberHidden()
	p.remember()
	if p.Change.Config != nil {
		p.preview = policy.Preview(p.request("", run.ByApply, 0))
	}
	p.write(p.outlook())
	p.setStatuses()
	p.fillSheet()
}

// assess brings the board up to date with what has been decided so far.
func (p *pass) assess() {
	p.board = p.assessWith(p.History, p.Applies)
	p.updateNeeds()
}

func (p *pass) assessWith(history []*run.Run, applies []run.Apply) *progress.Board {
	return progress.Assess(progress.Facts{
		Pull: p.Record, Change: p.Change, History: history, Applies: applies, TipApplied: p.TipApplied,
		Claims: p.Ledger.Pull(p.Record.Number).Claims, Held: p.Ledger.Held(p.Record.Number),
	})
}

// remember records what the next decision cannot work out again.
func (p *pass) remember() {
	r := &p.Record
	if r.State == vcs.Merged && p.Change.Config != nil {
		for _, s := range p.board.Standings {
			if s.Settled && !slices.Contains(r.Settled, s.Key) {
				r.Settled = append(r.Settled, s.Key)
			}
		}
	}
	if !p.Change.Blocked(change.Unreadable) {
		if r.DestTip = p.Change.DestTip; r.State == vcs.Merged && r.Landed == "" {
			r.Landed = r.DestTip // the forge does not say, and this commit at least has it
		}
		r.Provisional = r.MergeLocks == pull.Guessed ||
			r.State == vcs.Open && p.board.Where(func(s *progress.Standing) bool { return s.Settled && !s.Applied }) != nil
	}
	p.actions.Record = *r
}

// say posts a comment, unless one with the same key has been posted.
func (p *pass) say(key string, write func(report.Outlook) report.Comment) {
	if _, said := p.Shown.Comments[key]; !said {
		p.says = append(p.says, saying{key: key, write: write})
	}
}

// fixed is a comment that does not depend on how things stand.
func fixed(c report.Comment) func(report.Outlook) report.Comment {
	return func(report.Outlook) report.Comment { return c }
}

func (p *pass) outlook() report.Outlook {
	return report.Outlook{
		State: p.Record.State, Change: p.Change, Board: p.board, History: p.History,
		Owned:   policy.Owned(p.Ledger, p.Record.Number, p.board),
		Preview: p.preview, Merging: p.actions.Writes.Merge != nil, Holding: len(p.Ledger.Held(p.Record.Number)) > 0,
	}
}

func (p *pass) write(outlook report.Outlook) {
	for _, s := range p.says {
		p.actions.Writes.Comments = append(p.actions.Writes.Comments, outbox.Comment{Key: s.key, Versions: s.write(outlook)})
	}
}

// showRefusal makes a refusal show in the statuses.
func (p *pass) showRefusal(kind protocol.Kind, summary string) {
	p.Record.Refusal = &pull.Refusal{Kind: kind, Summary: summary}
}
