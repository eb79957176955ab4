package bench

import (
	"context"
	"slices"
	"testing"
	"time"

	"stategraph/e2e/browser"
	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

const (
	// longestTask is the length of the main thread's longest task since the page began to load, in ms. The browser reports
	// none under 50. It waits for the frame in which the last change is laid out.
	longestTask = `async () => {
		await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
		const observer = new PerformanceObserver(() => {});
		observer.observe({ type: "longtask", buffered: true });
		return Math.max(0, ...observer.takeRecords().map((task) => task.duration));
	}`
	logShows = `(text) => document.querySelector(".run-log pre")?.textContent.includes(text)`
)

// BenchmarkBigLog has a real step print 50 MB and fail. It times the run's page in Chromium, from asking for it until the
// end of that output shows, and then goes to the output's start and pages on.
func BenchmarkBigLog(b *testing.B) {
	b.Cleanup(browser.Stop)
	for _, c := range []struct{ name, prints string }{
		{"lines of 100 bytes", "seq -f 'module.fleet.aws_instance.worker[%.0f]: Still creating... [id=i-0123456789abcdef0, 10s elapsed]' 100000 599999"},
		{"lines of 2 bytes", "yes | head -c 50000000"},
		{"one line", `head -c 50000000 /dev/zero | tr '\0' x`},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, link := failedRun(b, "echo the start; "+c.prints+"; echo the end; exit 1")
			tab := browser.Open(b)
			tab.Go(s.signInLink(b))
			var opens []time.Duration
			var tasks, held []float64
			for b.Loop() {
				start := time.Now()
				tab.Go(link)
				tab.Until(logShows, "the end\n")
				opens = append(opens, time.Since(start))
				tab.Click("Start")
				tab.Until(logShows, "the start\n")
				for range 6 {
					shown := browser.Eval[string](tab, `() => document.querySelector(".run-log .actions span").textContent`)
					tab.Click("Later")
					tab.SeeNo(shown)
				}
				tasks = append(tasks, browser.Eval[float64](tab, longestTask))
				held = append(held, browser.Eval[float64](tab, `() => document.body.textContent.length / 1000`))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMillis(opens), "open-ms")
			b.ReportMetric(median(tasks), "longest-task-ms")
			b.ReportMetric(slices.Max(tasks), "worst-task-ms")
			b.ReportMetric(slices.Max(held), "kB-in-page")
		})
	}
}

// failedRun returns a server, and the status link of a plan whose first step was a script.
func failedRun(b *testing.B, script string) (consoleServer, string) {
	forge := must.Get(sandbox.Start(sandbox.Options{Dir: b.TempDir()}))
	b.Cleanup(func() { forge.Close() })
	const config = "engine: {name: tofu}\nworkflows: [{tag_query: '', plan: [{type: run, cmd: [sh, print]}, {type: init}, {type: plan}]}]\n"
	repo := must.Get(forge.CreateRepo("acme/infra", sandbox.Files{".stategraph/config.yml": config, "app/main.tf": root(0), "app/print": script}))
	s := newConsoleServer(b, stage.ForgeEnv(forge)...)
	forge.SetWebhookURL(s.url + "/webhooks/github")
	pull := must.Get(repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{"app/main.tf": root(1)}}}))

	ctx, cancel := context.WithTimeout(b.Context(), 3*stage.Patience)
	defer cancel()
	must.Do(forge.Wait(ctx, func() bool { return len(pull.Comments()) > 0 }))
	return s, stage.RunLink.FindString(pull.Comments()[0].Body)
}
