package report

import (
	"fmt"
	"slices"
	"strings"

	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// Outlook is where a pull request stands as a comment is written, from which follows what to do next.
type Outlook struct {
	State   vcs.PullState
	Change  *change.Change
	Board   *progress.Board
	History []*run.Run
	// Preview is the verdict on its plans that are ready.
	Preview policy.Verdict
	// Owned is why its latest plans were refused, if any was.
	Owned []policy.Reason
	// Merging is true when an automerge follows.
	Merging bool
	// Holding is true while it has locks of its own.
	Holding bool
}

func (o Outlook) appliedChanges(t *run.Task) *protocol.Changes {
	for _, r := range o.History {
		if t.Applies != nil && r.ID == t.Applies.Run {
			return &r.Tasks[t.Applies.Task].Result.Changes
		}
	}
	return nil
}

// notes says what is true of the pull request besides the run.
func (o Outlook) notes() []string { return append(o.layers(), o.remarks()...) }

// remarks are the notes that are one sentence or a few.
func (o Outlook) remarks() (notes []string) {
	for _, s := range o.Board.Standings {
		if s.Kind == change.Removed && (s.Phase == progress.Counted || s.Phase == progress.NoChanges || !s.Required) {
			notes = append(notes, o.removed(s))
		}
	}
	if undoing := o.Board.Where(func(s *progress.Standing) bool { return s.PlanUndoes && s.Open() }); undoing != nil {
		notes = append(notes, fmt.Sprintf("This pull request applied %s earlier and no longer changes %s, so the plan undoes that apply.",
			names(progress.Keys(undoing)), pick(len(undoing), "it", "them")))
	}
	if empty := o.Board.Where(func(s *progress.Standing) bool { return s.Kind == change.Empty }); empty != nil {
		notes = append(notes, noConfiguration(progress.Keys(empty)))
	}
	return append(notes, o.notInForce()...)
}

func (o Outlook) notInForce() (notes []string) {
	if keys := o.Change.NotInForce; len(keys) > 0 {
		notes = append(notes, fmt.Sprintf("This pull request's config differs from the default branch's in %s. "+
			"The default branch decides %s, so that edit is not yet in force.", list(keys, code), pick(len(keys), "that key", "those keys")))
	}
	return notes
}

func (o Outlook) removed(s *progress.Standing) string {
	said := fmt.Sprintf("⚠️ This pull request removes the root %s.", named(s.Key))
	switch s.Phase {
	case progress.NoChanges:
		return said + " Its state holds no resources."
	case progress.Counted:
		said += fmt.Sprintf(" Its state still holds %s, which will outlive the code.", count(s.Plan.Result.Resources, "resource"))
	default:
		said += " Its resources may outlive the code."
	}
	said += fmt.Sprintf(" Nothing is destroyed unless you ask: %s.", code("stategraph plan --destroy "+o.query(s.Key)))
	if s.Required && !s.Plan.Destroys {
		said += " To leave the state as it is, as after moving the root, comment `stategraph unlock`."
	}
	return said
}

func noConfiguration(keys []dirspace.Key) string {
	return fmt.Sprintf("%s %s no Terraform configuration, so nothing runs there. If other directories use those files, "+
		"add them to the `when_modified.file_patterns` of those directories.", names(keys), pick(len(keys), "holds", "hold"))
}

// next says what to type, or that there is nothing left to.
func (w Writer) next(o Outlook) []string {
	if o.Change.Config == nil || o.State == vcs.Closed {
		return nil
	}
	var steps []string
	say := func(in []*progress.Standing, format string) {
		if len(in) > 0 {
			steps = append(steps, strings.NewReplacer("{names}", names(progress.Keys(in)), "{plan}", o.command("plan", in)).Replace(format))
		}
	}
	due := func(phases ...progress.Phase) []*progress.Standing {
		return o.Board.Where(func(s *progress.Standing) bool {
			return s.Open() && o.inPlay(s) && slices.Contains(phases, s.Phase)
		})
	}

	if len(o.Owned) > 0 {
		steps = append(steps, "**This cannot be planned yet:**\n"+strings.Join(w.bullets(o.Owned, o), "\n"),
			"It is planned again once nothing is in its way.")
	}
	say(slices.DeleteFunc(due(progress.PlanFailed), (*progress.Standing).Refused), "**To mend {names}:** push a fix, or comment {plan} to try again.")
	say(due(progress.ApplyFailed), "**To go on with {names}:** comment {plan}. An apply keeps what it made before it stopped, and uses up its plan.")
	say(due(progress.Unplanned, progress.PlanCancelled, progress.PlanStale), "**To plan {names}:** comment {plan}.")
	say(due(progress.Planning), "Being planned now: {names}.")
	say(due(progress.Applying), "Being applied now: {names}.")

	ready := o.Board.Where(func(s *progress.Standing) bool { return s.Phase == progress.Ready && o.inPlay(s) })
	switch {
	case len(ready) == 0:
	case o.Preview.Refused():
		steps = append(steps, "**This cannot be applied yet:**\n"+strings.Join(w.bullets(o.Preview.Reasons, o), "\n"))
	case len(o.Preview.Targets) > 0 || len(o.Preview.Skipped) == 0:
		steps = append(steps, fmt.Sprintf("**To apply:** comment %s.", o.command("apply", ready)))
	}
	if len(ready) > 0 && len(o.Preview.Skipped) > 0 {
		steps = append(steps, strings.Join(w.bullets(o.Preview.Skipped, o), "\n"))
	}

	if len(steps) > 0 || o.Board.Where((*progress.Standing).Open) != nil {
		return steps
	}
	switch {
	case o.Merging:
		return []string{"Nothing is left to apply, so this pull request is being merged."}
	case o.Holding && o.State == vcs.Open:
		return []string{"Nothing is left to apply. **Merge** this pull request to release its locks."}
	case o.State == vcs.Merged && !o.Holding:
		return []string{"Nothing is left to apply, and this pull request holds no locks."}
	}
	return []string{"Nothing is left to apply."}
}

// command is the shortest command that covers some dirspaces and disturbs no other.
func (o Outlook) command(verb string, in []*progress.Standing) string {
	if verb == "plan" && len(in) == 1 && in[0].Plan.Run != nil && in[0].Plan.Destroys {
		return code("stategraph plan --destroy " + o.query(in[0].Key))
	}
	others := o.Board.Where(func(s *progress.Standing) bool { return s.Open() && o.Board.Reached(s) && !slices.Contains(in, s) })
	if len(others) == 0 || len(in) > listed {
		return code("stategraph " + verb)
	}
	queries := make([]string, len(in))
	for i, s := range in {
		queries[i] = o.query(s.Key)
	}
	return code("stategraph " + verb + " " + strings.Join(queries, " or "))
}

// query is a tag query for one dirspace.
func (o Outlook) query(key dirspace.Key) string {
	q := "dir:" + key.Dir
	if strings.ContainsAny(q, " \t\"'()*\\") {
		q = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(q) + `"`
	}
	if len(o.Board.Where(func(s *progress.Standing) bool { return s.Dir == key.Dir })) > 1 {
		q += " and workspace:" + key.Workspace
	}
	return q
}
