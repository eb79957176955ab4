package bench

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/graph"
	"stategraph/internal/server"
	"stategraph/internal/testkit/must"
	"stategraph/internal/tfstate"
	"stategraph/internal/tfstate/statetest"
)

// graphServer is a server as `stategraph serve` makes it by default, with its own PostgreSQL and fsync on.
type graphServer struct {
	*stage.Process
	dataDir string
	env     []string
}

func newGraphServer(b *testing.B) graphServer {
	address, dataDir := must.Get(stage.Address()), must.Get(os.MkdirTemp("", "bench-"))
	b.Cleanup(func() { must.Do(os.RemoveAll(dataDir)) })
	p := stage.Serve(b, filepath.Join(b.TempDir(), "log"), stage.Environ(), address, "--data-dir", dataDir)
	key := must.Get(os.ReadFile(filepath.Join(dataDir, "admin.key")))
	return graphServer{p, dataDir, stage.Environ("STATEGRAPH_API_BASE=http://"+address, "STATEGRAPH_API_KEY="+string(key))}
}

// time runs a command of the CLI.
func (s graphServer) time(b *testing.B, args ...string) time.Duration {
	cmd := exec.CommandContext(b.Context(), stage.Binary(b), args...)
	cmd.Dir, cmd.Env = b.TempDir(), s.env
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("stategraph %s: %v", args, err)
	}
	return time.Since(start)
}

// peak is the most memory that the server has held, in MB, without its database.
func (s graphServer) peak() float64 { return memoryMB(s.PID(), residentPeak) }

func fleetFile(b *testing.B, instances int) string {
	file := filepath.Join(b.TempDir(), "fleet.tfstate")
	must.Do(os.WriteFile(file, statetest.Fleet(instances), 0o600))
	return file
}

// BenchmarkImport times `stategraph import tf` of 20,000 instances, each time under a new name into one database.
func BenchmarkImport(b *testing.B) {
	s, file := newGraphServer(b), fleetFile(b, 20_000)
	var imports []time.Duration
	for b.Loop() {
		imports = append(imports, s.time(b, "import", "tf", "--name", fmt.Sprint("s", len(imports)), file))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(imports).Seconds(), "import-s")
	b.ReportMetric(slices.Max(imports).Seconds(), "slowest-s")
	b.ReportMetric(float64(must.Get(os.Stat(file)).Size())/1e6, "file-MB")
}

// BenchmarkGraphScaling sets 100,000 instances against 10,000, each on a new server, in five rounds.
func BenchmarkGraphScaling(b *testing.B) {
	once(b, func() map[string]float64 {
		type cost struct {
			imports, exports []time.Duration
			peaks            []float64
		}
		var (
			files = [2]string{fleetFile(b, 10_000), fleetFile(b, 100_000)}
			costs [2]cost
		)
		for range 5 {
			for i, file := range files {
				s, c := newGraphServer(b), &costs[i]
				idle := s.peak()
				c.imports = append(c.imports, s.time(b, "import", "tf", "--name", "fleet", file))
				c.peaks = append(c.peaks, s.peak()-idle)
				c.exports = append(c.exports, s.time(b, "states", "export", "--state", "fleet"))
				must.Do(s.Stop())
			}
		}
		metrics := map[string]float64{}
		for unit, of := range map[string]func(cost) float64{
			"import-s":  func(c cost) float64 { return median(c.imports).Seconds() },
			"export-s":  func(c cost) float64 { return median(c.exports).Seconds() },
			"memory-MB": func(c cost) float64 { return median(c.peaks) },
		} {
			metrics["10k-"+unit], metrics["100k-"+unit], metrics["ratio-"+unit] = of(costs[0]), of(costs[1]), of(costs[1])/of(costs[0])
		}
		return metrics
	})
}

// BenchmarkBlastRadius finds a module's 19 dependents among 100,000 instances that have just been imported. The
// store's time includes every round trip to the database.
func BenchmarkBlastRadius(b *testing.B) {
	const instances = 100_000
	s := newGraphServer(b)
	s.time(b, "import", "tf", "--name", "fleet", fleetFile(b, instances))
	store := must.Get(server.Visit(b.Context(), server.Storage{DataDir: s.dataDir}, slog.New(slog.DiscardHandler)))
	defer store.Close()
	g := &graph.Store{Pool: store.Pool, Keys: store.Keys}
	st := must.Get(g.Find(b.Context(), store.Tenant, "fleet"))

	var inStore, whole []time.Duration
	for b.Loop() {
		address := fmt.Sprintf("module.service_%d.aws_instance.r0", len(whole)*227%(instances/statetest.ServiceSize))
		start := time.Now()
		found := must.Get(g.BlastRadius(b.Context(), st, graph.AcrossStates, must.Get(tfstate.ParseAddress(address))))
		if inStore = append(inStore, time.Since(start)); len(found) != statetest.ServiceSize-1 {
			b.Fatalf("found %d dependents of %s", len(found), address)
		}
		whole = append(whole, s.time(b, "blast-radius", address, "--state", "fleet"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(inStore).Seconds()*1000, "store-ms")
	b.ReportMetric(slices.Max(inStore).Seconds()*1000, "slowest-ms")
	b.ReportMetric(median(whole).Seconds()*1000, "command-ms")
}
