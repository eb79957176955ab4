package audit_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

// actions lists a search in pages of two.
func (w world) actions(t *testing.T, as audit.Reader, s audit.Search) string {
	t.Helper()
	var actions []string
	for request := (page.Request{Size: 2}); ; {
		found := must.Get(audit.List(t.Context(), w.db, as, s, request))
		for _, r := range found.Items {
			actions = append(actions, r.Action)
		}
		if request.After = found.Next; found.Next == "" {
			return strings.Join(actions, " ")
		}
	}
}

func TestATenantListsItsOwnEntriesNewestFirst(t *testing.T) {
	w := newWorld(t)
	reader := audit.Reader{Tenant: w.first.Tenant}
	all := must.Get(audit.List(t.Context(), w.db, reader, audit.Search{}, page.Request{Size: 10})).Items
	first, middle, last := all[2].At, all[1].At.Format(time.RFC3339Nano), all[0].At
	for search, want := range map[audit.Search]string{
		{}:                                    "unlock apply-force apply",
		{Repository: "ACME/infra", Pull: 1}:   "apply-force apply",
		{Actor: "author", Outcome: "allowed"}: "unlock",
		{Action: "drift"}:                     "",
		{From: middle}:                        "unlock apply-force",
		{To: middle}:                          "apply-force apply",
		{To: "2000-01-01"}:                    "",
		{From: day(first), To: day(last)}:     "unlock apply-force apply",
		{From: day(last.Add(24 * time.Hour))}: "",
	} {
		if got := w.actions(t, reader, search); got != want {
			t.Errorf("%+v: got %q, want %q", search, got, want)
		}
	}
	for search, want := range map[audit.Search]refusal.Kind{
		{Repository: "acme/other"}:             refusal.NotFound,
		{Outcome: "denied"}:                    refusal.Invalid,
		{From: "yesterday"}:                    refusal.Invalid,
		{From: "2026-02-01", To: "2026-01-31"}: refusal.Invalid,
	} {
		verify.Equal(t, refusal.KindOf(verify.ErrOf(audit.List(t.Context(), w.db, reader, search, page.Request{Size: 1}))), want)
	}
}

func TestANameFindsAMemberByAnyDoor(t *testing.T) {
	w := newWorld(t)
	must.Do(pgx.BeginFunc(t.Context(), w.db, func(tx pgx.Tx) error {
		return audit.Append(t.Context(), tx, w.first, []audit.Entry{
			{Actor: "ann", Action: "plan"}, {Actor: "console:ann", Action: "cancel"}, {Actor: "api:ann", Action: "replan"}, {Actor: "api:github:ann", Action: "unlock"},
		})
	}))
	for actor, want := range map[string]string{"Ann": "replan cancel plan", "console:ann": "cancel", "github:ann": "unlock"} {
		verify.Equal(t, w.actions(t, audit.Reader{Tenant: w.first.Tenant}, audit.Search{Actor: actor}), want)
	}
}

func TestARepositorysNameTellsNothingOfOtherTenants(t *testing.T) {
	w := newWorld(t)
	name := func() string {
		return must.Get(audit.List(t.Context(), w.db, audit.Reader{Tenant: w.first.Tenant}, audit.Search{}, page.Request{Size: 1})).Items[0].Repo
	}
	must.Get(w.db.Exec(t.Context(), `UPDATE repositories SET path = 'acme/infra', via = 'app-' || forge_id`))
	verify.Equal(t, name(), "acme/infra")
	must.Get(repo.Adopt(t.Context(), w.db, w.first.Tenant, "gitlab", vcs.Repo{ID: 3, Path: "acme/infra", Via: "gitlab"}))
	verify.Equal(t, name(), "app-1:acme/infra")
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func TestOnlyAnAdminSeesChangesToAccess(t *testing.T) {
	w := newWorld(t)
	for _, act := range []audit.Act{audit.KeyMade, audit.StateDeleted} {
		change := audit.Change{Tenant: w.first.Tenant, Actor: "ann", Act: act, Subject: "ci"}
		must.Do(pgx.BeginFunc(t.Context(), w.db, func(tx pgx.Tx) error { return change.Append(t.Context(), tx) }))
	}
	verify.Equal(t, w.actions(t, audit.Reader{Tenant: w.first.Tenant}, audit.Search{Actor: "ann"}), "state-delete")
	verify.Equal(t, w.actions(t, audit.Reader{Tenant: w.first.Tenant, Admin: true}, audit.Search{Actor: "ann"}), "state-delete key-create")
	verify.Equal(t, w.list(t, audit.Filter{Action: "key-create"}),
		[]audit.Entry{{Actor: "ann", Action: "key-create", Outcome: audit.Succeeded, Details: audit.Details{Subject: "ci"}}})
}
