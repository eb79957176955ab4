// Package e2e plays scenarios against the built binary, with real PostgreSQL, git and OpenTofu and the sandbox forge.
//
// A scenario is a testscript file in testdata; README.md lists its commands. Everything that was said on its pull
// requests must match the .md file beside it, which `go test ./e2e -update` rewrites.
package e2e

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
)

var update = flag.Bool("update", false, "rewrite the golden conversations")

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

func TestLocks(t *testing.T)      { playAll(t, "locks") }
func TestResources(t *testing.T)  { playAll(t, "resources") }
func TestFaults(t *testing.T)     { playAll(t, "faults") }
func TestDurability(t *testing.T) { playAll(t, "durability") }
func TestPlans(t *testing.T)      { playAll(t, "plans") }
func TestRules(t *testing.T)      { playAll(t, "rules") }
func TestAutomation(t *testing.T) { playAll(t, "automation") }
func TestSteps(t *testing.T)      { playAll(t, "steps") }
func TestEngines(t *testing.T)    { playAll(t, "engines") }
func TestPlaces(t *testing.T)     { playAll(t, "places") }
func TestGraph(t *testing.T)      { playAll(t, "graph") }
func TestServer(t *testing.T)     { playAll(t, "server") }

// TestGitLab plays the scenarios that are about GitLab, and a few others. TestSystemGitLab plays more.
func TestGitLab(t *testing.T) {
	play(t, sandbox.GitLab, scenarios(t, sandbox.GitLab, quickOnGitLab...))
}

var quickOnGitLab = []string{"gitlab/*", "faults/04-*", "faults/14-*", "locks/row04-*", "resources/disjoint-*", "automation/automerge-strategies"}

func playAll(t *testing.T, topic string) {
	play(t, sandbox.GitHub, scenarios(t, sandbox.GitHub, topic+"/*"))
}

// onlyOn is the first line of a scenario that is about one forge.
var onlyOn = regexp.MustCompile(`^# Only on (GitHub|GitLab)\b`)

// forgeOf is the forge that a scenario is about, or "" if it holds on all.
func forgeOf(t testing.TB, file string) sandbox.Kind {
	script, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if m := onlyOn.FindSubmatch(script); m != nil {
		return sandbox.Kind(strings.ToLower(string(m[1])))
	}
	return ""
}

// scenarios lists the scripts that match some patterns and hold on a forge.
func scenarios(t *testing.T, kind sandbox.Kind, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join("testdata", pattern+".txtar"))
		if err != nil || len(matches) == 0 {
			t.Fatalf("no scenario matches %s: %v", pattern, err)
		}
		files = append(files, slices.DeleteFunc(matches, func(file string) bool { return cmp.Or(forgeOf(t, file), kind) != kind })...)
	}
	return files
}

func play(t *testing.T, kind sandbox.Kind, files []string) {
	t.Parallel()
	byName := map[string]string{}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		if other := byName[name]; other != "" {
			t.Fatalf("%s and %s have the same name", other, file)
		}
		byName[name] = file
	}
	testscript.Run(t, testscript.Params{
		Files:               files,
		Cmds:                commands(),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			file := byName[t.Name()[strings.LastIndex(t.Name(), "/")+1:]]
			w, err := newWorld(t, env)
			if err != nil {
				return err
			}
			w.kind, w.borrowsGolden = kind, kind != cmp.Or(forgeOf(t, file), sandbox.GitHub)
			env.Values[worldKey{}] = w
			env.Defer(func() { w.end(strings.TrimSuffix(file, ".txtar") + ".md") })
			return nil
		},
	})
}
