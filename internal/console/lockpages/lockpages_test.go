package lockpages_test

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/lockpages"
	"stategraph/internal/graph"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/repo"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const list = "/t/acme/locks"

type world struct {
	*consoletest.Site
	t     *testing.T
	graph *graph.Store
	repo  repo.Repository
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	s := consoletest.New(t)
	store := &graph.Store{Pool: s.Pool, Keys: s.Keys}
	s.Serve(lockpages.Pages{Pool: s.Pool, Graph: store})
	return &world{s, t, store, must.Get(repo.Adopt(t.Context(), s.Pool, s.Tenant("acme").ID, "github", vcs.Repo{ID: 1, Path: "acme/infra", Via: "github"}))}
}

// claim has a pull request lock some directories, or only some blocks of them, or wait for whoever has.
func (w *world) claim(number int, blocks []string, dirs ...string) {
	party, needs := lockmgr.Pull{Number: number, State: lockmgr.Open}, []lockmgr.Need{}
	for _, dir := range dirs {
		key := dirspace.Key{Dir: dir, Workspace: "default"}
		party.Claims = append(party.Claims, lockmgr.Claim{Key: key, OnApply: true, ByResource: blocks != nil})
		needs = append(needs, lockmgr.Need{Key: key, Slice: lockmgr.Slice{Scope: blocks}})
	}
	must.Do(pgx.BeginFunc(w.t.Context(), w.Pool, func(tx pgx.Tx) error {
		table := lockmgr.New(tx, w.repo.Tenant, w.repo.ID)
		ledger := must.Get(table.Load(w.t.Context(), number))
		ledger.Update(party)
		if ledger.SetNeeds(number, needs); !ledger.Apply(number) {
			ledger.Wait(number)
		}
		return table.Save(w.t.Context(), ledger)
	}))
}

// lockState locks the state net as an engine would, and returns the transaction.
func (w *world) lockState() graph.Transaction {
	ctx, by := w.t.Context(), graph.Author{Name: "carol"}
	to := graph.Target{Tenant: w.repo.Tenant, Name: graph.Name{Name: "net", Workspace: "prod"}}
	must.Get(w.graph.Create(ctx, to, by))
	must.Do(w.graph.Lock(ctx, to, graph.LockInfo{ID: "1", Who: consoletest.Markup}, by))
	var id string
	must.Do(w.Pool.QueryRow(ctx, `SELECT locked_by::text FROM states`).Scan(&id))
	return must.Get(w.graph.Transaction(ctx, w.repo.Tenant, uuid.MustParse(id)))
}

func numbered(format string, n int) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprintf(format, i))
	}
	return all
}

func TestTheListShowsEachKindAndFilters(t *testing.T) {
	w := newWorld(t)
	reader := w.Member("acme", auth.Read)
	reader.Get(list).Expect(http.StatusOK, "Nothing is locked")
	w.claim(1, nil, consoletest.Markup, "app")
	w.claim(2, nil, "app")
	w.claim(3, numbered("t.b%02d", 12), "db")
	w.lockState()

	reader.Get(list).Expect(http.StatusOK,
		"acme/infra #1", "dirspace "+consoletest.Markup, "just now #2", "resources db t.b00,", "t.b09 and 2 more", "carol · "+consoletest.Markup, "state net:prod the whole state",
	).Lacks("Unlock")
	for filter, want := range map[string]string{"q=APP": "#1", "q=b11": "#3", "kind=resources": "#3", "kind=state": "carol", "q=carol": "carol"} {
		got := reader.Get(list+"?"+filter).Expect(http.StatusOK, want)
		verify.Equal(t, len(regexp.MustCompile(`<tr id=`).FindAllString(got.Body, -1)), 1)
	}
	reader.Get(list+"?repository=github:acme/infra").Expect(http.StatusOK, "#1", "#3").Lacks("carol")
	reader.Get(list+"?q=%25").Expect(http.StatusOK, "No lock matches")
	reader.Get(list+"?kind=door").Expect(http.StatusBadRequest, "is not a kind of lock")
	w.Member("rival", auth.Admin).Get("/t/rival/locks").Expect(http.StatusOK, "Nothing is locked")
}

func TestTheListIsBounded(t *testing.T) {
	w := newWorld(t)
	w.claim(1, nil, numbered("many/%03d", 230)...)
	for n, dir := range numbered("one/%d", console.PageSize) {
		w.claim(n+2, nil, dir)
	}
	applier := w.Member("acme", auth.Apply)
	first := applier.Get(list).Expect(http.StatusOK, "many/004 225 more", "many/199 and 30 more", "Unlock").Lacks("#51")
	next := regexp.MustCompile(`rel="next" href="([^"]+)"`).FindStringSubmatch(first.Body)
	applier.Get(html.UnescapeString(next[1])).Expect(http.StatusOK, "#51").Lacks("#50")
}

func TestUnlockingAStateAbortsItsTransaction(t *testing.T) {
	w := newWorld(t)
	id := w.lockState().ID
	path := "/locks/" + id.String() + "/unlock"
	status := func() graph.Status { return must.Get(w.graph.Transaction(t.Context(), w.repo.Tenant, id)).Status }
	before := status()

	request := auth.KeyRequest{Name: "k", Capability: auth.Apply, States: []string{"app"}, ServiceAccount: "bot"}
	key := must.Get(w.Auth.CreateKey(t.Context(), w.Tenant("acme"), request, w.Operator))
	narrow := w.As(must.Get(w.Auth.Authenticate(t.Context(), key.Secret)))
	narrow.Get(list).Expect(http.StatusOK, "net:prod").Lacks("Unlock")
	narrow.Post("/t/acme"+path, nil).Expect(http.StatusForbidden, "only the states")
	w.Member("acme", auth.Plan).Post("/t/acme"+path, nil).Expect(http.StatusForbidden)
	w.Member("rival", auth.Admin).Post("/t/rival"+path, nil).Expect(http.StatusNotFound)
	applier := w.Member("acme", auth.Apply)
	applier.Get("/t/acme"+path).Expect(http.StatusOK, "does not stop its engine", "It releases: net:prod (the whole state)")
	verify.Equal(t, status(), before)

	applier.Post("/t/acme"+path, nil).Follow().Expect(http.StatusOK, "The transaction is aborted", "Nothing is locked")
	applier.Post("/t/acme"+path, nil).Follow().Expect(http.StatusOK, "already aborted")
	applier.Get("/t/acme"+path).Expect(http.StatusConflict, "holds no locks")
	verify.Equal(t, status(), graph.Aborted)
	rows, _ := w.Pool.Query(t.Context(), `SELECT actor || ' ' || (details->>'subject') FROM audit_entries WHERE action = 'transaction-abort'`)
	verify.Equal(t, must.Get(pgx.CollectRows(rows, pgx.RowTo[string])), []string{"acme-apply net:prod"})
}
