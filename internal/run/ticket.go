package run

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/placement"
	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
)

// Lane is where runs queue: a tenant, by name, and a pool.
type Lane struct{ Tenant, Pool string }

// Demand is a run that needs a worker of its own.
type Demand struct {
	Run        uuid.UUID
	Kind       protocol.Kind
	Tenant     string
	Repository uuid.UUID
	Place      placement.Place
	// Template says which setting its pod is made from. Whoever issues the ticket sets it.
	Template string
}

// Stage is how far the attempt of a ticket has come.
type Stage string

// The stages of a ticket.
const (
	// Unused is a ticket whose run is still queued for it.
	Unused Stage = "unused"
	InUse  Stage = "in use"
	// Stranded is the ticket of a lost apply.
	Stranded Stage = "stranded"
	// Returned is a ticket whose run went back to the queue, and Spent one whose run has ended or gone to a pool's worker.
	Returned Stage = "returned"
	Spent    Stage = "spent"
)

// Ticket lets the worker of one Job make one attempt at a run. Until it is redeemed the run stays queued, so it needs
// no lease while its pod starts.
type Ticket struct {
	Demand
	Job     string
	Attempt int
	Stage   Stage
	// Attempted is true once the run has got as far as this attempt.
	Attempted bool
	Age       time.Duration
	// Delay and Mishap are the run's.
	Delay, Mishap string
	// Token is known only to the server that issues it.
	Token string
}

// Demands lists, oldest first, the runs in some lanes that could start and have no ticket: up to a number for each
// repository in each lane.
func (q *Queue) Demands(ctx context.Context, lanes []Lane, each int) ([]Demand, error) {
	var tenants, pools []string
	for _, l := range lanes {
		tenants, pools = append(tenants, l.Tenant), append(pools, l.Pool)
	}
	rows, _ := q.Pool.Query(ctx, `
		SELECT id, kind, name, repository_id, pool, environment FROM (
			SELECT q.id, q.seq, q.kind, t.name, q.repository_id, q.pool, q.environment,
				row_number() OVER (PARTITION BY q.repository_id, q.pool ORDER BY q.seq) AS place
			FROM unnest($1::text[], $2::text[]) l (tenant, pool) JOIN tenants t ON t.name = l.tenant
			JOIN runs q ON (q.tenant_id, q.pool) = (t.id, l.pool) AND q.state = 'queued'
			WHERE NOT (`+awaitsBuild+`) AND NOT EXISTS (SELECT FROM tickets k WHERE (k.run_id, k.attempt) = (q.id, q.attempt + 1))
		) queued WHERE place <= $3 ORDER BY seq`, tenants, pools, each)
	demands, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (d Demand, err error) {
		err = row.Scan(&d.Run, &d.Kind, &d.Tenant, &d.Repository, &d.Place.Pool, &d.Place.Environment)
		return d, err
	})
	if err != nil {
		return nil, fmt.Errorf("list the queued runs: %w", err)
	}
	return demands, nil
}

