//go:build system && linux

package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/e2e/stage"
	"stategraph/internal/graph"
)

// operate follows the runbook for every lost apply, until ctx ends. A step that a fault breaks is tried again.
func (w *world) operate(ctx context.Context) {
	for resolved := map[string]bool{}; pause(ctx, 5*pollEvery); {
		for run, worker := range w.lostApplies() {
			if !resolved[run] {
				resolved[run] = w.resolve(run, worker)
			}
		}
	}
}

// lostApplies maps each run whose outcome is still said to be unknown to its worker.
func (w *world) lostApplies() map[string]string {
	lost := map[string]string{}
	for _, p := range w.allPulls() {
		for _, c := range p.Comments() {
			if c := readComment(c); c.LostWorker() != "" {
				lost[c.Run()] = c.LostWorker()
			} else {
				delete(lost, c.Run())
			}
		}
	}
	return lost
}

func (w *world) resolve(run, life string) bool {
	worker := w.worker(life)
	if worker.runs(life) {
		return false // It was only cut off, and will report.
	}
	folder := w.checkout(worker, run)
	if folder != "" && (inUse(folder) || !w.loadKeptState(folder)) || !w.endTransactions(run) || !w.ok(os.RemoveAll(folder)) {
		return false
	}
	_, err := w.sg("admin", "resolve", run)
	return err == nil
}

func (w *world) worker(life string) *service {
	return w.workers[slices.IndexFunc(w.workers, func(s *service) bool { return strings.HasPrefix(life, s.name+".") })]
}

// checkout finds the folder that an apply left, if any.
func (w *world) checkout(worker *service, run string) string {
	markers, _ := filepath.Glob(w.path(worker.name, "work", "*", "APPLY"))
	for _, marker := range markers {
		if note, _ := os.ReadFile(marker); bytes.Contains(note, []byte(run)) {
			return filepath.Dir(marker)
		}
	}
	return ""
}

// inUse reports whether any process works in a folder.
func inUse(folder string) bool {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	return slices.ContainsFunc(links, func(link string) bool {
		dir, _ := os.Readlink(link)
		return strings.HasPrefix(dir, folder+"/")
	})
}

func isWhole(stateFile string) bool {
	state, _ := os.ReadFile(stateFile)
	return json.Valid(state)
}

func (w *world) loadKeptState(folder string) bool {
	file := filepath.Join(folder, "repo", keptRoot, "terraform.tfstate")
	if !isWhole(file) {
		return true
	}
	_, err := w.sg("admin", "state", repoPath, keptRoot, "--load", file)
	return err == nil
}

func (w *world) endTransactions(run string) bool {
	applying, err := list[graph.Transaction](w, "tx", "list", "--status", "applying")
	for _, t := range applying {
		if err != nil || t.Run == nil || t.Run.String() != run {
			continue
		}
		if _, file, _ := strings.Cut(t.Where, ":"); isWhole(file) {
			_, err = w.sg("tx", "deliver", t.ID.String(), file)
		} else {
			_, err = w.sg("tx", "abort", t.ID.String())
		}
	}
	return err == nil
}

// sg runs a command as the operator.
func (w *world) sg(args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, stage.Binary(w.t), args...)
	cmd.Env = slices.Concat(w.env, []string{"STATEGRAPH_API_KEY=" + w.adminKey, "STATEGRAPH_DATA_DIR=" + w.path("server1")})
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	w.note("stategraph %s: %v %s", strings.Join(args, " "), cmd.ProcessState, &stderr)
	if err != nil {
		return nil, fmt.Errorf("stategraph %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

func list[T any](w *world, args ...string) (items []T, err error) {
	out, err := w.sg(append(args, "--format", "json")...)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(out, &items)
	return items, err
}
