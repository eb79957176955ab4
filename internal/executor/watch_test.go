package executor

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	batch "k8s.io/api/batch/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stategraph/internal/applyhold"
	"stategraph/internal/kube"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// clusterWithOrphans always lists a plan's Job and an apply's, each named after its kind, and tells of deletions.
func clusterWithOrphans(t *testing.T, deleted chan<- string) *kube.Client {
	var jobs batch.JobList
	for _, kind := range []string{"plan", "apply"} {
		jobs.Items = append(jobs.Items, batch.Job{ObjectMeta: meta.ObjectMeta{Name: kind, Labels: map[string]string{kindLabel: kind}}})
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var reply any = struct{}{}
		if last := filepath.Base(r.URL.Path); r.Method == http.MethodDelete {
			deleted <- last
		} else if last == "jobs" {
			reply = jobs
		}
		w.Header().Set("Content-Type", "application/json")
		must.Do(json.NewEncoder(w).Encode(reply))
	}))
	t.Cleanup(api.Close)
	config := filepath.Join(t.TempDir(), "kubeconfig")
	must.Do(os.WriteFile(config, fmt.Appendf(nil, `
current-context: test
contexts: [{name: test, context: {cluster: test}}]
clusters: [{name: test, cluster: {server: %q}}]`, api.URL), 0o600))
	t.Setenv("KUBECONFIG", config)
	return must.Get(kube.Connect("jobs", func(string) {}))
}

func TestAnApplysJobOutlastsARestoreUntilTheHoldEnds(t *testing.T) {
	ctx, pool, deleted := t.Context(), pgtest.New(t), make(chan string, 2)
	cluster := clusterWithOrphans(t, deleted)
	for held, want := range map[bool][]string{true: {"plan"}, false: {"apply", "plan"}} {
		must.Do(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return applyhold.Set(ctx, tx, held) }))
		e := Executor{Cluster: cluster, Queue: &run.Queue{Pool: pool}, Log: slog.New(slog.DiscardHandler)}
		must.Do(e.Watch(ctx))
		var got []string
		for len(deleted) > 0 {
			got = append(got, <-deleted)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("on hold %t: removed %v, want %v", held, got, want)
		}
	}
}
