package runner_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/runner"
)

func TestAWorkerForOneRunStaysOnlyWithAStateThatItCouldNotDeliver(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{RunID: "the-plan"})
	planned := w.startPlan(planTask(w.commit("main.tf", oneResource), "."))
	w.must(w.drained())

	w.refuse("state", http.StatusRequestEntityTooLarge)
	w.startWorker(runner.Options{RunID: "the-apply"})
	w.failed(w.startApply(planned), 0, "rescued")
	w.must(stage.Until(func(context.Context) (bool, error) {
		return strings.Contains(w.workerLog.String(), "staying, as a state could not be delivered"), nil
	}))
}
