// Package differential holds scoped plans and applies to the stock engine's full plans, over generated configurations.
//
// Each seed is a chain of cases on one state. To check 500 changes and 500 admitted pairs:
//
//	go test ./e2e/differential -v -timeout 1h -seeds 50 -cases 10
package differential

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/differential/model"
	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/statedir"
	"stategraph/internal/testkit/must"
)

var (
	firstSeed = flag.Uint64("first", 1, "the first seed")
	seeds     = flag.Uint64("seeds", defaultSeeds, "how many seeds to run")
	cases     = flag.Int("cases", defaultCases, "how many changes, or admitted pairs, to check for each seed")
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

// world is one seed's state, on a server that all seeds share.
type world struct {
	t *testing.T
	*model.Generator
	totals *totals
	seed   uint64
	// home holds every directory, and name is the state's.
	home, name string
	env        []string
	// tie is the file that ties a directory to the state.
	tie []byte
	// config is what was last applied, and state what the server then exported.
	config model.Config
	state  []byte
}

// eachSeed runs a property on each seed's first configuration, once that is applied.
func eachSeed(t *testing.T, property func(*world)) {
	address, dir := must.Get(stage.Address()), t.TempDir()
	stage.Serve(t, filepath.Join(dir, "log"), stage.Environ(), address, "--data-dir", dir, "--database-url", pgtest.URL(t))
	env := stage.Environ(
		"STATEGRAPH_API_BASE=http://"+address, "STATEGRAPH_API_KEY="+string(must.Get(os.ReadFile(filepath.Join(dir, "admin.key")))),
		"TF_CLI_CONFIG_FILE="+os.DevNull, "TF_CMD="+installSpy(t),
		// The seeds keep every core busy with small, short processes, which then spend less on their runtimes.
		"GOMAXPROCS=1", "GOGC=400",
	)
	totals, test := &totals{counts: map[string]int{}}, t.Name()
	t.Cleanup(func() { t.Log(totals) })

	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("To run this seed alone: go test ./e2e/differential -run %s -first %d -seeds 1 -cases %d", test, seed, *cases)
				}
			})
			w := &world{t: t, Generator: model.New(seed), totals: totals, seed: seed, home: t.TempDir(), name: fmt.Sprint("seed", seed)}
			w.env = slices.Concat(env, []string{"XDG_STATE_HOME=" + filepath.Join(w.home, "state"), "XDG_CACHE_HOME=" + filepath.Join(w.home, "cache")})
			w.setUp()
			property(w)
		})
	}
}

// setUp starts odd seeds from an empty state, and even ones from a state that the stock engine made.
func (w *world) setUp() {
	w.config = w.Config()
	c := w.checkOut("first", w.config)
	if w.seed%2 == 1 {
		c.run("states", "create", "--name", w.name)
		c.planAndApply()
	} else {
		c.run(slices.Concat([]string{"import", "tf", "--name", w.name, "--assume-applied", w.stockApply(w.config)}, w.config.Flags())...)
	}
	w.tie, w.state = must.Get(os.ReadFile(filepath.Join(c.dir, statedir.FileName))), w.export()
}

func (w *world) export() []byte {
	return w.succeed(w.command(w.home, stage.Binary(w.t), "states", "export", "--state", w.name))
}

func (w *world) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, slices.Clip(w.env), new(bytes.Buffer), new(bytes.Buffer)
	return cmd
}

// succeed runs a command that must not fail, and returns its output.
func (w *world) succeed(cmd *exec.Cmd) []byte {
	w.t.Helper()
	if err := explain(cmd, cmd.Run()); err != nil {
		w.t.Fatal(err)
	}
	return cmd.Stdout.(*bytes.Buffer).Bytes()
}

// explain adds to a command's error all that it printed.
func explain(cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, cmd.Stdout, cmd.Stderr)
}

// lay makes a directory hold a configuration and nothing else.
func lay(dir string, config model.Config) {
	must.Do(errors.Join(os.RemoveAll(dir), os.CopyFS(dir, config.Files())))
}

func writeFile(name string, data []byte) {
	must.Do(errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, data, 0o600)))
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}
