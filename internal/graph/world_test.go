package graph_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/keyring/keytest"
	"stategraph/internal/page"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/seeded"
	"stategraph/internal/tfstate"
)

func TestMain(m *testing.M) {
	seeded.Rapid(60)
	os.Exit(pgtest.Main(m))
}

var everything = page.Request{Size: page.MaxSize}

// world is a store with one tenant, and two people who have keys.
type world struct {
	*graph.Store
	t        *testing.T
	tenant   uuid.UUID
	ann, bob graph.Author
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	pool := pgtest.New(t)
	w := &world{Store: &graph.Store{Pool: pool, Keys: keytest.Open(t, pool)}, t: t, tenant: must.Get(tenant.Operator(t.Context(), pool))}
	for name, author := range map[string]*graph.Author{"ann": &w.ann, "bob": &w.bob} {
		request := auth.KeyRequest{Name: name, ServiceAccount: name, Capability: auth.Admin}
		key := must.Get(auth.Service{Pool: pool}.CreateKey(t.Context(), tenant.Tenant{ID: w.tenant}, request, auth.Principal{}))
		*author = graph.Author{Name: name, Key: key.ID}
	}
	return w
}

func (w *world) target(name string) graph.Target {
	return graph.Target{Tenant: w.tenant, Name: graph.ParseName(name)}
}

// send imports a file, or with a lock's id writes it as ann's engine.
func (w *world) send(name string, file []byte, lockID string, origin graph.Origin) (graph.Receipt, error) {
	u := graph.Upload{File: parsed(file), Via: graph.Imported, LockID: lockID, Origin: origin, By: w.ann}
	if lockID != "" {
		u.Via = graph.ByBackend
	}
	return w.Put(w.t.Context(), w.target(name), u)
}

func (w *world) put(name string, file []byte) graph.Receipt {
	return must.Get(w.send(name, file, "", graph.Origin{}))
}

func (w *world) state(ref string) graph.State { return must.Get(w.Find(w.t.Context(), w.tenant, ref)) }

func (w *world) export(ref string, at uuid.UUID) []byte {
	return must.Get(w.Export(w.t.Context(), w.state(ref), at))
}

// timeline lists the transactions, the newest first.
func (w *world) timeline() (lines []string) {
	for _, t := range must.Get(w.Transactions(w.t.Context(), w.tenant, graph.TransactionFilter{}, everything)).Items {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s +%d ~%d -%d %.30s", t.Actor, t.Kind, t.Status, t.Added, t.Changed, t.Removed, t.Note)))
	}
	return lines
}

// dump is every row of the graph's tables, with where it lies, so that one that was rewritten differs.
func (w *world) dump(tables ...string) (rows []string) {
	if len(tables) == 0 {
		tables = []string{"states", "transactions", "transaction_states", "state_versions", "state_locators", "state_secrets", "resources", "instances", "outputs", "edges"}
	}
	for _, table := range tables {
		var some []string
		must.Do(w.Pool.QueryRow(w.t.Context(), `SELECT ARRAY(SELECT ctid || ' ' || t::text FROM `+table+` t ORDER BY ctid)`).Scan(&some))
		rows = append(rows, some...)
	}
	return rows
}

func (w *world) refused(err error, kind refusal.Kind, text string) {
	w.t.Helper()
	if refusal.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		w.t.Errorf("got %v, want a refusal of kind %s with %q", err, kind, text)
	}
}

func parsed(file []byte) *tfstate.File { return must.Get(tfstate.Parse(file)) }

// race makes eight tries at once, of which all but one must be refused, and returns that one's number.
func (w *world) race(kind refusal.Kind, text string, try func(n int) error) (winner int) {
	w.t.Helper()
	var (
		tries sync.WaitGroup
		errs  = make([]error, 8)
	)
	for n := range errs {
		tries.Go(func() { errs[n] = try(n) })
	}
	tries.Wait()
	winner = slices.Index(errs, nil)
	for _, err := range slices.Delete(errs, winner, winner+1) {
		w.refused(err, kind, text)
	}
	return winner
}
