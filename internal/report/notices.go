package report

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/diag"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/lockmgr"
)

// maxDetails is how many mistakes or files an obstacle lists.
const maxDetails = 30

func (w Writer) say(format string, args ...any) Comment {
	return w.comment(page{head: []string{fmt.Sprintf(format, args...)}})
}

// ObstacleTitle names an obstacle, in a heading or a status.
func ObstacleTitle(o *change.Obstacle) string {
	if o.Build != nil {
		return buildTitle(o)
	}
	return obstacles[o.Kind].title
}

type obstacleText struct{ title, what, remedy string }

var obstacles = map[change.ObstacleKind]obstacleText{
	change.Unreadable: {
		"The repository could not be read", "Nothing was run.",
		"Stategraph keeps trying by itself, but a command must be given again. If this lasts, an operator should check the server's access to the forge.",
	},
	change.Conflict: {
		"Merge conflict", "Plans run on the head merged onto the destination branch, and these files conflict:",
		"Resolve the conflict and push.",
	},
	change.Unrelated: {
		"No common history", "The head shares no commit with the destination branch, so it cannot be merged onto it.",
		"Rebase onto the destination and push.",
	},
	change.InvalidConfig: {
		"The config is invalid", "Nothing was run.",
		"Mend it and push. `stategraph config check` finds the same mistakes on your own machine.",
	},
	change.InvalidRules: {
		"The default branch's config is invalid", "With the central config, if there is one, it says who may do what, so nothing runs until it is mended.",
		"Merge a pull request that mends only that file, then comment `stategraph plan`.",
	},
	change.Unsupported: {
		"The config asks for something unsupported", "Nothing was run, because going ahead would ignore these keys:",
		"Change them and push. `access_control` and `apply_requirements` must be changed on the default branch.",
	},
}

// Obstacle says why nothing can run.
func (w Writer) Obstacle(o *change.Obstacle) Comment {
	text, lines := wordObstacle(o)
	if b := o.Build; o.Kind == change.BuildFailed && b.NoPool == "" && b.Last.Run != uuid.Nil {
		text.what += fmt.Sprintf(" [Full log](%s)", w.LogURL(b.Last.Run))
	}
	p := page{head: []string{"## " + text.title, text.what}, tail: []string{text.remedy}}
	if len(lines) > 0 {
		p.notes = []string{fence("text", strings.Join(lines, "\n"))}
	}
	return w.comment(p)
}

// wordObstacle returns an obstacle's text as Markdown, and its details as they are.
func wordObstacle(o *change.Obstacle) (text obstacleText, lines []string) {
	if text = obstacles[o.Kind]; o.Build != nil {
		text.title = prose(buildTitle(o))
		text.what, text.remedy = buildNotice(o)
	}
	for _, line := range o.Details[:min(len(o.Details), maxDetails)] {
		lines = append(lines, oneLine(line))
	}
	if more := len(o.Details) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("…and %d more", more))
	}
	return text, lines
}

// Help lists the commands.
func (w Writer) Help() Comment {
	return w.comment(page{head: []string{"## Stategraph commands"}, table: []string{
		"| Comment | What it does |",
		"|---|---|",
		"| `stategraph plan [QUERY]` | Plans what this pull request changes |",
		"| `stategraph plan --destroy QUERY` | Plans to destroy everything in the matching dirspaces |",
		"| `stategraph apply [QUERY]` | Applies the plans that are posted here, and locks their dirspaces until the merge |",
		"| `stategraph apply-force [QUERY]` | Applies them past requirements and gates, but never past a lock |",
		"| `stategraph apply-autoapprove [QUERY]` | Applies without a plan |",
		"| `stategraph gate approve TOKEN...` | Approves gates, for the current head |",
		"| `stategraph cancel` | Stops this pull request's queued and running work |",
		"| `stategraph unlock [N...]` | Releases this pull request's locks, or those of the numbered ones |",
		"| `stategraph index` | Shows the dirspaces that this pull request selects, and why |",
		"| `stategraph repo-config` | Shows the config in force, and where each part came from |",
		"| `stategraph help` | Shows this |",
	}, tail: []string{"A query picks dirspaces by tag: `dir:prod/** and not workspace:eu`."}})
}

