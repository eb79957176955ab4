package runner_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"stategraph/internal/protocol"
)

func TestAWorkerRefusesWhatOnlyALaterReleaseKnows(t *testing.T) {
	w := newWorld(t)
	source := w.commit("app/main.tf", "")
	for _, amend := range []func(*protocol.Assignment){
		func(a *protocol.Assignment) { a.Kind = "later" },
		func(a *protocol.Assignment) { a.Tasks[0].Op = "later" },
		func(a *protocol.Assignment) { a.Tasks[0].Steps[0].Type = "later" },
		func(a *protocol.Assignment) { a.Tasks[0].Engine.Name = "later" },
	} {
		w.amend = amend
		a := w.wait(w.startPlan(planTask(source, "app")))
		w.contains(a.finish.Error+a.results[0].Error, `"later"`, "upgrade")
		if a.results[0].Outcome == protocol.Succeeded || slices.Contains(a.calls, "start") {
			t.Errorf("the worker went ahead: %v", a.calls)
		}
	}
}

func TestAWorkerIgnoresALaterServersFields(t *testing.T) {
	w := newServer(t)
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, `{"run_id": "1", "cancel": true, "later": {"a": 1}, "tasks": [{"dir": "app", "later": 2}]}`)
	}))
	defer server.Close()
	client, err := protocol.NewClient(server.URL, poolToken)
	w.must(err)
	defer client.Close()
	a, _, err := client.Claim(t.Context(), protocol.ClaimRequest{})
	w.must(err)
	beat, err := client.Attempt(a, 0).Heartbeat(t.Context())
	w.must(err)
	same(t, "app", a.Tasks[0].Dir)
	same(t, true, beat.Cancel)
}
