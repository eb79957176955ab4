package repo_test

import (
	"errors"
	"os"
	"testing"
	"time"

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
	must.Get(repo.Adopt(ctx, db, must.Get(tenant.Operator(ctx, db)), "github", vcs.Repo{ID: 1, Path: "acme/infra"}))
	next := func(want bool) repo.Sweep {
		t.Helper()
		s, ok, err := repo.NextSweep(ctx, db, time.Hour)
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
