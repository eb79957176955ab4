package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/internal/protocol"
)

// pulumiCaveat ends every plan, as people are used to a stronger promise.
const pulumiCaveat = "Note: Pulumi runs the program again to apply it. The saved plan stops the update at the first operation that is not in it,\n" +
	"but what was done by then stays done, and values that are unknown here are not checked.\n"

const pulumiStackType = "pulumi:pulumi:Stack"

// pulumi drives Pulumi, with one stack for each workspace. Its update plan is a limit on `up`, and no record to replay.
type pulumi struct {
	identity protocol.Engine
	program  string
	// root is the checkout, and throwaway is false if that is a person's own.
	root               string
	throwaway, entered bool
	// stack is empty while the workflow is left to select one.
	stack string
}

func (p *pulumi) Identity() protocol.Engine { return p.identity }

func (p *pulumi) Prepare(Shell, string) (map[string]string, error) {
	p.throwaway = true
	return nil, nil
}

// command puts our flags after the user's, because the last one wins.
func (p *pulumi) command(subcommand string, args []string, flags ...string) Command {
	args = slices.Concat(strings.Fields(subcommand), args, flags, []string{"--non-interactive", "--color", "never"})
	if p.stack != "" {
		args = append(args, "--stack", p.stack)
	}
	return Command{Label: "pulumi " + subcommand, Program: p.program, Args: args}
}

func (p *pulumi) Enter(ctx context.Context, sh Shell) error {
	if !isFile(filepath.Join(sh.Dir(), "Pulumi.yaml")) && !isFile(filepath.Join(sh.Dir(), "Pulumi.yml")) {
		// Pulumi would go on to the project of a directory above.
		return errors.New("the directory has no Pulumi.yaml: add one, or give the directory a workflow with another engine")
	}
	if p.entered || !p.throwaway {
		return nil
	}
	var backend struct {
		URL string `json:"url"`
	}
	whoami := p.command("whoami", nil, "--json")
	whoami.Read = func(stdout *os.File) error { return json.NewDecoder(jsonIn(stdout)).Decode(&backend) }
	if _, err := sh.Run(ctx, whoami); err != nil {
		return err
	}
	if path, local := strings.CutPrefix(backend.URL, "file://"); local && !strings.HasPrefix(path, "~") {
		// What lies just beside the tree is thrown away with it.
		if rel, err := filepath.Rel(filepath.Dir(p.root), path); err != nil || filepath.IsLocal(rel) {
			return errors.New("the Pulumi backend is a folder of the checkout, where the state would be lost: " +
				"set PULUMI_BACKEND_URL to a service, a bucket or the absolute path of a lasting directory")
		}
	}
	p.entered = true
	return nil
}

// Init has nothing to do, as a program's packages are for a step to install.
func (p *pulumi) Init(_ context.Context, _ Shell, args []string, _ bool) error {
	if len(args) > 0 {
		return errors.New("the pulumi engine's init step takes no extra_args: set PULUMI_BACKEND_URL to choose a backend")
	}
	return nil
}

func (p *pulumi) SelectWorkspace(ctx context.Context, sh Shell, name string) error {
	p.stack = name
	_, err := sh.Run(ctx, p.command("stack select", nil, "--create"))
	return err
}

func (p *pulumi) Plan(ctx context.Context, sh Shell, req PlanRequest) (plan Plan, err error) {
	if req.Destroy {
		return plan, errors.New("the pulumi engine cannot save a plan to destroy a stack: empty the program and apply that, or run `pulumi destroy` yourself")
	}
	output, err := sh.Run(ctx, p.command("preview", req.Args, "--diff", "--save-plan", req.File))
	if err == nil {
		plan.Saved, err = readSavedPlan(req.File)
	}
	if err == nil {
		err = readUpdatePlan(&plan)
	}
	if err != nil {
		_ = os.Remove(req.File) // A failed preview may or may not have written one.
		return Plan{}, err
	}
	if plan.Output = output; plan.HasChanges {
		plan.Output += "\n" + sh.Show(pulumiCaveat)
	}
	return plan, nil
}

// readUpdatePlan fills in all that plan.Saved tells.
func readUpdatePlan(plan *Plan) error {
	var doc struct {
		Manifest  json.RawMessage `json:"manifest"`
		Resources map[string]struct {
			Goal  json.RawMessage `json:"goal"`
			Steps []string        `json:"steps"`
		} `json:"resourcePlans"`
	}
	if json.Unmarshal(plan.Saved, &doc) != nil || doc.Manifest == nil {
		return errors.New("what pulumi preview saved is not an update plan") // The decoder's error could quote a value.
	}
	sum, c := sha256.New(), &plan.Changes
	for _, urn := range slices.Sorted(maps.Keys(doc.Resources)) {
		resource := doc.Resources[urn]
		steps := slices.DeleteFunc(resource.Steps, func(op string) bool { return op == "same" || op == "read" || op == "refresh" })
		goal := jsonObject(resource.Goal)
		newOutputs := strings.Contains(urn, "::"+pulumiStackType+"::") && len(jsonObject(goal["outputDiff"])) > 0
		if len(steps) == 0 && !newOutputs {
			continue
		}
		plan.HasChanges = true
		fmt.Fprintf(sum, "%q %q %s\n", urn, steps, canonical(resource.Goal))
		switch {
		case slices.ContainsFunc(steps, func(op string) bool { return strings.Contains(op, "replace") }):
			c.Replace = append(c.Replace, urn)
		case slices.Contains(steps, "delete"):
			c.Destroy = append(c.Destroy, urn)
		case slices.Contains(steps, "create"):
			c.Add++
		case slices.Contains(steps, "import"):
			c.Import++
		case slices.Contains(steps, "discard"):
			c.Forget++
		case len(steps) > 0:
			c.Change++
		}
	}
	plan.Fingerprint = hex.EncodeToString(sum.Sum(nil))
	return nil
}

func (p *pulumi) Apply(ctx context.Context, sh Shell, req ApplyRequest) (string, error) {
	flags := []string{"--yes", "--diff"}
	if req.File != "" {
		flags = append(flags, "--plan", req.File)
	}
	up := p.command("up", req.Args, flags...)
	up.Mutates = true
	return sh.Run(ctx, up)
}

// Outputs leaves secret outputs hidden, so it cannot tell which have changed.
func (p *pulumi) Outputs(ctx context.Context, sh Shell) (_ Outputs, printed json.RawMessage, err error) {
	read := p.command("stack output", nil, "--json")
	read.Read = func(stdout *os.File) error { return readOutputsJSON(stdout, &printed) }
	if _, err = sh.Run(ctx, read); err != nil {
		return nil, nil, err
	}
	return nil, printed, nil
}

func (p *pulumi) State(ctx context.Context, sh Shell) (state State, err error) {
	var export struct {
		Deployment struct {
			Resources []struct {
				Type     string `json:"type"`
				Custom   bool   `json:"custom"`
				External bool   `json:"external"`
			} `json:"resources"`
		} `json:"deployment"`
	}
	read := p.command("stack export", nil)
	read.Read = func(stdout *os.File) error {
		if json.NewDecoder(jsonIn(stdout)).Decode(&export) != nil {
			return errors.New("it is not a deployment in JSON")
		}
		return nil
	}
	_, err = sh.Run(ctx, read)
	for _, r := range export.Deployment.Resources {
		if r.Custom && !r.External && !strings.HasPrefix(r.Type, "pulumi:providers:") {
			state.Resources++
		}
	}
	return state, err
}
