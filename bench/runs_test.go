package bench

import (
	_ "embed"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/client"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

//go:embed testdata/runs.sql
var millionRuns string

// consoleServer is a server as `stategraph serve` makes it by default, with its own PostgreSQL and fsync on.
type consoleServer struct{ url, dataDir string }

func newConsoleServer(b *testing.B, env ...string) consoleServer {
	address, dataDir := must.Get(stage.Address()), must.Get(os.MkdirTemp("", "bench-"))
	b.Cleanup(func() { must.Do(os.RemoveAll(dataDir)) })
	stage.Serve(b, filepath.Join(b.TempDir(), "log"), stage.Environ(env...), address, "--data-dir", dataDir)
	return consoleServer{"http://" + address, dataDir}
}

func (s consoleServer) signInLink(b *testing.B) string {
	api := must.Get(client.New(s.url, string(must.Get(os.ReadFile(filepath.Join(s.dataDir, "admin.key")))), ""))
	return must.Get(client.Do[struct{ URL string }](b.Context(), api, client.Call{Method: http.MethodPost, Path: []string{"sign-in-links"}})).URL
}

// BenchmarkRunList times the console's list among a million runs, from the request to the page's last byte.
func BenchmarkRunList(b *testing.B) {
	s := newConsoleServer(b)
	db := pgtest.Connect(b, must.Get(postgres.PrivateURL(s.dataDir)))
	for _, statement := range []string{millionRuns, "VACUUM ANALYZE", "CHECKPOINT"} {
		must.Get(db.Exec(b.Context(), statement))
	}
	visitor := &http.Client{Jar: must.Get(cookiejar.New(nil))}
	get := func(b *testing.B, url string) string {
		req := must.Get(http.NewRequestWithContext(b.Context(), http.MethodGet, url, nil))
		req.Header = http.Header{"Sec-Fetch-Site": {"none"}, "Sec-Fetch-Dest": {"document"}} // as from the address bar
		resp, err := visitor.Do(req)
		must.Do(err)
		defer resp.Body.Close()
		body := string(must.Get(io.ReadAll(resp.Body)))
		if resp.StatusCode != http.StatusOK {
			b.Fatalf("GET %s: %s\n%s", url, resp.Status, body)
		}
		return body
	}
	get(b, s.signInLink(b))

	for _, c := range []struct {
		query string
		rows  int
	}{
		{"", 50}, {"after=" + page.Cursor(1000), 50},
		{"status=queued", 20}, {"status=running", 20}, {"status=succeeded", 50}, {"status=failed", 50}, {"status=aborted", 50}, {"status=lost", 1},
		{"kind=apply", 50}, {"kind=build", 0}, {"kind=plan&status=lost", 0},
		{"repository=acme/repo7", 50}, {"repository=acme/none", 0}, {"repository=acme/repo7&status=failed", 50}, {"repository=acme/repo7&status=lost", 0},
		{"pull=1", 50}, {"pull=9999", 0}, {"pull=1&repository=acme/repo7", 9}, {"pull=1&status=queued", 0},
		{"user=user7", 50}, {"user=once", 1}, {"user=nobody", 0}, {"user=drift&kind=apply", 0}, {"user=user7&status=failed", 50},
		{"user=drift&repository=acme/repo7", 50}, {"user=once&repository=acme/repo7", 0},
		{"schedule=nightly", 50}, {"schedule=none", 0}, {"schedule=nightly&kind=apply", 0}, {"schedule=nightly&user=user7", 0},
		{"tags=prod", 50}, {"tags=prod&after=" + page.Cursor(1000), 50}, {"tags=dir:prod/**+and+not+legacy", 50}, {"tags=dir:dev/service7-3", 50},
		{"tags=once", 1}, {"tags=nothing", 0}, {"tags=legacy", 0}, {"tags=legacy&repository=acme/repo7", 50},
		{"tags=prod&status=failed", 50}, {"tags=prod&status=lost", 1}, {"tags=prod&user=user7", 50}, {"tags=prod&schedule=nightly", 50},
		{"tags=dir:*/service7-1?&user=nobody", 0},
	} {
		b.Run(strings.ReplaceAll("?"+c.query, "/", ":"), func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				body := get(b, s.url+"/t/default/runs?"+c.query)
				times = append(times, time.Since(start))
				if rows := strings.Count(body, `<tr id="run-`); rows != c.rows {
					b.Fatalf("%d rows, want %d", rows, c.rows)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMillis(times), "median-ms")
			b.ReportMetric(slices.Max(times).Seconds()*1000, "slowest-ms")
		})
	}
}
