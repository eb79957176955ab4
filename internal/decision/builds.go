package decision

import (
	"fmt"
	"slices"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/command"
	"stategraph/internal/policy"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// verb is what the command to answer asks for, or empty.
func (p *pass) verb() command.Verb {
	if p.Command == nil {
		return ""
	}
	if cmd, err := command.Parse(p.Command.Line); err == nil {
		return cmd.Verb
	}
	return ""
}

// pursueBuild queues the build that the change lacks, if it may. It reports whether there is one to wait for.
func (p *pass) pursueBuild() bool {
	b, afterMerge := p.Change.Build(), p.Record.State == vcs.Merged && p.Record.MergeLocks != pull.Taken
	switch {
	case b == nil, b.NoPool != "":
		return false
	case b.Last.Active:
		p.actions.Builds = run.BuildEdits{Keep: b.Last.Run, AfterMerge: afterMerge}
		return true
	}

	by, commentID := p.Record.Actor, b.Last.CommentID
	plans := p.verb() == command.Plan && p.Record.State != vcs.Closed
	switch failed := p.Change.Blocked(change.BuildFailed); {
	case !failed && p.mayBuildUnasked(b):
	case plans && (!failed || p.Command.ID > b.Last.CommentID) && p.mayAskToBuild(b, *p.Command):
		if by = p.Command.Author; !b.Merged {
			p.Record.Memory.Builds = true
		}
	default:
		return false
	}
	if plans {
		commentID = p.Command.ID // each command gets one try
	}

	queued := &run.Build{
		ID: p.NewID(), Job: b.Job, Snapshot: b.Snapshot, DestBranch: b.DestBranch, RequestedBy: by, CommentID: commentID,
		FromFork: b.FromFork, Replaces: b.Last.Output != nil,
	}
	p.actions.Builds = run.BuildEdits{Queue: queued, Keep: queued.ID, AfterMerge: afterMerge}
	if !b.Merged {
		p.note(by, string(b.Builder), audit.Allowed).Details.Run = queued.ID
	}
	return true
}

func (p *pass) mayBuildUnasked(b *change.Build) bool {
	switch {
	case b.Merged:
		return true
	case p.Pull.UnmergedFork():
		return p.AllowForks && p.Record.Memory.Builds
	}
	return p.Record.Memory.Builds || policy.Build(p.pushRequest(run.ByAutoplan)) == nil
}

func (p *pass) mayAskToBuild(b *change.Build, c pull.Comment) bool {
	req := p.request(c.Author, run.ByPlan, c.ID)
	if p.Pull.UnmergedFork() && !b.Merged && (!p.AllowForks || policy.Fork(req.Person, protocol.Plan) != nil || !p.knewHead(c)) {
		return false
	}
	return policy.Build(req) == nil
}

// awaitBuild is all that is decided while a build is under way. Commands, results and a starting apply wait for it.
func (p *pass) awaitBuild() {
	// A merge cannot wait: what it was last known to change is locked now.
	if p.lockOnMerge() {
		p.rememberMerge()
	}
	if r := p.Starting; r != nil && r.State == run.Claimed {
		r.State, p.actions.Runs.Postpone = run.Queued, r
	}
	// A cancel cannot stop a build that this decision queues, so it is left for the next.
	if verb := p.verb(); verb == command.Cancel && p.actions.Builds.Queue == nil || verb == command.Help {
		p.actions.Answered = p.answer(*p.Command)
	}

	p.Record.Provisional = p.Record.Provisional || p.Record.MergeLocks == pull.Guessed
	p.actions.Record = p.Record
	p.write(p.outlook())
	if p.Record.State != vcs.Closed {
		p.actions.Sheet = new(p.Report.Building(p.Change.Build().Builder, p.Record.Head))
		p.showBuild(vcs.StatusRunning, "Running "+string(p.Change.Build().Builder), p.Report.LogURL(p.actions.Builds.Keep))
	}
}

// cancelBuild stops the build that is under way, and drops the commands that waited to run something. It returns how
// many things that was.
func (p *pass) cancelBuild() (stopped int) {
	if b := p.Change.Build(); b == nil || !b.Last.Active {
		return 0
	}
	return p.stopBuild()
}

func (p *pass) stopBuild() (stopped int) {
	p.actions.Builds = run.BuildEdits{Failure: "It was cancelled."}
	p.actions.Wake = append(p.actions.Wake, p.Record.Number)
	for _, c := range p.Overtaken {
		if cmd, err := command.Parse(c.Line); err == nil && (cmd.Verb == command.Plan || cmd.Verb.Applies()) {
			p.note(c.Author, string(cmd.Verb), audit.Refused).Details.Command = c.Line
			p.decline(c, "it was cancelled", p.Report.Withdrawn(string(cmd.Verb), "it was cancelled while it waited for a builder"))
			p.actions.Dropped = append(p.actions.Dropped, c.ID)
		}
	}
	return 1 + len(p.actions.Dropped)
}

// refuseBuild answers a plan command whose author could not have the missing build run, and reports whether it did.
func (p *pass) refuseBuild(c pull.Comment, req policy.Request) bool {
	b := p.Change.Build()
	switch {
	case b == nil || p.Record.State == vcs.Closed:
		return false
	case p.Pull.UnmergedFork() && !b.Merged && !p.AllowForks:
		p.decline(c, "forks are not allowed", p.Report.ForksOff())
	case !b.Merged && !p.clearFork(c, protocol.Plan, req.Person):
	default:
		reasons := policy.Build(req)
		if reasons == nil {
			return false
		}
		p.refuse(c, "plan", reasons)
	}
	p.explained = true
	return true
}

// tellUnbuilt says once why a build that is missing does not start by itself.
func (p *pass) tellUnbuilt() {
	key := fmt.Sprintf("unbuilt:%d", p.Record.Round)
	switch _, told := p.Shown.Comments[key]; {
	case p.explained:
	case p.Pull.UnmergedFork() && !p.AllowForks:
		p.say("fork", fixed(p.Report.ForksOff()))
	case p.Pull.UnmergedFork():
		p.say(p.headKey(), fixed(p.Report.ForkWaits(p.Record.Head)))
	case !told:
		reasons := policy.Build(p.pushRequest(run.ByAutoplan))
		p.note(p.Record.Actor, string(p.Change.Build().Builder), audit.Refused).Details.Reasons = report.Reasons(reasons)
		p.say(key, func(o report.Outlook) report.Comment { return p.Report.Refusal("plan", reasons, o) })
	}
}

func (p *pass) showBuild(state vcs.StatusState, text, url string) {
	s := vcs.Status{Commit: p.Record.Head, Name: policy.StatusName(protocol.Build), State: state, Description: text, URL: url}
	if !slices.Contains(p.Shown.Statuses, s) {
		p.actions.Writes.Statuses = append(p.actions.Writes.Statuses, s)
	}
}

// endBuildStatus brings the head's build status to an end, if it has one.
func (p *pass) endBuildStatus() {
	i := slices.IndexFunc(p.Shown.Statuses, p.isBuildStatus)
	if i < 0 {
		return
	}
	switch url := p.Shown.Statuses[i].URL; {
	case p.Change.Build() != nil:
		p.showBuild(vcs.StatusFailure, report.ObstacleTitle(p.Change.Obstacle), url)
	case p.Record.State != vcs.Closed && !p.Change.Blocked(change.Unreadable):
		p.showBuild(vcs.StatusSuccess, "Built", url)
	case !p.Shown.Statuses[i].State.Final():
		p.showBuild(vcs.StatusCanceled, "No longer followed here; see the comments", url)
	}
}

func (p *pass) isBuildStatus(s vcs.Status) bool {
	return s.Commit == p.Record.Head && s.Name == policy.StatusName(protocol.Build)
}
