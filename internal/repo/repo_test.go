package repo_test

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/repo"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func TestAdoptFollowsARename(t *testing.T) {
	ctx, db := t.Context(), pgtest.New(t)
	operator := must.Get(tenant.Operator(ctx, db))
	before := must.Get(repo.Adopt(ctx, db, operator, "github", vcs.Repo{ID: 1, Path: "acme/old"}))
	must.Get(repo.Adopt(ctx, db, operator, "github", vcs.Repo{ID: 1, Path: "acme/new"}))
	if after := must.Get(repo.ByPath(ctx, db, "ACME/new")); after.ID != before.ID {
		t.Errorf("the renamed repository is %s, want %s", after.ID, before.ID)
	}
	if found, err := repo.ByPath(ctx, db, "acme/old"); err == nil {
		t.Errorf("the old name still finds %+v", found)
	}
}

func TestASweepIsOneServersTurn(t *testing.T) {
	ctx, db := t.Context(), pgtest.New(t)
	in := must.Get(repo.Adopt(ctx, db, must.Get(tenant.Operator(ctx, db)), "github", vcs.Repo{ID: 1, Path: "acme/infra"}))
	next := func(want bool) repo.Sweep {
		t.Helper()
		s, ok, err := repo.TakeSweep(ctx, db, in.ID, time.Hour)
		if err != nil || ok != want {
			t.Fatalf("got a turn: %t, %v; want %t", ok, err, want)
		}
		return s
	}
	afterRestart := func() repo.Sweep {
		t.Helper()
		if err := repo.SweepAllNow(ctx, db); err != nil {
			t.Fatal(err)
		}
		return next(true)
	}

	must.Do(next(true).Postpone(ctx, db))
	unfinished := next(true)
	next(false)
	finished := afterRestart()
	if err := finished.Done(ctx, db); err != nil || !finished.SweptAt.Equal(unfinished.SweptAt) {
		t.Errorf("after an unfinished sweep the next looks back to %v, want %v; error %v", finished.SweptAt, unfinished.SweptAt, err)
	}
	if got := afterRestart().SweptAt; !got.Equal(finished.Now) {
		t.Errorf("after a finished sweep the next looks back to %v, want %v", got, finished.Now)
	}
}

func TestSweepsKeepToABudgetFavourTheBusyAndReachAll(t *testing.T) {
	const large, interval = 3 * repo.SweepBudget, 5 * time.Minute
	ctx, db := t.Context(), pgtest.New(t)
	must.Get(tenant.Operator(ctx, db))
	// Of the large installation, 1 holds a lock, and enough to spend the whole budget have just had a webhook.
	must.Get(db.Exec(ctx, fmt.Sprintf(`
		INSERT INTO repositories (tenant_id, forge, forge_id, via, path, clone_url, installation)
			SELECT id, 'github', n, 'app', n, '', sign(n) FROM tenants, generate_series(0, %d) n;
		INSERT INTO lock_parties SELECT tenant_id, id, 1, 'open', 'main' FROM repositories WHERE forge_id = 1;
		INSERT INTO locks (tenant_id, repository_id, holder, dir, workspace, branch) SELECT tenant_id, repository_id, 1, '.', 'default', '' FROM lock_parties;
		INSERT INTO deliveries (tenant_id, repository_id, delivery_id, kind, actor, received_at)
			SELECT tenant_id, id, '', '', '', now() - CASE WHEN forge_id BETWEEN 2 AND %d THEN interval '0' ELSE interval '1 day' END FROM repositories`,
		large, repo.SweepBudget)))

	turns := map[int64]int{}
	sweep := func() int {
		due := must.Get(repo.DueSweeps(ctx, db, interval))
		rows, _ := db.Query(ctx, `UPDATE repositories SET sweep_due_at = now() + $2 WHERE id = ANY($1) RETURNING forge_id`, due, interval)
		for _, n := range must.Get(pgx.CollectRows(rows, pgx.RowTo[int64])) {
			turns[n]++
		}
		return len(due)
	}
	const rounds = 30
	for range rounds {
		verify.Equal(t, sweep(), repo.SweepBudget+1)
		verify.Equal(t, sweep(), 0)
		must.Get(db.Exec(ctx, `UPDATE repositories SET sweep_due_at = sweep_due_at - $1::interval`, interval))
	}
	verify.Equal(t, len(turns), large+1)
	if turns[0] != rounds || min(turns[1], turns[2]) < 10*turns[large] {
		t.Errorf("turns: %d in the small installation, %d with a lock, %d with a webhook, %d with neither", turns[0], turns[1], turns[2], turns[large])
	}

	// Restarts neither exceed the budget, nor send the waiting to the back.
	must.Get(db.Exec(ctx, `DELETE FROM deliveries; DELETE FROM locks`))
	clear(turns)
	for range large/repo.SweepBudget + 1 {
		must.Do(repo.SweepAllNow(ctx, db))
		verify.Equal(t, sweep(), repo.SweepBudget+1)
	}
	verify.Equal(t, len(turns), large+1)
}

func TestARepositoryStaysWithItsTenant(t *testing.T) {
	ctx, db := t.Context(), pgtest.New(t)
	operator, labs := must.Get(tenant.Operator(ctx, db)), must.Get(tenant.Create(ctx, db, "labs"))
	seen := vcs.Repo{ID: 1, Path: "labs/infra", Via: "labs"}
	adopted := must.Get(repo.Adopt(ctx, db, labs.ID, "github", seen))
	verify.Equal(t, adopted.TenantName, "labs")
	for _, again := range []vcs.Repo{seen, {ID: 1, Path: "acme/infra", Via: "github"}} {
		if _, err := repo.Adopt(ctx, db, operator, "github", again); !errors.Is(err, repo.ErrOtherTenant) {
			t.Errorf("adopting %+v: got %v, want it refused", again, err)
		}
	}
	verify.Equal(t, must.Get(repo.OnSite(ctx, db, "github", 1)), adopted)
}
