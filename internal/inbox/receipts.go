package inbox

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/webhook"
)

// Outcome is what became of an authentic webhook.
type Outcome string

// The outcomes.
const (
	// Handled was accepted, and has been acted on. Waiting was accepted, and its pull request is yet to be looked at.
	Handled Outcome = "handled"
	Waiting Outcome = "waiting"
	// Held waits for the forge to say whose its repository is. It then gets another receipt in place of this one.
	Held Outcome = "held"
	// Repeat had been accepted before.
	Repeat Outcome = "repeat"
	// Ignored called for nothing.
	Ignored Outcome = "ignored"
	// Unlisted is about a repository outside the allowlist.
	Unlisted Outcome = "unlisted"
	// Refused was unusable, or about a repository that is not the installation's.
	Refused Outcome = "refused"
	// Failed could not be stored.
	Failed Outcome = "failed"
)

// Outcomes lists them all.
var Outcomes = []Outcome{Handled, Waiting, Held, Repeat, Ignored, Unlisted, Refused, Failed}

// Receipt is one authentic webhook. One that was ignored or unusable may lack all that its payload would have said.
type Receipt struct {
	ID           int64
	At           time.Time
	Installation string
	DeliveryID   string
	Kind         webhook.Kind
	Repository   string
	Pull         int
	Actor        string
	Outcome      Outcome
	Reason       string
}

// Accepted reports whether the delivery has been stored, so that its pull request is known.
func (r Receipt) Accepted() bool {
	return r.Outcome == Handled || r.Outcome == Waiting || r.Outcome == Repeat
}

// Filter narrows a listing. An empty field matches all, and Repository any part of a path.
type Filter struct {
	Installation, Repository string
	Outcome                  Outcome
}

// Receipts lists a tenant's latest webhooks, the newest first.
func Receipts(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter, p page.Request) (page.Page[Receipt], error) {
	if f.Outcome != "" && !slices.Contains(Outcomes, f.Outcome) {
		return page.Page[Receipt]{}, refusal.Invalid.Errorf("%s is not an outcome: choose one from the list", diag.Quote(string(f.Outcome)))
	}
	before, err := page.Start(p, int64(math.MaxInt64))
	if err != nil {
		return page.Page[Receipt]{}, err
	}
	rows, _ := db.Query(ctx, `
		SELECT * FROM (
			SELECT id, received_at, installation, delivery_id, kind, repository, pull_number, actor,
				CASE WHEN EXISTS (SELECT FROM wakeups w WHERE w.id = r.wakeup_id) THEN $7 ELSE outcome END AS outcome, reason
			FROM receipts r WHERE tenant_id = $1 AND id < $2 AND (held_id IS NULL OR EXISTS (SELECT FROM held_deliveries h WHERE h.id = r.held_id))) listed
		WHERE $3 IN ('', installation) AND strpos(lower(repository), lower($4)) > 0 AND $5 IN ('', outcome) ORDER BY id DESC LIMIT $6`,
		tenant, before, f.Installation, f.Repository, f.Outcome, p.Fetch(), Waiting)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Receipt])
	if err != nil {
		return page.Page[Receipt]{}, fmt.Errorf("list the deliveries: %w", err)
	}
	return page.Cut(p, found, func(r Receipt) int64 { return r.ID }), nil
}

// unverifiedLife is how long a wrong signature is worth telling of.
const unverifiedLife = 24 * time.Hour

// Unverified is a run of requests that were turned away for their signature, with no quiet day among them.
type Unverified struct {
	// Installation is empty for those that named none, of which only the operator's tenant is told.
	Installation string
	Requests     int
	LastAt       time.Time
	// Mended is true if an authentic one has come since.
	Mended bool
}

// UnverifiedOf lists those that concern a tenant.
func UnverifiedOf(ctx context.Context, db postgres.Querier, tenant uuid.UUID) ([]Unverified, error) {
	rows, _ := db.Query(ctx, `
		SELECT installation, requests, last_at,
			EXISTS (SELECT FROM receipts r WHERE r.tenant_id = $1 AND u.installation IN ('', r.installation) AND r.received_at > u.last_at)
		FROM unverified_deliveries u WHERE tenant_id = $1 AND last_at > now() - $2::interval
			AND NOT EXISTS (SELECT FROM installations WHERE name = u.installation AND removed) ORDER BY installation`, tenant, unverifiedLife)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Unverified])
	if err != nil {
		return nil, fmt.Errorf("list the unverified deliveries: %w", err)
	}
	return found, nil
}
