// Package query runs a tenant's own SQL over the views in the schema stategraph_query.
//
// Two layers confine a query. The wall (session.go) is PostgreSQL's: a role that can read nothing but the views, in
// a read-only transaction on a connection that is then thrown away. Only a superuser could take the catalog and its
// functions from that role, so the screen (screen.go) refuses the queries that use them.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/keyring"
	"stategraph/internal/refusal"
)

const (
	// DefaultRows is how many rows a query returns unless it asks for another number.
	DefaultRows = 10_000
	// MaxRows is the most that it may ask for.
	MaxRows = 100_000
	// MaxSQL is the length of the longest query, in bytes.
	MaxSQL = 256 << 10
	// DefaultTimeout is how long a query may run.
	DefaultTimeout = 30 * time.Second

	viewSchema = "stategraph_query"
)

// Service runs queries. It is safe for concurrent use, and its limits on queries at once are its own, so a server
// should have one.
type Service struct {
	pool    *pgxpool.Pool
	keys    *keyring.Keyring
	timeout time.Duration
	slots   *slots
	// screen is a field so that tests can try the wall without it.
	screen func(context.Context, *session, statement) error
}

// New returns a service on the server's database. A timeout of zero means [DefaultTimeout].
func New(pool *pgxpool.Pool, keys *keyring.Keyring, timeout time.Duration) *Service {
	return &Service{pool: pool, keys: keys, timeout: cmp.Or(timeout, DefaultTimeout), slots: newSlots(), screen: screen}
}

// Run runs one query as a tenant, and returns at most limit rows; zero means [DefaultRows]. What the user or the
// operator must mend is a [refusal.Error]. The query ends when ctx does.
func (s *Service) Run(ctx context.Context, tenant uuid.UUID, sql string, limit int) (Result, error) {
	if limit < 0 || limit > MaxRows {
		return Result{}, refusal.Invalid.Errorf("the limit must be from 1 to %d rows, not %d", MaxRows, limit)
	}
	stmt, err := readStatement(sql)
	if err != nil {
		return Result{}, err
	}
	release, err := s.slots.take(ctx, tenant)
	if err != nil {
		return Result{}, err
	}
	defer release()

	result, err := s.run(ctx, tenant, stmt, cmp.Or(limit, DefaultRows))
	if err != nil && refusal.KindOf(err) == "" {
		err = fmt.Errorf("run a query of tenant %s: %w", tenant, err)
	}
	return result, err
}

func (s *Service) run(ctx context.Context, tenant uuid.UUID, stmt statement, limit int) (Result, error) {
	sess, err := s.open(ctx, tenant)
	if err != nil {
		return Result{}, err
	}
	defer sess.discard(ctx)

	ctx, cancel := context.WithTimeoutCause(ctx, s.timeout, refusal.TimedOut.Errorf(
		"the query was stopped at the time limit of %s; narrow it, for example to one state_name", s.timeout))
	defer cancel()
	result, err := s.answer(ctx, sess, stmt, limit)
	if err != nil && ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	} else if failed, ok := errors.AsType[*statementError](err); ok {
		return Result{}, s.explain(ctx, stmt, failed)
	}
	return result, err
}

func (s *Service) answer(ctx context.Context, sess *session, stmt statement, limit int) (Result, error) {
	columns, err := sess.describe(ctx, stmt)
	if err != nil {
		return Result{}, err
	}
	if err := s.screen(ctx, sess, stmt); err != nil {
		return Result{}, err
	}
	return sess.fetch(ctx, stmt, columns, limit)
}
