// Package bench measures the built binary beside the bare engine, in the same run.
package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

func root(version int) string {
	return fmt.Sprintf("resource \"terraform_data\" \"main\" {\n  input = %d\n}\n", version)
}

// BenchmarkWebhookToComment times a new pull request in a one-directory repository, from its webhook to its plan
// comment, in turn with a bare init and plan of the same directory. The server runs as `stategraph serve` does by
// default: its own PostgreSQL, with fsync on.
func BenchmarkWebhookToComment(b *testing.B) {
	forge, repo := serve(b)
	version := 0
	timePull(b, forge, repo, &version) // the first clone

	var bot, bare []time.Duration
	for b.Loop() {
		bot = append(bot, timePull(b, forge, repo, &version))
		bare = append(bare, timeBare(b, version))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMillis(bot), "comment-ms")
	b.ReportMetric(medianMillis(bare), "bare-ms")
	b.ReportMetric(medianMillis(bot)/medianMillis(bare), "times-bare")
	b.ReportMetric(float64(len(forge.Calls())-forge.CallCount(sandbox.OpGitFetch)-forge.CallCount(sandbox.OpListPulls))/float64(version), "api-calls/plan")
}

func serve(b *testing.B) (*sandbox.Forge, *sandbox.Repo) {
	dir := b.TempDir()
	forge, err := sandbox.Start(sandbox.Options{Dir: filepath.Join(dir, "forge")})
	check(b, err)
	b.Cleanup(func() { forge.Close() })
	repo, err := forge.CreateRepo("acme/infra", sandbox.Files{".stategraph/config.yml": "engine: {name: tofu}\n", "app/main.tf": root(0)})
	check(b, err)

	addr, err := stage.Address()
	check(b, err)
	server, err := stage.Start(filepath.Join(dir, "server.log"), stage.Environ(stage.ForgeEnv(forge)...),
		stage.Binary(b), "serve", "--listen", addr, "--data-dir", filepath.Join(dir, "data"))
	check(b, err)
	b.Cleanup(func() { check(b, server.Stop()) })
	check(b, server.AwaitReady("http://"+addr))
	forge.SetWebhookURL("http://" + addr + "/webhooks/github")
	return forge, repo
}

func timePull(b *testing.B, forge *sandbox.Forge, repo *sandbox.Repo, version *int) time.Duration {
	ctx, cancel := context.WithTimeout(b.Context(), stage.Patience)
	defer cancel()

	// The hooks are held back, so that the clock does not count the forge's own making of the commit.
	*version++
	forge.SetHookMode(sandbox.HoldHooks)
	pull, err := repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{"app/main.tf": root(*version)}}})
	check(b, err)
	forge.SetHookMode(sandbox.SendHooks)

	start := time.Now()
	check(b, forge.ReleaseHooks())
	check(b, forge.Wait(ctx, func() bool { return len(pull.Comments()) > 0 }))
	elapsed := time.Since(start)

	if body := pull.Comments()[0].Body; !strings.Contains(body, "Plan: 1 to add") {
		b.Fatalf("not a plan:\n%s", body)
	}
	// The bare engine should not have to share the machine with the last of this.
	check(b, forge.Wait(ctx, func() bool { return repo.Status(pull.Head(), "stategraph plan").State == vcs.StatusSuccess }))
	return elapsed
}

func timeBare(b *testing.B, version int) time.Duration {
	dir := b.TempDir()
	check(b, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(root(version)), 0o600))
	start := time.Now()
	for _, verb := range []string{"init", "plan"} {
		cmd := exec.CommandContext(b.Context(), "tofu", verb)
		cmd.Dir, cmd.Env = dir, stage.Environ()
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("tofu %s: %v\n%s", verb, err, out)
		}
	}
	return time.Since(start)
}

func medianMillis(times []time.Duration) float64 {
	return float64(median(times)) / float64(time.Millisecond)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
