package client_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"stategraph/internal/api"
	"stategraph/internal/auth"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/keyring/keytest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/internal/throttle"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func connect(t testing.TB, key string, h http.Handler) *client.Client {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return must.Get(client.New(server.URL, key, ""))
}

func TestFaultsAreTriedAgainAndAreNoRefusals(t *testing.T) {
	const fault = `{"error": {"kind": "internal", "message": "its log says why"}}`
	var calls atomic.Int32
	store := connect(t, "key", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch n := calls.Add(1); {
		case n == 1:
			panic(http.ErrAbortHandler)
		case n == 2 || strings.HasSuffix(r.URL.Path, "/plans"):
			http.Error(w, fault, http.StatusInternalServerError)
		case n == 3:
			http.Error(w, `{"error": {"kind": "locked", "message": "held"}}`, http.StatusLocked)
		default:
			fmt.Fprint(w, "<h1>Sign in</h1>")
		}
	})).Graph()
	verify.Equal(t, refusal.KindOf(store.Admit(t.Context(), txn.Admission{})), refusal.Locked)
	for text, err := range map[string]error{"is not Stategraph's": store.Deliver(t.Context(), txn.Delivery{}), "its log says why": store.Propose(t.Context(), txn.Proposal{})} {
		if err == nil || refusal.KindOf(err) != "" || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want a plain error with %q", err, text)
		}
	}
}

// BenchmarkFiveOfTenThousand is the store's share of a small change to a large state, over HTTP.
func BenchmarkFiveOfTenThousand(b *testing.B) {
	ctx, pool := b.Context(), pgtest.New(b)
	services := api.Services{Pool: pool, Auth: auth.Service{Pool: pool}, Graph: &graph.Store{Pool: pool, Keys: keytest.Open(b, pool)}, Limits: throttle.New(), Log: slog.Default()}
	var key string
	must.Do(services.Auth.FirstOperatorKey(ctx, func(secret string) error { key = secret; return nil }))
	router := chi.NewRouter()
	router.Mount(api.Prefix, api.New(services))
	c := connect(b, key, router)
	store := c.Graph()

	var (
		resources []tf.Object
		nodes     []scope.Node
	)
	for n := range 10_000 {
		node := scope.Node{Address: fmt.Sprint("terraform_data.r", n), Hash: fmt.Sprintf("%032x", n)}
		if n%5 > 0 {
			node.Needs = []string{nodes[n-1].Address}
		}
		nodes, resources = append(nodes, node), append(resources, tf.Resource(node.Address, tf.Instance(tf.Object{"id": uuid.New(), "input": n}, node.Needs...)))
	}
	must.Get(c.Raw(ctx, client.Call{Method: http.MethodPost, Path: []string{"imports"}, Query: map[string]string{"name": "big"}, Body: tf.File(1, nil, resources...)}))

	plan := func(slice lockmgr.Slice, nodes []scope.Node) (uuid.UUID, []byte) {
		id, o := uuid.New(), must.Get(store.Outline(ctx, "big"))
		file := must.Get(store.Snapshot(ctx, txn.Selection{Plan: id, State: o.State, Nodes: slice.Scope, Whole: slice.Whole}))
		must.Do(store.Propose(ctx, txn.Proposal{ID: id, Digest: "d", Parts: []txn.Part{{State: o.State, Revision: o.Revision, Slice: slice, Nodes: nodes}}}))
		return id, file
	}
	admit := func(id uuid.UUID) {
		must.Do(store.Admit(ctx, txn.Admission{Plan: id, Digest: "d", Attempt: uuid.New()}))
	}
	apply := func(slice lockmgr.Slice, nodes []scope.Node) {
		id, file := plan(slice, nodes)
		admit(id)
		file = []byte(strings.Replace(string(file), `"id": "`, `"id": "x`, 5))
		must.Do(store.Deliver(ctx, txn.Delivery{Plan: id, States: []json.RawMessage{file}, Outcome: txn.Succeeded}))
	}
	apply(lockmgr.Slice{Whole: true}, nodes)

	var five lockmgr.Slice
	for _, node := range nodes[:5] {
		five.Scope = append(five.Scope, node.Address)
	}
	b.Run("plan", func(b *testing.B) {
		for b.Loop() {
			plan(five, nodes[:5])
		}
	})
	b.Run("plan and apply", func(b *testing.B) {
		for b.Loop() {
			apply(five, nodes[:5])
		}
	})
}
