package runpages_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/verify"
)

func TestAPrunedLogIsSaidToBePruned(t *testing.T) {
	w := newWorld(t)
	of, r := w.pull("acme/infra", 1, "A change"), plan("ann", "app")
	address := w.queue(of, r)
	a := w.claim()
	a.log(protocol.LogStep{Number: 0, Task: new(0), Name: "plan", StartedAt: time.Now()}, "the log")
	a.finish(planned(protocol.Changes{Add: 1}, "the plan's text"))
	applying := w.queue(of, applyOf(r))
	w.reader.Get(address).Expect(http.StatusOK, "Download the log", "the plan's text").Lacks("pruned")

	w.exec(`UPDATE runs SET reported = state`)
	w.within(func(tx pgx.Tx) error { return verify.ErrOf(run.PruneLogs(t.Context(), tx, 0, 10)) })
	w.reader.Get(address).Expect(http.StatusOK, "were pruned for their age", "1 to add").
		Lacks("Download the log", "the plan's text", "Read the whole plan", "No step has run")
	for _, gone := range []string{address + "/log", address + "/plans/0", address + "/steps/1/0", applying + "/plans/0"} {
		w.reader.Get(gone).Expect(http.StatusNotFound, "was pruned on")
	}
}
