package decision

import (
	"slices"
	"strings"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/outbox"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/report"
	"stategraph/internal/run"
)

// resultKey names a run's comment. A lost apply that reports after all gets a second one.
func resultKey(r *run.Run) string { return outbox.RunKey(r.ID, string(r.State)) }

// reportRuns posts the results that are new, and returns whether there were any.
func (p *pass) reportRuns() (found bool) {
	for _, r := range p.History {
		if !r.Unreported() {
			continue
		}
		r.Reported, p.actions.Runs.Report = r.State, append(p.actions.Runs.Report, r)
		found, p.Record.Refusal = true, nil
		p.say(resultKey(r), func(o report.Outlook) report.Comment { return p.Report.Result(r, o) })
		p.tidyBefore(r)
		p.askReviewers(r)
		if r.Kind == protocol.Apply {
			p.noteRun(r, outcomeOf(r))
			p.actions.Applied = true
			p.actions.Wake = append(p.actions.Wake, p.Ledger.Sharers(p.Record.Number)...)
		}
	}
	return found
}

// askReviewers requests the reviews that a plan's gates ask for.
func (p *pass) askReviewers(r *run.Run) {
	to := &p.actions.Writes.Reviewers
	for i := range r.Tasks {
		for _, g := range (progress.Step{Run: r, Task: &r.Tasks[i]}).Gates() {
			for _, spelled := range slices.Concat(g.AllOf, g.AnyOf) {
				switch who, _ := config.ParseWho(spelled); {
				case !g.AddReviewers:
				case who.Kind == config.Team && !slices.Contains(to.Teams, who.Name):
					to.Teams = append(to.Teams, who.Name)
				case who.Kind == config.User && !slices.Contains(to.Users, who.Name) && !strings.EqualFold(who.Name, p.Pull.Author):
					to.Users = append(to.Users, who.Name)
				}
			}
		}
	}
}

// tidyBefore hides or deletes the earlier results of a run's kind, once nothing in them is the latest word on its
// dirspace. A plan that can still be applied stays in view.
func (p *pass) tidyBefore(newest *run.Run) {
	if newest.State != run.Finished {
		return
	}
	covered := map[dirspace.Key]bool{}
	for _, r := range slices.Backward(p.History[:slices.Index(p.History, newest)+1]) {
		if r.Kind != newest.Kind || r.State != run.Finished || r.Reported != run.Finished {
			continue
		}
		current := false
		for i := range r.Tasks {
			current = current || !covered[r.Tasks[i].Key()]
			covered[r.Tasks[i].Key()] = true
		}
		if r.Outdated || current && (r.Kind == protocol.Apply || r.Revision == newest.Revision) {
			continue
		}
		r.Outdated, p.actions.Runs.Outdate = true, append(p.actions.Runs.Outdate, r.ID)
		switch w := &p.actions.Writes; p.commentStrategy(r) {
		case config.CommentMinimize:
			w.Hide = append(w.Hide, resultKey(r))
		case config.CommentDelete:
			w.Delete = append(w.Delete, resultKey(r))
		case config.CommentAppend:
		}
	}
}

// commentStrategy is the gentlest that any of a run's dirspaces asks for.
func (p *pass) commentStrategy(r *run.Run) config.CommentStrategy {
	if p.Change.Config == nil {
		return config.CommentAppend
	}
	var asked []config.CommentStrategy
	for i := range r.Tasks {
		subject := change.BareSubject(r.Tasks[i].Key())
		if s := p.board.Find(r.Tasks[i].Key()); s != nil {
			subject = s.Subject()
		}
		asked = append(asked, p.Change.Config.CommentStrategyFor(subject))
	}
	for _, strategy := range []config.CommentStrategy{config.CommentAppend, config.CommentMinimize} {
		if slices.Contains(asked, strategy) {
			return strategy
		}
	}
	return config.CommentDelete
}
