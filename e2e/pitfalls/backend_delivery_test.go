//go:build system

package pitfalls

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// relay stands before the shared server, which can then be away for one test alone.
type relay struct {
	url string
	// status is the answer to every POST, or 0 to pass them on.
	status atomic.Int32
	// posts counts those that have been answered.
	posts atomic.Int32
}

func newRelay(t *testing.T) *relay {
	address, _ := stage.SharedServer(t)
	r, proxy := &relay{}, httputil.NewSingleHostReverseProxy(must.Get(url.Parse(address)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodPost {
			defer r.posts.Add(1)
			if status := r.status.Load(); status != 0 {
				w.WriteHeader(int(status))
				return
			}
		}
		proxy.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

// await returns once some more POSTs have been answered.
func (r *relay) await(sh *stage.Shell, more int32) {
	sh.T.Helper()
	want := r.posts.Load() + more
	sh.Until("the apply has called the server", func() bool { return r.posts.Load() >= want })
}

func TestAHalfWrittenStateIsNotDelivered(t *testing.T) {
	r := newRoot(t, "terraform", threeThenSlow+block("last", "input = terraform_data.slow.id", stage.Gate("last")))
	relay := newRelay(t)
	apply, held := r.with("STATEGRAPH_API_BASE=" + relay.url).beginApply()
	r.Until("the server has three rows", func() bool { return len(r.stored().rows) == 3 })

	// A reader can catch the engine with the file like this, though only for a moment.
	file := filepath.Join(held.Dir, ".stategraph-slice", "default", stateFile)
	before := must.Get(os.Stat(file))
	must.Do(os.Truncate(file, before.Size()/2))
	relay.await(r.Shell, 1)
	verify.Equal(t, r.stored().objects(), three)

	r.Open("slow")
	r.Reach("last")
	if !os.SameFile(before, must.Get(os.Stat(file))) {
		t.Error("the engine replaced its state file, rather than write in it")
	}
	r.Open("last")
	apply.Exits(0)
	r.settled()
}

func TestAnApplyOutlastsAServerThatIsAway(t *testing.T) {
	r, relay := newRoot(t, "tofu", threeThenSlow), newRelay(t)

	const stockTries = 3
	for status, tries := range map[int32]int32{http.StatusInternalServerError: stockTries, http.StatusConflict: 1} {
		s := r.gatedStock().without(stateFile)
		s.Open("slow")
		s.Write("backend.tf", httpBackend(relay.url, r.state))
		s.do("init")
		relay.status.Store(status)
		relay.posts.Store(0)
		s.fails("Failed to save state", "apply", "-auto-approve")
		verify.Equal(t, relay.posts.Load(), tries)
		verify.Equal(t, parseState(s.Read("errored.tfstate")).objects(), four)
	}

	relay.status.Store(0)
	apply, _ := r.with("STATEGRAPH_API_BASE=" + relay.url).beginApply()
	relay.status.Store(http.StatusInternalServerError)
	r.Open("slow")
	relay.await(r.Shell, stockTries+1)
	relay.status.Store(0)
	apply.Exits(0)
	verify.Equal(t, r.stored().objects(), four)
	r.settled()
}
