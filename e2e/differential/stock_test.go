package differential

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/e2e/differential/model"
	"stategraph/internal/testkit/must"
)

// changes is what a plan would do, with a line for each object and for each output.
type changes struct {
	resources []string
	outputs   map[string]string
}

// readChanges reads the JSON form of a plan. The engine sorts the keys of values, so their texts can be compared.
func readChanges(shown []byte) changes {
	type change struct {
		Actions       []string
		Before, After json.RawMessage
		Unknown       json.RawMessage `json:"after_unknown"`
	}
	var doc struct {
		Resources []struct {
			Address, Deposed string
			Previous         string `json:"previous_address"`
			Change           change
		} `json:"resource_changes"`
		Outputs map[string]change `json:"output_changes"`
	}
	must.Do(json.Unmarshal(shown, &doc))
	c := changes{outputs: map[string]string{}}
	for _, r := range doc.Resources {
		if r.Change.Actions[0] != "no-op" || r.Previous != "" {
			c.resources = append(c.resources, fmt.Sprintf("%s%s (was %q) %s", r.Address, r.Deposed, r.Previous, r.Change))
		}
	}
	for name, o := range doc.Outputs {
		if o.Actions[0] != "no-op" {
			c.outputs["output."+name] = fmt.Sprintf("output.%s %s", name, o)
		}
	}
	return c
}

// lines leaves out some outputs.
func (c changes) lines(except []string) []string {
	lines := slices.Clone(c.resources)
	for address, line := range c.outputs {
		if !slices.Contains(except, address) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

// stock lays out a whole configuration and state for the engine alone, and returns a command to run there.
func (w *world) stock(config model.Config, state []byte, args ...string) *exec.Cmd {
	dir := filepath.Join(w.home, "stock")
	lay(dir, config)
	writeFile(filepath.Join(dir, ".terraform", "modules", "modules.json"), config.Manifest())
	writeFile(filepath.Join(dir, "terraform.tfstate"), state)
	return w.command(dir, "tofu", slices.Concat(args, []string{"-no-color", "-input=false"}, config.Flags())...)
}

// stockApply makes a configuration from nothing, and returns its state file.
func (w *world) stockApply(config model.Config) string {
	cmd := w.stock(config, nil, "apply", "-auto-approve")
	w.succeed(cmd)
	return filepath.Join(cmd.Dir, "terraform.tfstate")
}

// stockPlan returns the changes of a full plan.
func (w *world) stockPlan(config model.Config, state []byte) changes {
	w.t.Helper()
	const hasChanges = 2
	cmd := w.stock(config, state, "plan", "-detailed-exitcode", "-out=plan")
	switch err := explain(cmd, cmd.Run()); {
	case err == nil:
		return changes{}
	case cmd.ProcessState.ExitCode() != hasChanges:
		w.t.Fatal(err)
	}
	return readChanges(w.succeed(w.command(cmd.Dir, "tofu", "show", "-json", "plan")))
}

// planChange reports false for the rare change whose steps the engine cannot put in order, as when
// create_before_destroy meets a deletion. The full plan must then fail in the same way.
func (w *world) planChange(c *checkout, change model.Change) (plan, bool) {
	w.t.Helper()
	p, err := c.tryPlan()
	if err == nil {
		return p, true
	}
	cmd := w.stock(change.Config, w.state, "plan")
	full := explain(cmd, cmd.Run())
	if cycle := "Error: Cycle: "; full == nil || !strings.Contains(full.Error(), cycle) || !strings.Contains(err.Error(), cycle) {
		w.t.Fatalf("%v\nThe full plan's error: %v", err, full)
	}
	w.totals.count("changes passed over, since the full plan has a cycle too", true)
	return p, false
}

// matchesStock ends the test unless a scoped plan has the changes of a full one on the state that it was made from.
func (w *world) matchesStock(change model.Change, p plan) {
	w.t.Helper()
	full := w.stockPlan(change.Config, w.state)
	if diff := difference(full.lines(p.scope.Later), p.lines(nil)); diff != "" {
		w.t.Fatalf("the full plan (-) and the scoped plan (+) differ:\n%s\n%s", diff, p.text)
	}
	w.totals.plan(change, p)
}

// settle takes a configuration as the one applied, and ends the test unless a full plan of it is clean.
func (w *world) settle(config model.Config, said ...string) {
	w.t.Helper()
	w.config, w.state = config, w.export()
	if left := difference(nil, w.stockPlan(config, w.state).lines(nil)); left != "" {
		w.t.Fatalf("a full plan after the apply is not clean:\n%s\n%s", left, said)
	}
}
