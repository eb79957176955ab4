package decision

import (
	"slices"

	"stategraph/internal/audit"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/tasks"
	"stategraph/internal/vcs"
)

func (p *pass) newRun(kind protocol.Kind, route run.Route, asked pull.Comment) *run.Run {
	return &run.Run{
		ID: p.NewID(), Kind: kind, State: run.Queued,
		Revision: p.Record.Revision, Round: p.Record.Round, Head: p.Record.Head, DestBranch: p.Record.DestBranch,
		Snapshot: p.Change.Snapshot, AfterMerge: p.Record.State == vcs.Merged, Parallel: p.Change.Config.ParallelRuns,
		RequestedBy: asked.Author, CommentID: asked.ID, Route: route, FromFork: p.Pull.UnmergedFork(),
	}
}

// queue queues a run for each batch of targets.
func (p *pass) queue(
	kind protocol.Kind, route run.Route, asked pull.Comment, targets []*progress.Standing, task func(*run.Run, *progress.Standing) run.Task,
) (queued []*run.Run) {
	for _, batch := range tasks.Batches(p.Change.Config.BatchRuns, targets) {
		r := p.newRun(kind, route, asked)
		for _, s := range batch.Targets {
			r.Tasks = append(r.Tasks, task(r, s))
		}
		r.Place, r.Hooks = batch.Place, tasks.Hooks(p.Change.Config, r)
		queued = append(queued, r)
	}
	p.History, p.actions.Runs.Queue = append(p.History, queued...), append(p.actions.Runs.Queue, queued...)
	if p.Record.Refusal != nil && (asked.ID != 0 || p.Record.Refusal.Kind == kind) {
		p.Record.Refusal = nil
	}
	p.assess()
	return queued
}

// abort ends an abortable run without a word.
func (p *pass) abort(r *run.Run, why string) {
	r.State, r.Reported, r.Error = run.Aborted, run.Aborted, why
	p.actions.Runs.Abort, p.actions.Runs.Report = append(p.actions.Runs.Abort, r), append(p.actions.Runs.Report, r)
	p.Applies = slices.DeleteFunc(p.Applies, func(a run.Apply) bool { return a.Run == r.ID })
}

// stop cancels a run. It returns false if that is an apply which has started, and so can only be interrupted.
func (p *pass) stop(r *run.Run, why string) (aborted bool) {
	if !r.Abortable() {
		p.actions.Runs.Cancel = append(p.actions.Runs.Cancel, r.ID)
		return false
	}
	p.abort(r, why)
	return true
}

// withdraw aborts a run, and answers the command that asked for it.
func (p *pass) withdraw(r *run.Run, why string) {
	p.abort(r, why)
	if r.Kind == protocol.Apply {
		p.noteRun(r, audit.Refused)
		p.deny(why)
	}
	if r.CommentID != 0 || r.Kind == protocol.Apply {
		p.say(resultKey(r), fixed(p.Report.Withdrawn(string(r.Kind), why)))
	}
}

// withdrawOutdated aborts the work that a push, a retarget or a close has made pointless. An apply that has started goes on.
func (p *pass) withdrawOutdated() {
	for _, r := range p.History {
		switch {
		// A plan that ended just too late is withdrawn like one that had not: it is never shown, so it must never count.
		case !r.Abortable() && (r.Kind != protocol.Plan || !r.Unreported()):
		case p.Record.State == vcs.Closed:
			p.withdraw(r, "the pull request was closed")
		case r.Revision != p.Record.Revision:
			p.withdraw(r, "the head or the destination changed first")
		}
	}
}

// standingsOf lists those of a run's dirspaces that are still the pull request's.
func standingsOf(board *progress.Board, r *run.Run) []*progress.Standing {
	var found []*progress.Standing
	for i := range r.Tasks {
		if s := board.Find(r.Tasks[i].Key()); s != nil {
			found = append(found, s)
		}
	}
	return found
}
