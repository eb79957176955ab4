//go:build system && linux

package faults

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"stategraph/e2e/faults/history"
	"stategraph/internal/graph"
	"stategraph/internal/keptstate"
	"stategraph/internal/locks"
	"stategraph/internal/sandbox"
)

// note helps whoever reads the ledger of a failure to find the place in the logs.
func (w *world) note(format string, args ...any) {
	w.write(history.Event{Kind: history.Noted, Value: time.Now().Format("15:04:05.000 ") + fmt.Sprintf(format, args...)})
}

func readComment(c sandbox.Comment) history.Comment {
	read := history.Comment{Author: c.Author, Body: c.Body}
	if verb, ok := strings.CutPrefix(c.Body, "stategraph "); ok {
		read.Verb = history.Verb(verb)
	}
	return read
}

func isCommand(h sandbox.Hook) bool {
	return h.Event == "issue_comment" && bytes.Contains(h.Body, []byte(`"body":"stategraph `))
}

// commandHook is what became of all the webhooks about one command.
type commandHook struct {
	id                 string
	sent, acknowledged bool
}

// commandHooks is by the comment's id.
func (w *world) commandHooks() map[int64]commandHook {
	hooks := map[int64]commandHook{}
	for _, h := range w.forge.Hooks() {
		var payload struct{ Comment struct{ ID int64 } }
		if !isCommand(h) || !w.ok(json.Unmarshal(h.Body, &payload)) {
			continue
		}
		all := hooks[payload.Comment.ID]
		all.id = h.ID
		for _, attempt := range h.Attempts {
			all.sent = true
			all.acknowledged = all.acknowledged || attempt.Status >= http.StatusOK && attempt.Status < http.StatusMultipleChoices
		}
		hooks[payload.Comment.ID] = all
	}
	return hooks
}

// judge gathers the evidence, and fails the test for each violation.
func (w *world) judge() history.History {
	h := history.History{Locks: w.locks(), States: w.states(), Ledger: w.ledger()}
	hooks := w.commandHooks()
	var conversations strings.Builder
	for _, p := range w.allPulls() {
		seen := history.Pull{Number: p.Number(), State: p.State()}
		fmt.Fprintf(&conversations, "# Pull request %d (%s)\n\n", seen.Number, seen.State)
		for _, c := range p.Comments() {
			read := readComment(c)
			read.Sent, read.Acknowledged = hooks[c.ID].sent, hooks[c.ID].acknowledged
			seen.Comments = append(seen.Comments, read)
			fmt.Fprintf(&conversations, "──── %d by %s %+v\n\n%s\n\n", c.ID, c.Author, hooks[c.ID], c.Body)
		}
		for _, head := range p.heads {
			for _, s := range w.repo.Statuses(head) {
				seen.Statuses = append(seen.Statuses, history.Status{Name: s.Name, Description: s.Description, Final: s.State.Final(), OnHead: head == p.Head()})
				fmt.Fprintf(&conversations, "- %.7s %s: %s, %s\n", head, s.Name, s.State, s.Description)
			}
		}
		h.Pulls = append(h.Pulls, seen)
	}
	w.ok(os.WriteFile(w.path("conversations.md"), []byte(conversations.String()), 0o600))
	for _, violation := range h.Check() {
		w.t.Error(violation)
	}
	return h
}

func (w *world) locks() (held []history.Lock) {
	listed, err := list[locks.Lock](w, "locks", "list")
	w.ok(err)
	for _, l := range listed {
		for _, target := range targets {
			if target.Root() == l.Dir && (l.Whole || slices.Contains(l.Scope, "terraform_data."+target.Name())) {
				held = append(held, history.Lock{Pull: l.Pull, Target: target, ByTransaction: l.Transaction != nil})
			}
		}
	}
	return held
}

func (w *world) states() map[history.Target]string {
	values := map[history.Target]string{}
	for _, target := range targets {
		var state struct {
			Resources []struct {
				Name      string
				Instances []struct {
					Attributes struct {
						Triggers struct{ Value string } `json:"triggers_replace"`
					}
				}
			}
		}
		if data, err := w.state(target.Root()); w.ok(err) && len(data) > 0 {
			w.ok(json.Unmarshal(data, &state))
		}
		values[target] = ""
		for _, r := range state.Resources {
			if r.Name == target.Name() && len(r.Instances) > 0 {
				values[target] = r.Instances[0].Attributes.Triggers.Value
			}
		}
	}
	return values
}

// state is empty for a root that has none yet.
func (w *world) state(root string) ([]byte, error) {
	switch root {
	case keptRoot:
		data, err := w.sg("admin", "state", repoPath, root)
		if err != nil && strings.Contains(err.Error(), keptstate.ErrNone.Error()) {
			return nil, nil
		}
		return data, err
	case graphRoot:
		states, err := list[graph.State](w, "states", "list")
		for _, st := range states {
			if st.Dir == root {
				return w.sg("states", "export", "--state", st.ID.String())
			}
		}
		return nil, err
	}
	data, err := os.ReadFile(w.backend(root))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
