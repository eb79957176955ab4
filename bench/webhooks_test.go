package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

// BenchmarkBotWebhooks sends signed pull-request events at 200 a second for 10 s, whether or not earlier ones have
// been answered. Each has its own delivery id. One in 20 opens a new pull request, and the others have one of those
// looked at again. The built-in worker keeps every core busy with their plans. Without it, as under the chart, they stay queued.
func BenchmarkBotWebhooks(b *testing.B) {
	for _, worker := range []bool{false, true} {
		b.Run(fmt.Sprint("worker=", worker), func(b *testing.B) { once(b, func() map[string]float64 { return measureWebhooks(b, worker) }) })
	}
}

func measureWebhooks(b *testing.B, worker bool) map[string]float64 {
	const (
		gap                 = time.Second / 200
		repos, pullsPerRepo = 10, 10
		eventsPerPull       = 20
		events              = repos * pullsPerRepo * eventsPerPull
	)
	r := newRig(b, fmt.Sprint("STATEGRAPH_NO_WORKER=", !worker), "STATEGRAPH_WORKER_TOKEN="+rand.Text())
	figures := map[string]float64{"new-memory-MB": memoryMB(r.PID(), residentNow)}

	var proposals []proposal
	for n := range repos {
		repo := r.createRepo(fmt.Sprintf("acme/infra%d", n), pullsPerRepo)
		for dir := range pullsPerRepo {
			proposals = append(proposals, r.propose(repo, dir, 1))
		}
	}
	var opened []string
	for _, hook := range r.forge.Hooks() {
		if hook.Event == "pull_request" {
			opened = append(opened, hook.ID)
		}
	}

	var senders errgroup.Group
	waits, cpu, start := make([]time.Duration, events), cpuTime(r.PID()), time.Now()
	for i := range events {
		// The wait counts from when the event was due, so a sender that falls behind hides nothing.
		due, newest := start.Add(time.Duration(i)*gap), i/eventsPerPull
		time.Sleep(time.Until(due))
		senders.Go(func() error {
			attempt, err := r.forge.RedeliverAsNew(opened[newest-i%eventsPerPull*7%(newest+1)])
			if waits[i] = time.Since(due); err == nil && attempt.Status/100 != 2 {
				err = fmt.Errorf("a webhook was not acknowledged: %+v", attempt)
			}
			return err
		})
	}
	must.Do(senders.Wait())

	if worker {
		r.awaitPlans(proposals)
	}
	db := r.database()
	must.Do(stage.Until(func(ctx context.Context) (done bool, err error) {
		err = db.QueryRow(ctx, `SELECT (SELECT count(*) FROM deliveries) = $1 AND NOT EXISTS (SELECT FROM wakeups)`, events).Scan(&done)
		return done, err
	}))
	figures["all-done-s"], figures["cpu-s"] = time.Since(start).Seconds(), (cpuTime(r.PID()) - cpu).Seconds()

	slices.Sort(waits)
	figures["p50-ms"], figures["p99-ms"], figures["slowest-ms"] = millis(waits[events/2]), millis(waits[events*99/100]), millis(waits[events-1])
	figures["peak-memory-MB"], figures["after-memory-MB"] = memoryMB(r.PID(), residentPeak), memoryMB(r.PID(), residentNow)
	figures["api-calls"] = float64(r.apiCalls())
	return figures
}
