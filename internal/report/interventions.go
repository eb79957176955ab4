package report

import (
	"fmt"

	"stategraph/dirspace"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// member names a user of the server so that no reader, and no forge, takes them for the login of that name.
func member(m pull.Member) string {
	if m.Door == pull.API {
		return "The API user " + code(m.Name)
	}
	return "The console user " + code(m.Name)
}

// CancelledBy says that a member has aborted a run, or is interrupting it.
func (w Writer) CancelledBy(by pull.Member, r *run.Run) Comment {
	keys := make([]dirspace.Key, len(r.Tasks))
	for i := range r.Tasks {
		keys[i] = r.Tasks[i].Key()
	}
	if r.State == run.Aborted {
		return w.say("%s cancelled the %s of %s, which had changed nothing.", member(by), r.Kind, names(keys))
	}
	return w.say("%s is interrupting the apply of %s. The engine saves its state first, and the result is posted here.", member(by), names(keys))
}

// BuildCancelledBy says that a member has stopped a builder.
func (w Writer) BuildCancelledBy(by pull.Member) Comment {
	return w.say("%s cancelled the build.", member(by))
}

// UnlockedBy says that a member has released a pull request's locks.
func (w Writer) UnlockedBy(by pull.Member, locks []lockmgr.Lock) Comment {
	return w.comment(page{head: []string{member(by) + " released this pull request's locks."}, notes: []string{nowFree(locks)}})
}

// ReplannedBy says that a member has asked for a plan again. automated is true if anything here applies or merges unasked.
func (w Writer) ReplannedBy(by pull.Member, keys []dirspace.Key, automated bool) Comment {
	p := page{head: []string{fmt.Sprintf("%s asked for a new plan of %s.", member(by), names(keys))}}
	if automated {
		p.notes = []string{"Nothing is applied or merged by itself until someone comments `stategraph plan` or `stategraph apply`, pushes or merges."}
	}
	return w.comment(p)
}

func nowFree(locks []lockmgr.Lock) string {
	return fmt.Sprintf("Other pull requests can now apply %s, and may undo what this one applied.", lockNames(locks))
}
