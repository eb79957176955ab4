package query

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
)

const (
	// backstop is how long after the time limit the database ends a query itself, should this server have died.
	backstop = 2 * time.Second
	// stopTimeout bounds the ending of a query.
	stopTimeout = 5 * time.Second
)

// settings are sent as SQL, since poolers refuse most of them at login. Compiling would cost more than most queries
// take, as the planner has no statistics behind a barrier and expects too many rows.
const settings = `
	SET LOCAL search_path = ` + viewSchema + `;
	SET LOCAL client_encoding = 'UTF8';
	SET LOCAL standard_conforming_strings = on;
	SET LOCAL timezone = 'UTC';
	SET LOCAL datestyle = 'ISO';
	SET LOCAL extra_float_digits = 1;
	SET LOCAL jit = off;
	SET LOCAL max_parallel_workers_per_gather = 0;
	SET LOCAL work_mem = '32MB';`

// session is a connection as a tenant's role, in a read-only transaction that is never committed.
type session struct {
	// catalog is the server's own connection, which no query can have tampered with.
	catalog postgres.Querier
	conn    *pgconn.PgConn
	config  *pgconn.Config
	// pid is asked of the database, since a pooler gives out its own.
	pid []byte
	// running is true from when a query is sent until the database has said that it is over.
	running bool
}

func (s *Service) open(ctx context.Context, tenant uuid.UUID) (*session, error) {
	conn, config, err := s.login(ctx, tenant)
	if err != nil {
		return nil, err
	}
	results, err := conn.Exec(ctx, fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; %s
		SET LOCAL statement_timeout = %[2]d; SET LOCAL idle_in_transaction_session_timeout = %[2]d;
		SELECT pg_backend_pid()`, settings, (s.timeout+backstop).Milliseconds())).ReadAll()
	if err != nil {
		conn.Close(ctx)
		return nil, fmt.Errorf("begin a transaction: %w", err)
	}
	return &session{catalog: s.pool, conn: conn, config: config, pid: results[len(results)-1].Rows[0][0]}, nil
}

// discard ends the session, which rolls it back. The database would not notice a closed connection while it
// computes, so a query that still runs is cancelled, and then terminated.
func (s *session) discard(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	// Errors change nothing here: the other means remains, and after both the backstop.
	if s.running {
		_ = s.conn.CancelRequest(ctx)
		// Any role may end its own sessions, which the server's user may not on managed PostgreSQL.
		if other, err := pgconn.ConnectConfig(ctx, s.config); err == nil {
			_ = other.ExecParams(ctx, `SELECT pg_terminate_backend($1, $2)`,
				[][]byte{s.pid, strconv.AppendInt(nil, stopTimeout.Milliseconds(), 10)}, nil, nil, nil).Read()
			other.Close(ctx)
		}
	}
	s.conn.Close(ctx)
}

// parse has PostgreSQL resolve sql, which must be one statement, without running any of it.
func (s *session) parse(ctx context.Context, sql string) (*pgconn.StatementDescription, error) {
	s.running = true
	description, err := s.conn.Prepare(ctx, "", sql, nil)
	s.running = s.conn.IsClosed()
	return description, err
}

// describe returns a statement's columns. Its success also shows that the statement is whole, and so cannot reach
// out of the parentheses that fetch puts around it.
func (s *session) describe(ctx context.Context, stmt statement) ([]Column, error) {
	description, err := s.parse(ctx, string(stmt))
	if err != nil {
		return nil, &statementError{err: err}
	}
	if len(description.ParamOIDs) > 0 {
		return nil, refusal.Invalid.Errorf("a query cannot have parameters such as $1; write the values into it")
	}
	names, types := make([]string, len(description.Fields)), make([]uint32, len(description.Fields))
	for i, field := range description.Fields {
		names[i], types[i] = field.Name, field.DataTypeOID
	}
	rows, _ := s.catalog.Query(ctx, `
		SELECT name, format_type(type, NULL) FROM unnest($1::text[], $2::oid[]) WITH ORDINALITY AS c (name, type, n) ORDER BY n`, names, types)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Column])
}

// fetch runs a statement as a subquery. That has PostgreSQL write every type as JSON, and its grammar allows nothing
// there but a query that only reads.
func (s *session) fetch(ctx context.Context, stmt statement, columns []Column, limit int) (Result, error) {
	var values, aliases []string
	for i := range columns {
		aliases = append(aliases, "c"+strconv.Itoa(i))
		values = append(values, "to_json("+aliases[i]+")")
	}
	before, after := "SELECT "+strings.Join(values, ", ")+" FROM (", "\n) AS result"
	if len(aliases) > 0 {
		after += " (" + strings.Join(aliases, ", ") + ")"
	}
	if _, err := s.parse(ctx, before+string(stmt)+after+" LIMIT "+strconv.Itoa(limit+1)); err != nil {
		if code := codeOf(err); code == syntaxError || code == featureNotSupported {
			return Result{}, refusal.Forbidden.Errorf("the statement would change or create a table; %s", onlyReads)
		}
		return Result{}, &statementError{err: err, shift: len(before)}
	}

	s.running = true
	rows, result := s.conn.ExecPrepared(ctx, "", nil, nil, nil), newCollector(columns, limit)
	for rows.NextRow() {
		if err := result.add(rows.Values()); err != nil {
			return Result{}, err
		} else if result.full() {
			return result.Result, nil
		}
	}
	_, err := rows.Close()
	s.running = s.conn.IsClosed()
	if err != nil {
		return Result{}, &statementError{err: err, shift: len(before)}
	}
	return result.Result, nil
}
