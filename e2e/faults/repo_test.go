//go:build system && linux

package faults

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"stategraph/e2e/faults/history"
	"stategraph/internal/sandbox"
)

// Two roots have a backend, one has its state kept by the server, and one uses the graph engine.
const (
	keptRoot  = "kept"
	graphRoot = "graph"
)

var targets = []history.Target{"app/main", "db/main", keptRoot + "/main", graphRoot + "/a", graphRoot + "/b"}

const repoConfig = `engine: {name: tofu}
parallel_runs: 4
when_modified:
  file_patterns: ['${DIR}/**']
workflows:
  - tag_query: dir:graph
    engine: {name: stategraph, tf_cmd: tofu}
`

// A mark is a file in the resource's folder, so no two pull requests conflict. A new set of marks replaces the
// resource, and so runs both provisioners.
const resource = `resource "terraform_data" "{name}" {
  triggers_replace = join(",", fileset("${path.module}/{name}", "*"))

  provisioner "local-exec" {
    command = "sh \"$FAULTS_PROVISIONER\" $PPID create {target} ${self.triggers_replace}"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sh \"$FAULTS_PROVISIONER\" $PPID destroy {target} ${self.triggers_replace}"
  }
}
`

func (w *world) firstCommit() sandbox.Files {
	files := sandbox.Files{".stategraph/config.yml": repoConfig}
	for _, target := range targets {
		files[string(target)+".tf"] = strings.NewReplacer("{name}", target.Name(), "{target}", string(target)).Replace(resource)
		files[string(target)+"/m0"] = ""
		if root := target.Root(); root != keptRoot && root != graphRoot {
			files[root+"/backend.tf"] = fmt.Sprintf("terraform {\n  backend \"local\" {\n    path = %q\n  }\n}\n", w.backend(root))
		}
	}
	return files
}

func (w *world) backend(root string) string { return w.path(root + ".tfstate") }

// pull is a pull request, and what the forge does not remember of it.
type pull struct {
	*sandbox.Pull
	targets []history.Target
	heads   []string
}

// mark makes a commit that changes some targets, and notes that in the ledger.
func (w *world) mark(targets []history.Target, commit func(sandbox.Change) (*pull, error)) *pull {
	mark, change := "m"+strconv.Itoa(w.next()), sandbox.Change{Write: sandbox.Files{}}
	for _, target := range targets {
		change.Write[string(target)+"/"+mark] = ""
	}
	p, err := commit(change)
	if !w.ok(err) {
		return nil
	}
	p.heads = append(p.heads, p.Head())
	for _, target := range targets {
		w.write(history.Event{Kind: history.Marked, Pull: p.Number(), Target: target, Value: mark})
	}
	return p
}

// open returns nil if the test has failed.
func (w *world) open(targets ...history.Target) *pull {
	return w.mark(targets, func(change sandbox.Change) (*pull, error) {
		opened, err := w.repo.OpenPull(sandbox.PullOptions{Change: change})
		if err != nil {
			return nil, err
		}
		p := &pull{Pull: opened, targets: targets}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.pulls = append(w.pulls, p)
		return p, nil
	})
}

func (w *world) allPulls() []*pull {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.pulls)
}

// write appends to the ledger, in one call as the provisioners do.
func (w *world) write(e history.Event) {
	file, err := os.OpenFile(w.path("ledger"), os.O_WRONLY|os.O_APPEND, 0)
	if w.ok(err) {
		defer file.Close()
		w.ok(json.NewEncoder(file).Encode(e))
	}
}

func (w *world) ledger() (ledger history.Ledger) {
	data, err := os.ReadFile(w.path("ledger"))
	w.ok(err)
	for line := range bytes.Lines(data) {
		var e history.Event
		if bytes.HasSuffix(line, []byte("\n")) && w.ok(json.Unmarshal(line, &e)) {
			ledger = append(ledger, e)
		}
	}
	return ledger
}

// shutGate holds every apply that comes from now on. held lists those that have.
func (w *world) shutGate() (held func() []history.Event) {
	w.ok(os.WriteFile(w.path("gate"), nil, 0o600))
	since := len(w.ledger())
	return func() []history.Event {
		return slices.DeleteFunc(w.ledger()[since:], func(e history.Event) bool { return e.Kind != history.Held })
	}
}

func (w *world) openGate() { w.ok(os.RemoveAll(w.path("gate"))) }
