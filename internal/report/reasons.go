package report

import (
	"fmt"
	"slices"
	"strings"

	"stategraph/config"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// Refusal answers a command that was refused, with every reason and what to do about each.
func (w Writer) Refusal(verb string, reasons []policy.Reason, o Outlook) Comment {
	return w.comment(page{head: []string{"## " + capital(verb) + " refused"}, notes: w.bullets(reasons, o)})
}

// GoesAhead says which dirspaces a run leaves out, and what else its verdict noted.
func (w Writer) GoesAhead(verb string, v policy.Verdict, o Outlook) Comment {
	head := "The %s goes ahead, but not everywhere:"
	if len(v.Skipped) == 0 {
		head = "The %s goes ahead. Note:"
	}
	return w.comment(page{head: []string{fmt.Sprintf(head, verb)}, notes: w.bullets(slices.Concat(v.Skipped, v.Notes), o)})
}

// Reasons gives reasons as sentences, for the audit record.
func Reasons(reasons []policy.Reason) []string {
	var (
		w     Writer
		lines []string
	)
	for _, r := range reasons {
		if missing, ok := r.(policy.NoPlan); ok {
			lines = append(lines, named(missing.Key)+": "+w.whyNoPlan(missing.Standing)+".")
		} else {
			lines = append(lines, w.explain(r))
		}
	}
	return lines
}

// Summary is the first of some reasons in a few words, for a status.
func (w Writer) Summary(reasons []policy.Reason) string {
	switch r := reasons[0].(type) {
	case policy.Denied:
		return "not allowed for " + r.User
	case policy.LookupFailed:
		return "the forge did not answer"
	case policy.Draft:
		return "the pull request is a draft"
	case policy.Conflicted:
		return "merge conflict"
	case policy.ChecksNotPassed:
		return "other checks have not passed"
	case policy.Protected:
		return "a protected file is changed"
	case policy.NotMerged:
		return "it must be merged first"
	case policy.NeedsApproval:
		return "an approval is missing"
	case policy.NeedsOwner:
		return "a code owner's approval is missing"
	case policy.BrokenOwners:
		return "CODEOWNERS has mistakes"
	case policy.Gated:
		return "a gate is shut"
	case policy.Locked:
		return "locked by " + w.Pull(r.Holder.Number)
	case policy.Busy:
		return "another apply has not ended"
	case policy.Unbound:
		return "a pool or an environment is not allowed"
	case policy.Waiting:
		return "other dirspaces come first"
	}
	return "no plan that can be applied"
}

func (w Writer) bullets(reasons []policy.Reason, o Outlook) []string {
	var (
		lines   []string
		causes  []string
		lacking = map[string][]*progress.Standing{}
	)
	for _, r := range reasons {
		missing, ok := r.(policy.NoPlan)
		if !ok {
			lines = append(lines, "- "+w.explain(r))
			continue
		}
		cause := w.whyNoPlan(missing.Standing)
		if lacking[cause] == nil {
			causes = append(causes, cause)
		}
		lacking[cause] = append(lacking[cause], missing.Standing)
	}
	for _, cause := range causes {
		in := lacking[cause]
		remedy := fmt.Sprintf("Comment %s, and read the new plan.", o.command("plan", in))
		switch now := o.Board.Find(in[0].Key); {
		case now.Phase == progress.Planning:
			remedy = "A plan is under way: read it when it is posted, then ask again."
		case now.Refused():
			remedy = "It is made again once nothing is in its way."
		case now.Phase == progress.Applying:
			remedy = "Wait for its result."
		case now.Kind == change.Removed && (now.Plan.Run == nil || !now.Plan.Destroys):
			remedy = fmt.Sprintf("Comment %s, or `stategraph unlock` to keep its resources.", code("stategraph plan --destroy "+o.query(now.Key)))
		}
		lines = append(lines, fmt.Sprintf("- %s: %s. %s", names(progress.Keys(in)), cause, remedy))
	}
	return lines
}

func (w Writer) whyNoPlan(s *progress.Standing) string {
	switch s.Phase {
	case progress.Planning:
		return "nobody has seen the plan yet"
	case progress.PlanFailed:
		if s.Refused() {
			return "the plan was refused"
		}
		return "the plan failed"
	case progress.PlanCancelled:
		return "the plan was cancelled"
	case progress.PlanStale:
		return "the plan is stale, because " + w.whyStale(s.Stale)
	case progress.Counted:
		return "this pull request applied it and then removed it"
	case progress.Applying:
		return "an apply is under way"
	case progress.ApplyFailed, progress.ApplyLost:
		return "an apply that did not succeed has used up the plan"
	default:
		return "there is no plan for the current head and destination"
	}
}

func (w Writer) whyStale(s *progress.Staleness) string {
	switch s.Cause {
	case progress.FileChanged:
		return "the destination branch has since changed " + code(s.File)
	case progress.AppliedSince:
		return w.applier(s.By) + " has applied there since"
	case progress.DependencyApplied:
		return fmt.Sprintf("%s has since applied %s, which comes before it", w.applier(s.By), named(s.By.Key))
	case progress.Consumed:
		return "an apply has used it up"
	case progress.Expired:
		return "it is older than the server keeps plans"
	case progress.Discarded:
		return "the server's database was restored from a backup, and it may have been applied since"
	default:
		return "the tree that it was made on can no longer be compared with the destination"
	}
}

func (w Writer) explain(reason policy.Reason) string {
	switch r := reason.(type) {
	case policy.Denied:
		return denied(r)
	case policy.LookupFailed:
		return fmt.Sprintf("The forge did not say %s, and Stategraph does not guess. Try again. The error was: %s", prose(r.Question), prose(r.Error))
	case policy.Draft:
		return "This pull request is a draft. Mark it ready for review."
	case policy.Conflicted:
		return "The forge reports a merge conflict. Resolve it and push."
	case policy.ChecksNotPassed:
		return checks(r)
	case policy.Locked:
		return w.locked(r) + gathering(r.Resources)
	case policy.Deadlock:
		return fmt.Sprintf("This is a cycle: %s. Break it with %s, or with `stategraph unlock` to let the other go first.",
			w.cycle(r.Ring), code(fmt.Sprintf("stategraph unlock %d", r.Ring[1])))
	case policy.Busy:
		if r.By.State == run.Lost {
			return fmt.Sprintf("%s: an apply by %s lost its worker and may still be running. Once an operator is sure that it is not, they run %s.",
				names(r.Dirspaces), w.applier(r.By), code("stategraph admin resolve "+r.By.Run.String()))
		}
		return fmt.Sprintf("%s: an apply by %s is under way. Wait for its result.", names(r.Dirspaces), w.applier(r.By))
	case policy.Unread:
		return fmt.Sprintf("%s: the plan had not been posted when this command was written, so nobody had read it. Read it, then ask again.", names(r.Dirspaces))
	case policy.Waiting:
		if r.ToDestroy {
			return fmt.Sprintf("%s cannot be destroyed while %s may rely on %s. Destroy %s first, or apply a change that ends the dependency.",
				names(r.Dirspaces), names(r.For), pick(len(r.Dirspaces), "it", "them"), names(r.For))
		}
		return fmt.Sprintf("%s must wait until %s %s applied.", names(r.Dirspaces), names(r.For), pick(len(r.For), "is", "are"))
	case policy.Unbound:
		return fmt.Sprintf("%s: %s. Mend the workflow's `runs_on` or `environment`, or ask the server's operator to bind it.", names(r.Dirspaces), prose(r.Why))
	case policy.Moved:
		return fmt.Sprintf("%s: the plan was made in another pool or environment than would apply it. Plan again.", names(r.Dirspaces))
	case policy.Replaced:
		return "The code or the plans changed while the apply was waiting to start. Read the latest ones, then ask again."
	}
	return explainRule(reason)
}

func (w Writer) cycle(ring []int) string {
	s := w.Pull(ring[0]) + " waits for "
	for _, number := range ring[1:] {
		s += w.Pull(number) + ", which waits for "
	}
	return s + w.Pull(ring[0])
}

func denied(r policy.Denied) string {
	s := fmt.Sprintf("%s may not %s", code(r.User), r.Action)
	if len(r.Dirspaces) > 0 {
		s += " " + names(r.Dirspaces)
	}
	if len(r.Superapprovers) > 0 {
		return s + " without an approving review from " + anyOf(r.Superapprovers) + "."
	}
	if len(r.Allowed) == 0 {
		return s + ". Nobody may: add a policy that allows it to `access_control` on the default branch."
	}
	return s + ". Ask " + anyOf(r.Allowed) + "."
}

// anyOf describes a list of people of whom one will do.
func anyOf(people []config.Who) string {
	var described []string
	for _, who := range people[:min(len(people), listed)] {
		switch who.Kind {
		case config.Anyone:
			described = append(described, "someone with write access")
		case config.User:
			described = append(described, code(who.Name))
		case config.Team:
			described = append(described, "someone in the team "+code(who.Name))
		case config.Role:
			described = append(described, "someone with the role "+code(who.Name))
		}
	}
	return strings.Join(described, " or ")
}

func checks(r policy.ChecksNotPassed) string {
	var parts []string
	if len(r.Failed) > 0 {
		parts = append(parts, list(r.Failed, code)+" failed")
	}
	if len(r.Pending) > 0 {
		parts = append(parts, list(r.Pending, code)+pick(len(r.Pending), " has", " have")+" not finished")
	}
	return "Other checks must pass first: " + strings.Join(parts, "; ") + ". Ask again when they have."
}

func (w Writer) locked(r policy.Locked) string {
	what, n := lockedNames(r)
	s := fmt.Sprintf("%s %s locked by %s", what, pick(n, "is", "are"), w.Pull(r.Holder.Number))
	unlock := code(fmt.Sprintf("stategraph unlock %d", r.Holder.Number))
	switch r.Holder.State {
	case lockmgr.Merged:
		return fmt.Sprintf("%s, which is merged but not applied. Apply it there, or comment %s.", s, unlock)
	case lockmgr.Closed:
		return fmt.Sprintf("%s, which was applied and then closed. Have it undone there, or comment %s.", s, unlock)
	default:
		return fmt.Sprintf("%s, which has applied and is not merged yet. Plans here lack its changes, and may undo them. Wait for its merge, or override the lock with %s.", s, unlock)
	}
}