// Index shows what was selected, and why.
func (w Writer) Index(o Outlook) Comment {
	p := page{head: []string{"## Dirspaces of this pull request"}, table: []string{"| Layer | Dirspace | Why |", "|--:|---|---|"}}
	for _, s := range o.Board.Standings {
		layer, why := strconv.Itoa(s.Layer), escaper.Replace(oneLine(s.Reason))
		if s.Kind == change.Removed {
			layer, why = "", "the root is removed"
		}
		p.table = append(p.table, fmt.Sprintf("| %s | %s | %s |", layer, cell(name(s.Key)), why))
	}
	if len(o.Board.Standings) == 0 {
		p.notes = []string{"It changes no file that triggers a dirspace."}
	}
	if warnings := o.Change.Warnings; len(warnings) > 0 {
		p.details = []detail{{summary: "Files that the module indexer could not read", body: fence("text", strings.Join(warnings, "\n"))}}
	}
	return w.comment(p)
}

// BadCommand answers a command that could not be read.
func (w Writer) BadCommand(err error) Comment {
	text := err.Error()
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && d.Pos.Column > 0 {
		column := d.Pos.Column
		d.Pos = diag.Pos{}
		text = fmt.Sprintf("the tag query is invalid at its character %d: %s", column, d.Error())
	}
	return w.comment(page{head: []string{"That command was not understood."}, notes: []string{sentence(text)}})
}

// NoMatch answers a command that selects nothing.
func (w Writer) NoMatch(verb, query string, o Outlook) Comment {
	runnable := o.Board.Where(func(s *progress.Standing) bool { return s.Kind != change.Empty })
	if len(runnable) == 0 {
		return w.comment(page{head: []string{fmt.Sprintf("There is nothing to %s: this pull request changes no dirspace.", verb)}, notes: o.notes()})
	}
	return w.comment(page{
		head:  []string{fmt.Sprintf("Nothing to %s matches %s.", verb, code(query))},
		notes: []string{fmt.Sprintf("This pull request changes %s. Select one like this: %s.", names(progress.Keys(runnable)), code("stategraph "+verb+" "+o.query(runnable[0].Key)))},
	})
}

// NothingToApply answers an apply of what is settled already.
func (w Writer) NothingToApply(o Outlook) Comment {
	return w.comment(page{head: []string{"There was nothing to apply: what you asked for is applied already, or has no changes."}, notes: o.notes(), tail: w.next(o)})
}

// Unplanned tells a pull request what it changes when no run will.
func (w Writer) Unplanned(o Outlook) Comment {
	return w.comment(page{head: []string{"Nothing was planned."}, notes: o.notes(), tail: w.next(o)})
}

// Ignored answers a command on a pull request that the config leaves alone.
func (w Writer) Ignored(why change.Ignored, dest string) Comment {
	if why == change.Disabled {
		return w.say("Nothing was run: the config has `enabled: false`.")
	}
	return w.say("Nothing was run: pull requests from this branch into %s are not planned. "+
		"Retarget this one, or allow it in `destination_branches` on the default branch.", code(dest))
}

// Closed answers a plan or apply on a closed pull request.
func (w Writer) Closed() Comment {
	return w.say("Nothing was run: this pull request is closed. Reopen it to plan and apply. `stategraph unlock` works as it is.")
}

// ForksOff tells a fork's pull request that it will never run.
func (w Writer) ForksOff() Comment {
	return w.say("This pull request comes from a fork, so it is not planned: a plan would run its code with this server's credentials. " +
		"Push the branch to this repository, or ask an operator about `--allow-forks`.")
}

// ForkWaits names the head that a writer may have planned.
func (w Writer) ForkWaits(head string) Comment {
	return w.say("This pull request comes from a fork, and a plan runs its code with this server's credentials. "+
		"Someone with write access can review commit %s and then comment `stategraph plan`.", short(head))
}

// HeadMoved answers a command that would run a head which its author may not have seen.
func (w Writer) HeadMoved(head string) Comment {
	return w.say("Nothing was run: the head is now %s, which had not been announced here when you commented. "+
		"Review that commit, then ask again.", short(head))
}

// Withdrawn answers a command whose run was aborted.
func (w Writer) Withdrawn(verb, why string) Comment {
	return w.say("The %s that was asked for did not go ahead: %s.", verb, why)
}

