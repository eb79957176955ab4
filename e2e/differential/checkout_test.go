package differential

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"stategraph/e2e/differential/model"
	"stategraph/e2e/stage"
	"stategraph/internal/planfile"
	"stategraph/internal/scope"
	"stategraph/internal/statedir"
	"stategraph/internal/testkit/must"
)

// spy stands between the CLI and the engine. It keeps the JSON of the last plan, notes that an apply has begun, and
// holds that while it is told to. It asks for the version only once, which saves a quarter of all processes.
const spy = `#!/bin/sh
case $1 in
version) exec cat "$0.version" ;;
plan) : >"$SPY/shown" ;;
show) tofu "$@" >"$SPY/shown" || exit; exec cat "$SPY/shown" ;;
apply) : >"$SPY/applying"; while [ -e "$SPY/hold" ]; do sleep 0.02; done ;;
esac
exec tofu "$@"
`

func installSpy(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "tofu-spy")
	version := exec.CommandContext(t.Context(), "tofu", "version")
	version.Env = stage.Environ("TF_CLI_CONFIG_FILE=" + os.DevNull)
	writeFile(program+".version", must.Get(version.Output()))
	must.Do(os.WriteFile(program, []byte(spy), 0o700))
	return program
}

// checkout is one person's copy of a configuration.
type checkout struct {
	w     *world
	flags []string
	// notes is the spy's directory, and holds the plan file.
	dir, notes string
}

// plan is a scoped plan.
type plan struct {
	changes
	scope scope.Summary
	text  string
}

func (p plan) idle() bool { return !p.scope.Slice.Whole && len(p.scope.Slice.Scope) == 0 }

func (w *world) checkOut(person string, config model.Config) *checkout {
	c := &checkout{w: w, flags: config.Flags(), dir: filepath.Join(w.home, person, "root"), notes: filepath.Join(w.home, "notes", person)}
	lay(c.dir, config)
	if w.tie != nil {
		writeFile(filepath.Join(c.dir, statedir.FileName), w.tie)
	}
	must.Do(os.RemoveAll(c.notes))
	writeFile(c.note("shown"), nil)
	return c
}

func (c *checkout) note(name string) string { return filepath.Join(c.notes, name) }

func (c *checkout) command(args ...string) *exec.Cmd {
	cmd := c.w.command(c.dir, stage.Binary(c.w.t), args...)
	cmd.Env = append(cmd.Env, "SPY="+c.notes)
	return cmd
}

// run returns all that the CLI printed.
func (c *checkout) run(args ...string) string {
	c.w.t.Helper()
	cmd := c.command(args...)
	return fmt.Sprintf("%s%s", c.w.succeed(cmd), cmd.Stderr)
}

func (c *checkout) plan() plan {
	c.w.t.Helper()
	p, err := c.tryPlan()
	if err != nil {
		c.w.t.Fatal(err)
	}
	return p
}

func (c *checkout) tryPlan() (plan, error) {
	cmd := c.command(append([]string{"plan", "--why", "--out", c.note("plan")}, c.flags...)...)
	if err := explain(cmd, cmd.Run()); err != nil {
		return plan{}, err
	}
	p := plan{text: fmt.Sprint(cmd.Stdout, cmd.Stderr)}
	p.scope = must.Get(planfile.Read(c.note("plan"))).Scope
	// The CLI does not have a plan without changes shown.
	if shown := must.Get(os.ReadFile(c.note("shown"))); len(shown) > 0 {
		p.changes = readChanges(shown)
	}
	return p, nil
}

func (c *checkout) planAndApply() {
	c.w.t.Helper()
	c.run(append([]string{"apply", "--auto-approve"}, c.flags...)...)
}

// apply is the apply of a checkout's plan.
type apply struct {
	*checkout
	cmd   *exec.Cmd
	ended chan struct{}
	err   error
}

// start begins the apply, which stops short of the engine until finish is called.
func (c *checkout) start() *apply {
	writeFile(c.note("hold"), nil)
	a := &apply{checkout: c, cmd: c.command("apply", c.note("plan")), ended: make(chan struct{})}
	must.Do(a.cmd.Start())
	go func() {
		a.err = explain(a.cmd, a.cmd.Wait())
		close(a.ended)
	}()
	return a
}

func (a *apply) reachedEngine() bool { return exists(a.note("applying")) }

// awaitVerdict returns once the apply has been admitted, or has ended.
func (a *apply) awaitVerdict() {
	if err := stage.Until(func(context.Context) (bool, error) {
		select {
		case <-a.ended:
			return true, nil
		default:
			return a.reachedEngine(), nil
		}
	}); err != nil {
		a.w.t.Fatalf("waiting for an apply to be admitted or rejected: %v", err)
	}
}

// finish lets applies go on together, and waits for them.
func finish(applies ...*apply) {
	for _, a := range applies {
		must.Do(os.RemoveAll(a.note("hold")))
	}
	for _, a := range applies {
		<-a.ended
	}
}

func (a *apply) said() string { return fmt.Sprint(a.cmd.Stdout, a.cmd.Stderr) }
