//go:build system

package operations

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"stategraph/e2e/stage"
	"stategraph/internal/protocol"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// startApply plays a worker as far as the start of an apply.
func (w *world) startApply(client *protocol.Client, pull *sandbox.Pull) protocol.Assignment {
	ctx := w.T.Context()
	claim := func() (a protocol.Assignment) {
		w.Until("a run is queued", func() (ok bool) {
			a, ok, _ = client.Claim(ctx, protocol.ClaimRequest{Worker: "played"})
			return ok
		})
		return a
	}
	plan := client.Attempt(claim(), 0)
	w.check(plan.PutResult(ctx, 0, protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Plan: []byte("plan")}))
	w.check(plan.Finish(ctx, protocol.Finish{}))
	w.said(pull, "Plan")
	must.Get(pull.Comment(sandbox.Developer, "stategraph apply"))
	apply := claim()
	w.check(client.Attempt(apply, 0).Start(ctx))
	return apply
}

func TestADrainingServerFinishesWhatItHasBegun(t *testing.T) {
	w := newWorld(t)
	server := w.serve("--drain-delay", drainDelay, "--lease", "10m")
	for _, probe := range []string{"/healthz", "/readyz"} {
		verify.Equal(t, w.ask(http.MethodHead, server.url+probe), answer{Status: http.StatusOK})
	}
	client, pull := must.Get(protocol.NewClient(server.url, workerToken)), w.open(`input = 1`)
	defer client.Close()
	apply := w.startApply(client, pull)

	var calls errgroup.Group
	calls.Go(func() error {
		_, _, err := client.Claim(t.Context(), protocol.ClaimRequest{Worker: "polling"})
		return err
	})
	w.Until("a worker polls", func() bool { return w.count(`SELECT count(*) FROM workers WHERE name = 'polling'`) == 1 })

	body, state := io.Pipe()
	defer state.Close()
	upload := must.Get(http.NewRequestWithContext(t.Context(), http.MethodPut, server.url+protocol.Prefix+"/runs/"+apply.RunID+"/tasks/0/state", body))
	upload.Header.Set("Authorization", "Bearer "+apply.Token)
	uploaded := make(chan answer, 1)
	go func() { uploaded <- send(upload) }()
	must.Get(io.WriteString(state, `{"version": 4, `))

	server.Signal(syscall.SIGTERM)
	w.Until("the server is unready", func() bool { return w.ask(http.MethodHead, server.url+"/readyz").Status != http.StatusOK })
	verify.Equal(t, w.ask(http.MethodGet, server.url+"/readyz"), answer{http.StatusServiceUnavailable, "the server is stopping\n", true})
	verify.Equal(t, w.ask(http.MethodGet, server.url+"/healthz"), answer{http.StatusOK, "ok\n", true})
	must.Get(pull.Comment(sandbox.Developer, "stategraph help"))
	w.said(pull, "Stategraph commands")
	w.allWebhooksWereTaken()

	w.check(calls.Wait())
	w.Until("the server has stopped listening", func() bool { return w.ask(http.MethodGet, server.url+"/healthz").Status == 0 })
	stage.Matches(t, w.ask(http.MethodGet, server.metricsURL).Body, `\nstategraph_runs_running\{kind="apply"\} 1\n`)
	must.Get(io.WriteString(state, `"serial": 1}`))
	w.check(state.Close())
	verify.Equal(t, (<-uploaded).Status, http.StatusNoContent)
	w.check(server.Wait())
	verify.Equal(t, w.count(`SELECT count(*) FROM kept_states`), 1)
}

func TestAServerWhoseConnectionsAreAllBusyStaysReady(t *testing.T) {
	w := newWorld(t)
	server := w.serve()
	client := must.Get(protocol.NewClient(server.url, workerToken))
	defer client.Close()
	blocker := must.Get(w.pool.Begin(t.Context()))
	defer blocker.Rollback(t.Context())
	must.Get(blocker.Exec(t.Context(), `LOCK tasks`))

	const connections = 24
	for range connections {
		go func() { _, _, _ = client.Claim(t.Context(), protocol.ClaimRequest{}) }() // Each takes a connection, and waits for the lock.
	}
	w.Until("every connection is in use", func() bool {
		text, _ := w.scrape(server)
		return strings.Contains(text, fmt.Sprintf("_in_use{pool=\"main\"} %d\n", connections)) && strings.Contains(text, "\nstategraph_database_up 1\n")
	})
	verify.Equal(t, w.ask(http.MethodGet, server.url+"/readyz").Status, http.StatusOK)
}