// Issue makes tickets for the runs that choose picks, given those that are out. One server chooses at a time, so a cap
// holds across all.
func (q *Queue) Issue(ctx context.Context, choose func(out []Ticket) []Demand) (issued []Ticket, err error) {
	err = pgx.BeginFunc(ctx, q.Pool, func(tx pgx.Tx) error {
		// This mode lets others read, and redeem.
		if _, err := tx.Exec(ctx, `LOCK TABLE tickets IN SHARE ROW EXCLUSIVE MODE`); err != nil {
			return err
		}
		out, err := Tickets(ctx, tx)
		if err != nil {
			return err
		}
		for _, d := range choose(out) {
			t := Ticket{Demand: d, Job: jobName(d), Stage: Unused, Token: rand.Text()}
			err := tx.QueryRow(ctx, `
				INSERT INTO tickets (job, tenant_id, run_id, attempt, pool, template, token_hash)
				SELECT $1, tenant_id, id, attempt + 1, $3, $4, $5 FROM runs WHERE id = $2 AND state = 'queued'
				ON CONFLICT DO NOTHING RETURNING attempt`, t.Job, d.Run, d.Place.Pool, d.Template, hashToken(t.Token)).Scan(&t.Attempt)
			if err == nil {
				issued = append(issued, t)
			} else if !errors.Is(err, pgx.ErrNoRows) {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("issue tickets: %w", err)
	}
	return issued, nil
}

// jobName ends at random, since the Job of a ticket that was withdrawn may still be there.
func jobName(d Demand) string {
	return fmt.Sprintf("stategraph-%s-%.8s-%.5s", d.Kind, d.Run, strings.ToLower(rand.Text()))
}

// ticketStage is of the ticket k and its run r.
const ticketStage = `CASE
	WHEN r.state IN ('finished', 'aborted') THEN 'spent'
	WHEN r.attempt < k.attempt THEN 'unused'
	WHEN r.attempt > k.attempt OR r.state = 'queued' THEN 'returned'
	WHEN r.worker <> k.job THEN 'spent'
	WHEN r.state = 'lost' THEN 'stranded'
	ELSE 'in use' END`

// Tickets lists all that are out.
func Tickets(ctx context.Context, db postgres.Querier) ([]Ticket, error) {
	rows, _ := db.Query(ctx, `
		SELECT r.id, r.kind, t.name, r.repository_id, k.pool, r.environment, k.template, k.job, k.attempt, `+ticketStage+`,
			r.attempt >= k.attempt, clock_timestamp() - k.issued_at, r.delay, r.mishap
		FROM tickets k JOIN runs r ON r.id = k.run_id JOIN tenants t ON t.id = k.tenant_id ORDER BY r.seq, k.attempt`)
	tickets, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (t Ticket, err error) {
		err = row.Scan(&t.Run, &t.Kind, &t.Tenant, &t.Repository, &t.Place.Pool, &t.Place.Environment, &t.Template, &t.Job, &t.Attempt, &t.Stage,
			&t.Attempted, &t.Age, &t.Delay, &t.Mishap)
		return t, err
	})
	if err != nil {
		return nil, fmt.Errorf("list the tickets: %w", err)
	}
	return tickets, nil
}

// CheckTicket returns ErrOver unless a run has the ticket, so that nothing is read from a stranger.
func (q *Queue) CheckTicket(ctx context.Context, id uuid.UUID, ticket string) error {
	return orElse(q.Pool.QueryRow(ctx, `SELECT FROM tickets WHERE run_id = $1 AND token_hash = $2`, id, hashToken(ticket)).Scan(), ErrOver)
}

// Pod says in which pool, and from which template, the pod of a ticket was made. A pool's own worker has no template.
type Pod struct{ Pool, Template string }

// Redeem leases a ticket's run under a token that the worker made up. Kubernetes can start
// two pods for one Job: only the first gets the run, and only it can ask again.
func (q *Queue) Redeem(ctx context.Context, id uuid.UUID, ticket, token string) (a *protocol.Assignment, in Pod, err error) {
	var stage Stage
	err = pgx.BeginFunc(ctx, q.Pool, func(tx pgx.Tx) error {
		// The run is locked before its ticket is read, so that one which is being withdrawn is not seen.
		attempt, err := lockAttempt(ctx, tx, id)
		if err != nil {
			return err
		}
		var job, delay string
		err = tx.QueryRow(ctx, `
			SELECT k.job, k.pool, k.template, r.delay, `+ticketStage+` FROM tickets k JOIN runs r ON r.id = k.run_id WHERE r.id = $1 AND k.token_hash = $2`,
			id, hashToken(ticket)).Scan(&job, &in.Pool, &in.Template, &delay, &stage)
		if err != nil {
			return err
		}
		if stage != Unused {
			a, err = q.assignment(token, tx.QueryRow(ctx, `SELECT `+assignmentColumns+` FROM runs r WHERE id = $1 AND token_hash = $2`, id, hashToken(token)))
			return err
		}
		if a, err = q.assignment(token, tx.QueryRow(ctx, leaseRun+`WHERE id = $4 RETURNING `+assignmentColumns, job, hashToken(token), q.Lease, id)); err != nil || delay == "" {
			return err
		}
		return wakeOwner(ctx, tx, q.Jobs, attempt)
	})
	if err == nil && stage == Unused {
		q.tellOfClaim(ctx, a)
	}
	return a, in, orElse(err, ErrOver)
}
