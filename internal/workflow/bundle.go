package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
)

// The forms of a Result.Plan. A receipt has its own, so that a worker which knows nothing of them refuses it.
const (
	bundleFormat  = 1
	receiptFormat = 2
)

// bundleHeader is the first line of a Result.Plan. The engine's plan file follows it.
type bundleHeader struct {
	Format int `json:"format"`
	// Dir and Workspace are checked because OpenTofu would apply one workspace's first plan to another.
	Dir       string            `json:"dir"`
	Workspace string            `json:"workspace"`
	Files     map[string][]byte `json:"files,omitempty"`
	// Secrets and Variables are no further exposed here than in the plan file, which holds them too.
	Secrets   []string      `json:"secrets,omitempty"`
	Variables engine.Values `json:"variables,omitempty"`
	// Changing saves the apply from reading the outputs beforehand and, if it is empty, afterwards.
	Changing engine.Outputs `json:"changing_outputs"`
	// Backend is set if the state is in the tree.
	Backend *engine.LocalBackend `json:"backend,omitempty"`
	// Receipt stands for the plan file, and for all that could hold a secret, in receiptFormat.
	Receipt *receipt `json:"receipt,omitempty"`
}

// packPlan works from memory, so that no step has a say in what is stored.
func (t *task) packPlan() ([]byte, error) {
	secrets := slices.Concat(t.plan.Secrets, t.added)
	header, err := json.Marshal(bundleHeader{
		Format: bundleFormat, Dir: t.Task.Dir, Workspace: t.Task.Workspace, Files: t.plan.Files, Secrets: secrets, Changing: t.plan.Changing,
		Variables: t.plan.Variables, Backend: t.plannedBackend,
	})
	if err != nil {
		return nil, err
	}
	if len(header)+len(t.plan.Saved) >= protocol.MaxPlan {
		return nil, engine.ErrPlanTooLarge
	}
	return bytes.Join([][]byte{header, t.plan.Saved}, []byte("\n")), nil
}

// checkPlanFile fails once if a step has changed the plan file. Later steps would judge, or the engine apply,
// another plan than the one that people read.
func (t *task) checkPlanFile() error {
	if t.sealed == nil || !t.ranCommand || fileHolds(t.planFile(), t.sealed) {
		return nil
	}
	t.sealed = nil
	return errors.New("the plan file was changed or removed after the engine wrote it: steps may only read $STATEGRAPH_PLAN_FILE")
}

func fileHolds(path string, data []byte) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	now, err := os.ReadFile(path)
	return err == nil && bytes.Equal(now, data)
}

// unpackPlan puts the plan to apply in place or, given a receipt, leaves that to fetchPlan.
func (t *task) unpackPlan(sh *shell) error {
	line, file, _ := bytes.Cut(t.Plan, []byte("\n"))
	var header bundleHeader
	err := json.Unmarshal(line, &header)
	stored := header.Format == receiptFormat && header.Receipt != nil && t.Task.Storage != nil
	if err != nil || header.Format != bundleFormat && !stored {
		return errors.New("the saved plan is in a form that this worker does not know: plan again")
	}
	if header.Dir != t.Task.Dir || header.Workspace != t.Task.Workspace {
		return fmt.Errorf("the saved plan is for %s:%s, not this dirspace: plan again", header.Dir, header.Workspace)
	}
	if stored {
		t.receipt = header.Receipt
		return nil
	}
	t.masker = t.masker.With(header.Secrets...)
	t.sealed, t.plan.Changing, t.plan.Variables, t.plannedBackend = file, header.Changing, header.Variables, header.Backend
	if t.InPlace {
		header.Files = nil // They are still there, and are the person's.
	}
	if err := errors.Join(os.WriteFile(t.planFile(), file, 0o600), t.restoreFiles(sh, header.Files)); err != nil {
		return fmt.Errorf("unpack the saved plan: %w", err)
	}
	return nil
}