// Cancelled answers a cancel.
func (w Writer) Cancelled(aborted, interrupted int) Comment {
	var parts []string
	if aborted > 0 {
		parts = append(parts, fmt.Sprintf("Cancelled %s that had changed nothing.", count(aborted, "run")))
	}
	if interrupted > 0 {
		parts = append(parts, fmt.Sprintf("Interrupting %s. The engine saves its state first, and the result is posted here.", pick(interrupted, "the apply", "the applies")))
	}
	if parts == nil {
		return w.say("There was nothing to cancel.")
	}
	return w.say("%s", strings.Join(parts, " "))
}

// Release is the locks that an unlock took from one pull request.
type Release struct {
	Pull  int
	Locks []lockmgr.Lock
}

// Unlocked answers an unlock.
func (w Writer) Unlocked(releases []Release) Comment {
	p := page{head: []string{"## Unlock"}}
	for _, r := range releases {
		line := fmt.Sprintf("- %s held no locks.", w.Pull(r.Pull))
		if len(r.Locks) > 0 {
			line = fmt.Sprintf("- %s no longer holds %s.", w.Pull(r.Pull), lockNames(r.Locks))
			p.tail = []string{"Whatever was applied stays as it is, and another pull request's plan may now undo it."}
		}
		p.notes = append(p.notes, line)
	}
	return w.comment(p)
}

// UnlockTooLate answers an unlock that would release more than its author knew of.
func (w Writer) UnlockTooLate() Comment {
	return w.say("Nothing was unlocked: this pull request was applied or merged after that comment was written. Comment `stategraph unlock` again if you still mean it.")
}

// UnlockedFrom tells a pull request that someone released its locks from another.
func (w Writer) UnlockedFrom(by string, from int, locks []lockmgr.Lock) Comment {
	return w.comment(page{
		head:  []string{fmt.Sprintf("%s released this pull request's locks, from %s.", code(by), w.Pull(from))},
		notes: []string{nowFree(locks)},
	})
}

// MergedUnsettled tells a pull request that its merge took locks.
func (w Writer) MergedUnsettled(locks []lockmgr.Lock, o Outlook) Comment {
	return w.comment(page{
		head:  []string{"## Merged, but not applied"},
		notes: []string{fmt.Sprintf("This pull request holds the %s on %s until it is applied.", lockNoun(locks), lockNames(locks))},
		tail:  w.next(o),
	})
}

// ClosedLive tells a closed pull request what it has left behind.
func (w Writer) ClosedLive(live []dirspace.Key, held []lockmgr.Lock) Comment {
	p := page{
		head:  []string{"## Closed after an apply"},
		notes: []string{fmt.Sprintf("What this pull request applied to %s is live, but is not in the destination branch.", names(live))},
		tail:  []string{"**To undo it:** reopen this pull request, push a commit that reverts its changes, apply the new plan, and close it again."},
	}
	if len(held) > 0 {
		if slices.ContainsFunc(held, func(lock lockmgr.Lock) bool { return !lock.Whole() }) {
			p.notes[0] += fmt.Sprintf(" Its locks on %s stay.", lockNames(held))
		} else {
			p.notes[0] += " Its locks stay."
		}
		p.tail = append(p.tail, "**To leave it as it is:** comment `stategraph unlock`. The next plan there will show it as a change to undo.")
	}
	return w.comment(p)
}

// Freed tells a pull request that the locks in its way are gone.
func (w Writer) Freed(holders []int, o Outlook) Comment {
	return w.comment(page{
		head: []string{fmt.Sprintf("%s no longer %s this pull request. Nothing is applied until you ask again.",
			list(holders, w.Pull), pick(len(holders), "blocks", "block"))},
		tail: w.next(o),
	})
}

// Abandoned tells a pull request that it waits for one that was closed.
func (w Writer) Abandoned(reasons []policy.Reason, o Outlook) Comment {
	return w.comment(page{head: []string{"A pull request that blocks this one was closed, and its locks stay:"}, notes: w.bullets(reasons, o)})
}

func lockNoun(locks []lockmgr.Lock) string {
	if len(locks) == 1 && (locks[0].Whole() || len(locks[0].Slice.Scope) <= 1) {
		return "lock"
	}
	return "locks"
}

func lockNames(locks []lockmgr.Lock) string {
	return list(locks, func(lock lockmgr.Lock) string {
		switch {
		case lock.Slice == nil:
			return named(lock.Key)
		case lock.Whole():
			return "all of " + named(lock.Key)
		}
		return resourcesIn(lock.Key, lock.Slice.Scope, len(locks))
	})
}
