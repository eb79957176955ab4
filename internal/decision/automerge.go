package decision

import (
	"cmp"
	"fmt"
	"slices"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/outbox"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/report"
	"stategraph/internal/vcs"
)

func (p *pass) automerges() bool {
	return p.Record.State == vcs.Open && p.Change.Obstacle == nil && automerges(p.Change)
}

// automerge merges a pull request that is settled. It tries once for each head, and again for each apply command.
func (p *pass) automerge() {
	if !p.automerges() || p.paused() || !p.readyToMerge() {
		return
	}
	ask := p.Record.Memory.Ask
	key := fmt.Sprintf("merge:%d:%d", p.Record.Revision, ask.CommentID)
	if tried, ok := p.Shown.Comments[key]; ok {
		if _, told := p.Shown.Comments[key+":failed"]; tried.Failure != "" && !told {
			p.note(cmp.Or(ask.User, p.Record.Actor), "automerge", audit.Failed).Details.Reasons = []string{tried.Failure}
			p.say(key+":failed", func(o report.Outlook) report.Comment { return p.Report.MergeFailed(tried.Failure, o) })
		}
		return
	}

	req := p.request(cmp.Or(ask.User, p.Record.Actor), "", 0)
	if reasons := policy.Merge(req); reasons != nil {
		if _, told := p.Shown.Comments[key+":refused"]; !told {
			p.note(req.Person.Name, "automerge", audit.Refused).Details.Reasons = report.Reasons(reasons)
			p.say(key+":refused", func(o report.Outlook) report.Comment { return p.Report.NotMerged(reasons, o) })
		}
		return
	}

	p.note(req.Person.Name, "automerge", audit.Allowed)
	settings := p.Change.Config.Automerge
	merge := &outbox.Merge{Key: key, MergeRequest: vcs.MergeRequest{Head: p.Record.Head, Strategy: vcs.MergeStrategy(settings.MergeStrategy)}}
	if settings.RetainPRTitle {
		merge.Title = fmt.Sprintf("%s (%s)", p.Pull.Title, p.Report.Pull(p.Record.Number))
	}
	// A long-lived branch may be the source of a pull request too.
	if source := p.Pull.SourceBranch; settings.DeleteBranch && !p.Pull.Fork && source != p.Pull.DefaultBranch {
		merge.DeleteBranch = source
	}
	p.actions.Writes.Merge = merge
}

func (p *pass) readyToMerge() bool {
	ask := p.Record.Memory.Ask
	// Without a word from a person, neither a fork's code nor the removal of a root is merged.
	explicit := p.Change.Config.Automerge.RequireExplicitApply || p.Change.Rules.Automerge.RequireExplicitApply || p.Pull.UnmergedFork()
	var ran bool
	for _, s := range p.board.Standings {
		switch {
		case s.Open(), slices.Contains([]progress.Phase{progress.Planning, progress.Ready}, s.Phase):
			return false
		case s.Applied && s.Apply.Run.Error != "" && ask.CommentID <= s.Apply.Run.CommentID:
			return false // a hook failed after the apply
		}
		explicit = explicit || s.Kind == change.Removed && !s.Settled
		ran = ran || s.Applied || s.Plan.Counts()
	}
	return ran && (!explicit || ask.CommentID != 0)
}
