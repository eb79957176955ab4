package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stategraph/e2e/stage"
)

const (
	bulkLayers = 5
	bulkWidth  = 10
)

// BenchmarkBulkApply applies 50 dirspaces that each sleep for 8 to 12 seconds. It sets the whole command's time against
// the longest chain of their measured durations, which no schedule could beat, and against the longest chain of the
// sleeps alone. It runs once, whatever -benchtime says.
func BenchmarkBulkApply(b *testing.B) {
	once(b, func() map[string]float64 { return measureBulk(b) })
}

func measureBulk(b *testing.B) map[string]float64 {
	dir := b.TempDir()
	needs, sleeps := writeBulkGraph(b, dir)
	cmd := exec.CommandContext(b.Context(), stage.Binary(b), "apply", "--all", "--auto-approve",
		"--max-concurrency", fmt.Sprint(len(sleeps)), "--execution-summary-file", "summary.json")
	cmd.Dir, cmd.Env = dir, stage.Environ("XDG_CACHE_HOME="+b.TempDir())
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		b.Fatalf("%v\n%s", err, out)
	}

	var summary struct {
		Results []struct {
			Dir        string    `json:"dir"`
			StartedAt  time.Time `json:"started_at"`
			FinishedAt time.Time `json:"finished_at"`
		} `json:"results"`
	}
	data, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	check(b, err)
	check(b, json.Unmarshal(data, &summary))
	took := map[string]time.Duration{}
	for _, r := range summary.Results {
		took[r.Dir] = r.FinishedAt.Sub(r.StartedAt)
	}
	for name, sleep := range sleeps {
		if took[name] < sleep {
			b.Fatalf("%s took %s, so it did not sleep for %s", name, took[name], sleep)
		}
	}
	critical := longestChain(needs, took)
	return map[string]float64{
		"wall-s":              wall.Seconds(),
		"critical-path-s":     critical.Seconds(),
		"sleep-path-s":        longestChain(needs, sleeps).Seconds(),
		"times-critical-path": float64(wall) / float64(critical),
	}
}

// writeBulkGraph writes a repository in which each root depends on one or two of the layer before its own.
func writeBulkGraph(b *testing.B, dir string) (needs map[string][]string, sleeps map[string]time.Duration) {
	write := func(name, text string) {
		check(b, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		check(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	rootName := func(layer, i int) string { return fmt.Sprintf("layer%d-%d", layer, i) }
	r := rand.New(rand.NewPCG(1, 1))
	needs, sleeps = map[string][]string{}, map[string]time.Duration{}
	var config strings.Builder
	config.WriteString("engine: {name: tofu}\ndirs:\n")
	for layer := range bulkLayers {
		for i := range bulkWidth {
			name := rootName(layer, i)
			sleeps[name] = time.Duration(8+r.IntN(5)) * time.Second
			write(name+"/main.tf", fmt.Sprintf("resource \"terraform_data\" \"main\" {\n  provisioner \"local-exec\" { command = \"sleep %g\" }\n}\n", sleeps[name].Seconds()))
			if layer == 0 {
				continue
			}
			for _, j := range r.Perm(bulkWidth)[:1+r.IntN(2)] {
				needs[name] = append(needs[name], rootName(layer-1, j))
			}
			fmt.Fprintf(&config, "  %s: {when_modified: {depends_on: \"dir:%s\"}}\n", name, strings.Join(needs[name], " or dir:"))
		}
	}
	write(".stategraph/config.yml", config.String())
	return needs, sleeps
}

func longestChain(needs map[string][]string, took map[string]time.Duration) (longest time.Duration) {
	var ends func(name string) time.Duration
	ends = func(name string) (start time.Duration) {
		for _, need := range needs[name] {
			start = max(start, ends(need))
		}
		return start + took[name]
	}
	for name := range took {
		longest = max(longest, ends(name))
	}
	return longest
}
