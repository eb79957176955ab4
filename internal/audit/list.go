package audit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
)

// Reader is whose record is listed.
type Reader struct {
	Tenant uuid.UUID
	// Admin also sees the changes to the tenant, its members, its keys and its installations.
	Admin bool
}

// Search is a filter as a member gives it. A zero field leaves everything in.
type Search struct {
	// Repository is [INSTALLATION:]PATH.
	Repository    string
	Pull          int
	Actor, Action string
	Outcome       Outcome
	// From and To are each a day in UTC or a moment in RFC 3339. Both are included.
	From, To string
}

// position is an entry's place in a listing.
type position struct {
	At time.Time
	ID int64
}

// List returns a tenant's entries, the newest first.
func List(ctx context.Context, db postgres.Querier, as Reader, search Search, p page.Request) (page.Page[Record], error) {
	before, badCursor := page.Start(p, position{})
	f, err := search.filter(ctx, db, as.Tenant)
	if err := cmp.Or(err, badCursor); err != nil {
		return page.Page[Record]{}, err
	}
	f.Last = p.Fetch()
	s := f.selection()
	s.args["tenant"], s.args["at"], s.args["id"] = as.Tenant, before.At, before.ID
	s.require(true, `tenant_id = @tenant`)
	s.require(!as.Admin, `NOT admins_only`)
	s.require(p.After != "", `(at, id) < (@at, @id)`)

	var found []Record
	err = s.each(ctx, db, newestFirst, repo.Label, func(r Record) error {
		found = append(found, r)
		return nil
	})
	return page.Cut(p, found, func(r Record) position { return position{r.At, r.id} }), err
}

func (s Search) filter(ctx context.Context, db postgres.Querier, tenant uuid.UUID) (f Filter, err error) {
	f = Filter{Pull: s.Pull, Actor: s.Actor, Action: s.Action, Outcome: s.Outcome}
	if s.Outcome != "" && !slices.Contains(Outcomes, s.Outcome) {
		return f, refusal.Invalid.Errorf("the outcome is %s; use one of %s", diag.Quote(string(s.Outcome)), Outcomes)
	}
	if f.Since, _, err = period(s.From); err != nil {
		return f, err
	}
	if _, f.Until, err = period(s.To); err != nil {
		return f, err
	}
	if s.To != "" && !f.Since.Before(f.Until) {
		return f, refusal.Invalid.Errorf("the dates run backwards, from %s to %s: swap them", s.From, s.To)
	}
	if s.Repository == "" {
		return f, nil
	}
	in, err := repo.Named(ctx, db, tenant, s.Repository)
	f.Repository = in.ID
	return f, err
}

// period returns the start and the end of a day or a moment, or zero times for no text.
func period(text string) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	if start, err = time.Parse(time.DateOnly, text); err == nil {
		return start, start.AddDate(0, 0, 1), nil
	}
	if start, err = time.Parse(time.RFC3339, text); err == nil {
		return start, start.Add(time.Microsecond), nil // which is as fine as PostgreSQL counts
	}
	return start, end, refusal.Invalid.Errorf("%s is not a date: give a day, such as 2026-01-31, or a moment, such as 2026-01-31T09:00:00Z", diag.Quote(text))
}
