package workerapi_test

import (
	"context"
	"net/http"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestALaterWorkerMaySendMoreFieldsButNoOtherOutcome(t *testing.T) {
	w := newWorld(t)
	verify.Equal(t, w.call(http.MethodPost, "/claim", poolToken, `{"worker": 7}`), http.StatusBadRequest)
	w.queuePlan("first")
	verify.Equal(t, w.call(http.MethodPost, "/claim", poolToken, `{"worker": "new", "later": {"a": 1}}`), http.StatusOK)

	w.queuePlan("app")
	worker := w.claim()
	send := func(method, path, body string) int {
		return w.call(method, "/runs/"+worker.RunID+path, worker.Token, body)
	}
	verify.Equal(t, send(http.MethodPost, "/source", `{"want": "commit-of-app", "later": 1}`), http.StatusOK)
	verify.Equal(t, send(http.MethodPut, "/tasks/0/result", `{"outcome": "later"}`), http.StatusBadRequest)
	verify.Equal(t, send(http.MethodPut, "/tasks/0/result", `{"outcome": "succeeded", "later": [1]}`), http.StatusNoContent)
	verify.Equal(t, send(http.MethodPost, "/finish", `{"later": true}`), http.StatusNoContent)
	verify.Equal(t, w.read(worker.id).Tasks[0].Result.Outcome, protocol.Succeeded)
}

func TestAStoppingServerEndsALongPollWithoutAnError(t *testing.T) {
	w := newWorld(t)
	close(w.closing)
	ctx, cancel := context.WithTimeout(w.ctx, protocol.ClaimWait*3/4)
	defer cancel()
	_, ok, err := w.client.Claim(ctx, protocol.ClaimRequest{Worker: "worker"})
	must.Do(err)
	verify.Equal(t, ok, false)
}
