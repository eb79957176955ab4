// Package bench measures the built binary beside the bare engine, in the same run.
package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

const monorepoDirs = 2000

// tidyTime lets the worker clean its checkouts after a burst, which would otherwise slow the bare engine.
const tidyTime = 2 * time.Second

func root(version int) string {
	return fmt.Sprintf("resource \"terraform_data\" \"main\" {\n  input = %d\n}\n", version)
}

// workload is a repository, and the pull requests that are opened in it at one time.
type workload struct {
	name                     string
	dirs, pulls, dirsPerPull int
	rounds                   int
	// behind moves the destination after they are opened, so that each needs a merge commit.
	behind bool
}

// BenchmarkBotPlans times new pull requests from their webhooks to their plan comments, in turn with a bare init and
// plan of the same directories. Each workload has a server of its own, warmed by one plan of one directory.
func BenchmarkBotPlans(b *testing.B) {
	for _, w := range []workload{
		{name: "one directory", dirs: 1, pulls: 1, dirsPerPull: 1, rounds: 21},
		{name: "one of 2000", dirs: monorepoDirs, pulls: 1, dirsPerPull: 1, rounds: 21},
		{name: "one of 2000 behind", dirs: monorepoDirs, pulls: 1, dirsPerPull: 1, rounds: 21, behind: true},
		{name: "20 directories", dirs: 20, pulls: 1, dirsPerPull: 20, rounds: 7},
		{name: "30 pull requests", dirs: monorepoDirs, pulls: 30, dirsPerPull: 1, rounds: 5},
	} {
		b.Run(w.name, func(b *testing.B) { once(b, func() map[string]float64 { return w.measure(b) }) })
	}
}

func (w workload) measure(b *testing.B) map[string]float64 {
	r := newRig(b)
	repo := r.createRepo("acme/infra", w.dirs)
	cold := r.timePlans(r.propose(repo, 0, 1))
	figures := map[string]float64{"cold-ms": millis(cold)}

	var (
		bot, bare []time.Duration
		cpu       time.Duration
		calls     = r.apiCalls()
		stored    = r.storedKB()
	)
	for round := range w.rounds {
		proposals := w.open(r, repo, round)
		before := cpuTime(r.PID())
		bot = append(bot, r.timePlans(proposals...))
		cpu += cpuTime(r.PID()) - before
		if w.pulls > 1 {
			time.Sleep(tidyTime)
		}
		bare = append(bare, timeBare(b, proposals...))
	}
	pulls := float64(w.rounds * w.pulls)
	figures["comment-ms"], figures["bare-ms"] = medianMillis(bot), medianMillis(bare)
	figures["times-bare"] = medianMillis(bot) / medianMillis(bare)
	figures["cpu-ms/pull"], figures["api-calls/pull"] = millis(cpu)/pulls, float64(r.apiCalls()-calls)/pulls
	if w.pulls > 1 {
		figures["first-times-bare"] = millis(bot[0]) / medianMillis(bare)
		figures["db-kB/pull"] = (r.storedKB() - stored) / pulls
		proposals := w.open(r, repo, w.rounds)
		figures["peak-disk-MB"] = peakDiskMB(r.dataDir, func() { r.timePlans(proposals...) })
		figures["mirror-MB"] = diskMB(filepath.Join(r.dataDir, "git"))
	}
	figures["peak-memory-MB"] = memoryMB(r.PID(), residentPeak)
	return figures
}

// open takes directories from all over the repository, and other ones in each round if there are enough.
func (w workload) open(r *rig, repo *sandbox.Repo, round int) (proposals []proposal) {
	const stride = 61
	for i := range w.pulls {
		proposals = append(proposals, r.propose(repo, (round*w.pulls+i+1)*stride*w.dirsPerPull%w.dirs, w.dirsPerPull))
	}
	if w.behind {
		must.Get(repo.Commit(sandbox.DefaultBranch, sandbox.Change{Write: sandbox.Files{dirName(0) + "/README.md": fmt.Sprintln("Round", round)}}))
	}
	return proposals
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
