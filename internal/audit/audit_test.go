package audit_test

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/audit"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/repo"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// entries are appended in order, the last of them to another tenant's repository.
var entries = []audit.Entry{
	{Pull: 1, Commit: "c1", Actor: "Author", Action: "apply", Outcome: audit.Refused, Details: audit.Details{Reasons: []string{"stale"}}},
	{Pull: 1, Commit: "c2", Actor: "oncall", Action: "apply-force", Outcome: audit.Allowed, Details: audit.Details{Run: uuid.New()}},
	{Pull: 2, Commit: "c3", Actor: "Author", Action: "unlock", Outcome: audit.Allowed, Details: audit.Details{Command: "stategraph unlock 1"}},
	{Commit: "c4", Actor: "schedule nightly", Action: "drift", Outcome: audit.Started, Details: audit.Details{Dirspaces: []string{"app:default"}}},
}

type world struct {
	db    *pgxpool.Pool
	first repo.Repository
}

func newWorld(t testing.TB) world {
	t.Helper()
	w := world{db: pgtest.New(t)}
	add := func(owner uuid.UUID, to vcs.Repo, entries []audit.Entry) repo.Repository {
		r, err := repo.Adopt(t.Context(), w.db, owner, "github", to)
		if err == nil {
			err = pgx.BeginFunc(t.Context(), w.db, func(tx pgx.Tx) error { return audit.Append(t.Context(), tx, r, entries) })
		}
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	w.first = add(must.Get(tenant.Operator(t.Context(), w.db)), vcs.Repo{ID: 1, Path: "acme/infra"}, entries[:3])
	add(must.Get(tenant.Create(t.Context(), w.db, "labs")).ID, vcs.Repo{ID: 2, Path: "acme/other"}, entries[3:])
	return w
}

func (w world) list(t *testing.T, f audit.Filter) (found []audit.Entry) {
	t.Helper()
	err := audit.Each(t.Context(), w.db, f, func(r audit.Record) error {
		found = append(found, r.Entry)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestTheRecordIsAppendOnly(t *testing.T) {
	w := newWorld(t)
	for _, statement := range []string{
		`UPDATE audit_entries SET actor = 'someone else'`,
		`DELETE FROM audit_entries WHERE action = 'apply-force'`,
		`TRUNCATE audit_entries`,
		`TRUNCATE repositories CASCADE`,
	} {
		if _, err := w.db.Exec(t.Context(), statement); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: got %v, want it refused", statement, err)
		}
	}
	if got := w.list(t, audit.Filter{}); !reflect.DeepEqual(got, entries) {
		t.Errorf("got %v, want %v", got, entries)
	}
}

func TestFilters(t *testing.T) {
	w := newWorld(t)
	for _, tt := range []struct {
		filter audit.Filter
		want   []audit.Entry
	}{
		{audit.Filter{Repository: w.first.ID}, entries[:3]},
		{audit.Filter{Pull: 1}, entries[:2]},
		{audit.Filter{Pull: 1 << 40}, nil},
		{audit.Filter{Actor: "aUTHOR"}, []audit.Entry{entries[0], entries[2]}},
		{audit.Filter{Actor: "%\xff"}, nil},
		{audit.Filter{Action: "apply"}, entries[:1]},
		{audit.Filter{Outcome: audit.Allowed}, entries[1:3]},
		{audit.Filter{Since: w.first.AdoptedAt}, entries},
		{audit.Filter{Since: w.first.AdoptedAt.Add(24 * time.Hour)}, nil},
		{audit.Filter{Last: 2}, entries[2:]},
		{audit.Filter{Pull: 1, Last: 1}, entries[1:2]},
	} {
		if got := w.list(t, tt.filter); !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%+v: got %v, want %v", tt.filter, got, tt.want)
		}
	}
}
