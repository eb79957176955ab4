//go:build system && linux

package faults

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"stategraph/e2e/faults/history"
	"stategraph/internal/sandbox"
	"stategraph/internal/vcs"
)

// tries is how often a person asks for one thing before giving up.
const tries = 4

// developer sees one pull request after another through, until ctx ends. Whatever is under way then stays as it is.
type developer struct {
	*world
	ctx  context.Context
	rand *rand.Rand
	*pull
}

func (d *developer) work() {
	for d.ctx.Err() == nil {
		var chosen []history.Target
		for _, i := range d.rand.Perm(len(targets))[:1+d.rand.IntN(3)/2] {
			chosen = append(chosen, targets[i])
		}
		if d.pull = d.open(chosen...); d.pull == nil {
			return
		}
		d.awaitPlan()
		d.seeThrough()
	}
}

func (d *developer) seeThrough() {
	switch d.rand.IntN(10) {
	case 0: // a change of mind, perhaps while it is being planned
		d.push()
		d.close()
	case 1, 2: // merged first
		if d.merge(); !d.apply() {
			d.command(history.Unlock)
		}
	case 3, 4: // mended after its apply
		d.apply()
		d.push()
		d.awaitPlan()
		d.finish()
	case 5: // abandoned after its apply
		d.apply()
		d.close()
		d.command(history.Unlock)
	case 6: // asked for and overtaken, without waiting for anything
		d.comment(d.pull, history.Apply)
		d.comment(d.pull, history.Apply)
		d.push()
		d.awaitPlan()
		d.finish()
	default:
		d.finish()
	}
}

func (d *developer) finish() {
	if d.apply() {
		d.merge()
	} else {
		d.command(history.Unlock)
		d.close()
	}
}

// dawdle leaves others time to run into the pull request's locks. It returns false when it is time to stop.
func (d *developer) dawdle() bool { return pause(d.ctx, between(d.rand, 0, 1500*time.Millisecond)) }

func between(r *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(r.Int64N(int64(most-least)))
}

func (d *developer) push() {
	if d.ctx.Err() == nil {
		d.mark(d.targets, func(change sandbox.Change) (*pull, error) {
			_, err := d.Push(change)
			return d.pull, err
		})
	}
}

func (d *developer) merge() {
	if d.dawdle() {
		d.write(history.Event{Kind: history.Merged, Pull: d.Number()})
		_, err := d.Merge(sandbox.MergeOptions{Method: sandbox.MergeMethod(d.rand.IntN(2))})
		d.ok(err)
	}
}

func (d *developer) close() {
	if d.dawdle() {
		d.ok(d.Close())
	}
}

func (d *developer) awaitPlan() {
	d.await(d.ctx, "#"+strconv.Itoa(d.Number())+" is planned", func() bool {
		state := d.repo.Status(d.Head(), "stategraph plan").State
		posted := slices.ContainsFunc(d.Comments(), func(c sandbox.Comment) bool { return strings.Contains(c.Body, d.Head()[:7]) })
		// One that is merged before the server has seen it gets no plan unasked.
		return state != "" && state.Final() && (posted || state != vcs.StatusSuccess) || d.State() == vcs.Merged && state != vcs.StatusPending
	})
}

// apply asks until that works, and has a new plan made when the answer calls for one.
func (d *developer) apply() bool {
	for range tries {
		answer := d.command(history.Apply)
		if answer.Starts("## Apply succeeded") {
			d.contest()
			return true
		} else if answer.Starts("There was nothing to apply") {
			return true
		}
		if d.dawdle(); !strings.Contains(answer.Body, "locked by") && strings.Contains(answer.Body, "`stategraph plan") {
			d.command(history.Plan)
		}
		d.awaitPlan()
	}
	return false
}

// contest has a rival ask for what was just applied. Its plan is fresh, so that only the lock is in its way: most
// others that meet a lock would be refused for a stale plan anyway.
func (d *developer) contest() {
	if d.contested.Load() || d.State() != vcs.Open || d.ctx.Err() != nil {
		return
	}
	rival := *d
	if rival.pull = d.open(d.targets[0]); rival.pull != nil {
		rival.awaitPlan()
		// With the graph engine it is the rival's plan that is refused.
		answer := rival.command(history.Apply)
		if d.targets[0].Root() != graphRoot && (strings.Contains(answer.Body, "locked by") || answer.Run() != "") {
			d.contested.Store(true)
		}
		rival.close()
	}
}

// command comments until a webhook gets through, and returns the answer.
func (d *developer) command(verb history.Verb) history.Comment {
	for d.ctx.Err() == nil {
		id := d.comment(d.pull, verb)
		if hook := d.commandHooks()[id]; !hook.acknowledged && d.dawdle() && d.rand.IntN(2) == 0 {
			_, err := d.forge.Redeliver(hook.id)
			d.ok(err)
		}
		if d.commandHooks()[id].acknowledged {
			return d.answer(d.ctx, d.pull, id)
		}
	}
	return history.Comment{}
}

// comment writes a command, as someone who writes no other.
func (w *world) comment(p *pull, verb history.Verb) (id int64) {
	author := "dev" + strconv.Itoa(w.next())
	w.repo.SetRole(author, vcs.RoleWrite)
	w.write(history.Event{Kind: history.Commanded, Pull: p.Number(), Value: string(verb), Who: author})
	id, err := p.Comment(author, "stategraph "+string(verb))
	w.ok(err)
	return id
}

// answer waits for what looks like the answer to a command. A lost apply has not had its last.
func (w *world) answer(ctx context.Context, p *pull, id int64) (answer history.Comment) {
	w.await(ctx, "#"+strconv.Itoa(p.Number())+" has an answer", func() bool {
		comments := p.Comments()
		at := slices.IndexFunc(comments, func(c sandbox.Comment) bool { return c.ID == id })
		for _, c := range comments[at+1:] {
			if c := readComment(c); c.Answers(readComment(comments[at])) && c.LostWorker() == "" {
				answer = c
				return true
			}
		}
		return false
	})
	return answer
}
