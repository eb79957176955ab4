package report

import (
	"fmt"
	"slices"
	"strings"

	"stategraph/internal/builder"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// mostReasons bounds a sheet's reasons, of which each dirspace could have its own.
const mostReasons = 50

// Sheet says where a pull request stands, in the words of its comments. forecast is the verdict on a bare apply.
func (w Writer) Sheet(o Outlook, forecast policy.Verdict, barredFork bool) pull.Sheet {
	sheet := pull.Sheet{Picture: o.picture()}
	no := func(stand pull.Stand, answer string, reasons ...string) pull.Sheet {
		sheet.Stand, sheet.Verdict.Answer, sheet.Verdict.Reasons = stand, Spans(answer), sentences(reasons)
		return sheet
	}
	switch {
	case o.State == vcs.Closed && len(o.Board.Live()) > 0:
		return no(pull.Stand{Label: "closed after an apply", Tone: pull.Warning}, "No: it is closed.",
			fmt.Sprintf("What it applied to %s is live, but is not in the destination branch. Reopen it to undo that.", names(o.Board.Live())))
	case o.State == vcs.Closed:
		return no(pull.Stand{Label: "nothing is live"}, "No: it is closed. Reopen it to plan and apply.")
	case o.Change.Ignored == change.Disabled:
		return no(pull.Stand{Label: "ignored"}, "No: the config has `enabled: false`.")
	case o.Change.Ignored != "":
		return no(pull.Stand{Label: "ignored"}, "No: `destination_branches` leaves out pull requests between these branches.")
	case o.Change.Obstacle != nil:
		var text obstacleText
		text, sheet.Verdict.Lines = wordObstacle(o.Change.Obstacle)
		sheet.Verdict.Notes = sentences([]string{text.remedy})
		return no(pull.Stand{Label: "cannot run", Tone: pull.Bad, Detail: ObstacleTitle(o.Change.Obstacle)}, "No: nothing can run.", text.title+". "+text.what)
	case barredFork && len(o.Board.Standings) > 0:
		return no(pull.Stand{Label: "cannot run", Tone: pull.Bad, Detail: "it comes from a fork"}, "No: pull requests from forks are not planned.",
			"Push the branch to this repository, or ask an operator about `--allow-forks`.")
	case len(forecast.Targets)+len(forecast.Reasons) == 0:
		sheet.Stand, sheet.Verdict = o.finished()
	default:
		sheet.Stand, sheet.Verdict = w.unfinished(o, forecast)
	}
	sheet.Verdict.Notes = append(sheet.Verdict.Notes, sentences(o.remarks())...)
	return sheet
}

// Building is the sheet of a pull request whose dirspaces are not known until a build has ended.
func (Writer) Building(b builder.Name, head string) pull.Sheet {
	return pull.Sheet{
		Head: head, Stand: pull.Stand{Label: "building", Tone: pull.Busy},
		Verdict: pull.Verdict{Answer: Spans(fmt.Sprintf("Not yet: its dirspaces are unknown until the %s has run.", code(string(b))))},
	}
}

// finished words a pull request that has nothing left to apply.
func (o Outlook) finished() (pull.Stand, pull.Verdict) {
	stand, answer := pull.Stand{Label: "nothing to apply"}, "There is nothing to apply."
	if o.Board.Where(func(s *progress.Standing) bool { return s.Applied }) != nil {
		stand, answer = pull.Stand{Label: "applied", Tone: pull.Good}, "Nothing is left to apply."
	} else if len(o.Board.Standings) == 0 {
		answer = "There is nothing to apply: it changes no dirspace."
	}
	if o.Holding && o.State == vcs.Open {
		stand.Detail, answer = "waits for its merge", answer+" Merge it to release its locks."
	}
	return stand, pull.Verdict{Answer: Spans(answer)}
}

func (w Writer) unfinished(o Outlook, forecast policy.Verdict) (pull.Stand, pull.Verdict) {
	v := pull.Verdict{
		Answer:  Spans("Not yet."),
		Reasons: sentences(w.bullets(forecast.Reasons, o)), Notes: sentences(w.bullets(slices.Concat(forecast.Skipped, forecast.Notes), o)),
	}
	if len(o.Preview.Targets) > 0 {
		v.Unjudged = sentences(o.unjudged())
	}
	if !forecast.Refused() {
		plans := make([]*run.Task, len(o.Preview.Targets))
		for i, s := range o.Preview.Targets {
			plans[i] = s.Plan.Task
		}
		v.Answer = Spans("Yes: comment `stategraph apply` on the pull request.")
		return pull.Stand{Label: "ready to apply", Tone: pull.Due, Detail: Totals(plans)}, v
	}
	if ready := o.Preview.Targets; len(ready) > 0 && len(ready) <= listed && !o.Preview.Refused() && !policy.Has[policy.Busy](forecast.Reasons) {
		v.Answer = Spans(fmt.Sprintf("Only in part: %s applies what is ready.", o.command("apply", ready)))
	}

	for _, phase := range []progress.Phase{progress.ApplyLost, progress.Applying, progress.ApplyFailed, progress.Planning, progress.PlanFailed} {
		if in := slices.DeleteFunc(o.Board.In(phase), (*progress.Standing).Refused); len(in) > 0 {
			stand := stands[phase]
			stand.Detail = fmt.Sprintf("%d of %s", len(in), count(len(o.Board.Standings), "dirspace"))
			return stand, v
		}
	}
	return pull.Stand{Label: "blocked", Tone: pull.Warning, Detail: w.Summary(forecast.Reasons)}, v
}

// unjudged lists what [policy.Forecast] leaves out.
func (o Outlook) unjudged() []string {
	lines := []string{"Whether the person who asks has write access."}
	if o.Change.Config.AccessControl.Enabled {
		lines[0] = "Whether `access_control` lets the person who asks apply."
	}
	if policy.NeedsChecks(o.Change) {
		lines = append(lines, "Whether the commit's other checks have passed.")
	}
	return append(lines, "Whether a later push to the destination, or someone else's apply, has made a plan stale.")
}

func sentences(markdown []string) []pull.Sentence {
	var all []pull.Sentence
	for _, line := range markdown[:min(len(markdown), mostReasons)] {
		all = append(all, Spans(strings.TrimPrefix(line, "- ")))
	}
	if more := len(markdown) - len(all); more > 0 {
		all = append(all, Spans(fmt.Sprintf("…and %d more.", more)))
	}
	return all
}
