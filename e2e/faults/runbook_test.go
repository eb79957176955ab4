//go:build system && linux

package faults

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"stategraph/e2e/faults/history"
	"stategraph/e2e/stage"
	"stategraph/internal/locks"
	"stategraph/internal/run"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// backend is an http backend that can refuse writes.
type backend struct {
	readOnly atomic.Bool
	mu       sync.Mutex
	state    []byte
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case r.Method == http.MethodGet:
		_, _ = w.Write(b.state)
	case b.readOnly.Load():
		w.WriteHeader(http.StatusForbidden)
	default:
		b.state, _ = io.ReadAll(r.Body)
	}
}

// The steps for a lost apply are the operator's, in every seed.
func TestTheRunbook(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	store := &backend{}
	site := httptest.NewServer(store)
	defer site.Close()
	root := fmt.Sprintf("terraform {\n  backend \"http\" {\n    address = %q\n  }\n}\nresource \"terraform_data\" \"main\" {}\n", site.URL)
	sg := func(args ...string) string { return string(must.Get(w.sg(args...))) }

	// A stuck queue.
	for _, s := range w.workers {
		w.must(s.name+" is running", s.ready)
		s.signal(syscall.SIGKILL)
		w.must(s.name+" has gone", s.gone)
	}
	p := &pull{Pull: must.Get(w.repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{"remote/main.tf": root}}}))}
	ask := func(verb history.Verb) string { return w.answer(t.Context(), p, w.comment(p, verb)).Body }
	w.must("a plan is queued", func() bool { return w.holds(`SELECT EXISTS (SELECT FROM runs)`) })
	queued := must.Get(list[run.Overview](w, "runs", "list", "--status", "queued"))[0].ID.String()
	// A request that takes long is left pending, which is an error, and is carried out all the same.
	request := func(args ...string) {
		if _, err := w.sg(args...); err != nil {
			stage.Matches(t, err.Error(), "is not done yet")
		}
	}
	request("runs", "cancel", queued)
	w.settle()
	request("runs", "replan", queued)
	w.workers[0].restart()
	w.settle()
	verify.Equal(t, w.repo.Status(p.Head(), "stategraph plan").Description, "Plan: 1 to add")

	// A rescued state.
	store.readOnly.Store(true)
	stage.Matches(t, ask(history.Apply), "## Apply failed", "stategraph admin state --rescued acme/infra remote")
	store.readOnly.Store(false)
	shell := &stage.Shell{T: t, Dir: t.TempDir(), Home: t.TempDir()}
	shell.Write("main.tf", root)
	shell.Write("rescued.tfstate", sg("admin", "state", "--rescued", repoPath, "remote"))
	shell.Run("tofu", "init")
	shell.Run("tofu", "state", "push", "rescued.tfstate")
	stage.Matches(t, ask(history.Plan), "## Plan: no changes")

	// A lock that will not go, while the forge is down.
	must.Do(p.Close())
	w.settle()
	stage.Matches(t, sg("locks", "list"), "acme/infra//remote")
	w.forge.Inject(sandbox.OpAny, sandbox.Fail(http.StatusServiceUnavailable))
	request("locks", "unlock", "1", "--repository", repoPath)
	w.must("the lock has gone", func() bool { return len(must.Get(list[locks.Lock](w, "locks", "list"))) == 0 })
}
