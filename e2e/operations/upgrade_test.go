//go:build system

package operations

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/issuer"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// migrate does what the first server of a later release would.
func (w *world) migrate(sql string) {
	must.Get(w.pool.Exec(w.T.Context(), sql+`; INSERT INTO goose_db_version (version_id, is_applied) VALUES (9000, true)`))
}

func TestServersThatStartTogetherMakeEverythingOnce(t *testing.T) {
	w := newWorld(t)
	servers := []*process{w.launch(), w.launch(), w.launch()}
	var (
		asking    sync.WaitGroup
		published = make([]answer, len(servers))
		adminKeys int
	)
	for _, s := range servers {
		if _, err := os.Stat(filepath.Join(w.ready(s).dataDir, "admin.key")); err == nil {
			adminKeys++
		}
	}
	for i, s := range servers {
		asking.Go(func() { published[i] = w.ask(http.MethodGet, s.url+issuer.KeysRoute) })
	}
	asking.Wait()

	verify.Equal(t, adminKeys, 1)
	verify.Equal(t, published[0].Status, http.StatusOK)
	verify.Equal(t, len(slices.Compact(published)), 1)
	for _, table := range []string{"tenants", "key_wraps", "signing_keys", "api_keys", "schema_floor"} {
		if n := w.count(`SELECT count(*) FROM ` + table); n != 1 {
			t.Errorf("%s has %d rows", table, n)
		}
	}
	verify.Equal(t, w.count(`SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`), 0)
}

func TestAServerMakesWayForAnIncompatibleSchema(t *testing.T) {
	w := newWorld(t)
	running := w.serve()
	w.migrate(`UPDATE schema_floor SET version = 9000`)
	for _, server := range []*process{running, w.launch()} {
		if exit, ok := errors.AsType[*exec.ExitError](server.Wait()); !ok || exit.ExitCode() != 1 {
			t.Errorf("the server ended with %v", exit)
		}
		stage.Matches(t, server.log(), `stategraph: .*too new for this program: it needs a release that knows migration 9000.*upgrade Stategraph`)
	}
}

func TestARollingUpgradeRefusesAndLosesNothing(t *testing.T) {
	w := newWorld(t)
	front := newBalancer(t)
	launch := func() *process { return w.launch("--drain-delay", drainDelay, "--public-url", front.URL) }
	old := []*process{launch(), launch()}
	for _, server := range old {
		front.add(w.ready(server))
	}
	w.forge.SetWebhookURL(front.URL + "/webhooks/github")
	w.worker(front.URL)

	applying := w.open(stage.Gate("apply"))
	w.said(applying, "Plan")
	must.Get(applying.Comment(sandbox.Developer, "stategraph apply"))
	w.Reach("apply")

	// Each command of the stream must get one reply.
	chatty := must.Get(w.repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{"README.md": "text"}}}))
	streaming, stopStream := context.WithTimeout(t.Context(), 2*stage.Patience)
	defer stopStream()
	var (
		stream   sync.WaitGroup
		commands int
	)
	stream.Go(func() {
		every(streaming, 200*time.Millisecond, func(context.Context) {
			must.Get(chatty.Comment(sandbox.Developer, "stategraph help"))
			commands++
		})
	})

	// One table at a time, as a migration that gives way would take them.
	for _, table := range []string{"runs", "tasks", "outbox", "wakeups", "pull_requests"} {
		must.Get(w.pool.Exec(t.Context(), `ALTER TABLE `+table+` ADD later text NOT NULL DEFAULT ''`))
	}
	w.migrate(`CREATE TABLE later ()`)
	for _, server := range old {
		front.add(w.ready(launch()))
		w.check(server.Stop())
	}
	stopStream()
	stream.Wait()
	w.Open("apply")

	w.said(applying, "Apply succeeded")
	w.Until("all is answered", func() bool {
		return w.count(`SELECT (SELECT count(*) FROM wakeups) + (SELECT count(*) FROM outbox WHERE done_at IS NULL)`) == 0
	})
	t.Logf("%d commands, %d webhooks", commands, len(w.forge.Hooks()))
	w.allWebhooksWereTaken()
	verify.Equal(t, front.failures(), nil)
	verify.Equal(t, commands > 0, true)
	verify.Equal(t, len(replies(chatty, "Stategraph commands")), commands)
	verify.Equal(t, len(replies(applying, "unknown")), 0)
	verify.Equal(t, w.count(`SELECT sum(attempt) FROM runs WHERE kind = 'apply'`), 1)
	verify.Equal(t, w.count(`SELECT count(*) FROM kept_states`), 1)
	// Receipts are written a moment after their webhooks, so a stop could drop the last.
	w.Until("every webhook has its receipt", func() bool { return w.count(`SELECT count(*) FROM receipts`) == len(w.forge.Hooks()) })
}
