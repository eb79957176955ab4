package runner_test

import (
	"strconv"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/runner"
)

func TestOnlyTrustedPlansShareATreeAndNoneSeesAnothersFiles(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{})
	files := []string{"app/main.tf", oneResource, "shared/note", "as committed"}
	for n := range 200 {
		files = append(files, "docs/"+strconv.Itoa(n), "")
	}
	source := w.commit(files...)
	// Each run checks the tree, spoils it, and prints the times of a file that none of them touches.
	look := script(`test "$(cat ../shared/note)" = "as committed" && test ! -e litter && echo spoilt | tee litter > ../shared/note &&
		git ls-files --debug ../docs/0`, shown)
	treeOf := func(a *attempt) string { return outputs(w.succeeded(a, 0).Findings)[0] }
	plan := func() *attempt { return w.startPlan(taskWith(source, "app", look, initStep, planStep)) }

	planned := plan()
	first := treeOf(planned)
	if treeOf(w.startApply(planned, withSteps(look, initStep, applyStep))) == first {
		t.Error("the apply got a used tree")
	}
	w.amend = func(a *protocol.Assignment) { a.Fork = true }
	if treeOf(plan()) == first {
		t.Error("the fork's plan got a used tree")
	}
	w.amend, source = nil, w.commit("docs/1", "edited")
	same(t, first, treeOf(plan()))
}
