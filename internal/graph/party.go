package graph

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/scope"
	"stategraph/lockmgr"
)

// party is a transaction that has changed or holds part of a state, or a pull request that holds some.
type party struct {
	scope.Party
	// applier is false for a transaction that applied no configuration: an import, a backend's write or a baseline.
	applier bool
	// orphaned is true if its run has ended or lost its worker.
	orphaned bool
	heardAt  *time.Time
}

func (p party) String() string {
	switch {
	case p.Transaction == uuid.Nil && p.Actor == "":
		return fmt.Sprintf("pull request #%d", p.Pull)
	case p.Transaction == uuid.Nil:
		return fmt.Sprintf("pull request #%d (%s)", p.Pull, p.Actor)
	case p.Pull != 0:
		return fmt.Sprintf("the transaction %s (%s, pull request #%d)", p.Transaction, p.Actor, p.Pull)
	case p.Drift:
		return fmt.Sprintf("the transaction %s (a drift reconcile)", p.Transaction)
	}
	return fmt.Sprintf("the transaction %s (%s)", p.Transaction, p.Actor)
}

// release says how the party's locks come to an end.
func (p party) release() string {
	if p.Transaction == uuid.Nil {
		return "Its locks end when it has been merged and applied, or with the comment `stategraph unlock`."
	}
	resolve := fmt.Sprintf("`stategraph tx show %s` says what it has done, and `stategraph tx abort %[1]s` releases its locks", p.Transaction)
	if p.orphaned {
		return "Its run has ended or lost its worker, so it keeps its locks until an operator is sure that its engine has stopped: " + resolve + "."
	}
	return fmt.Sprintf("It was last heard from at %s. If it is dead, %s.", p.heardAt.UTC().Format(time.RFC3339), resolve)
}

// resourceLocks are what a party holds of a state.
type resourceLocks struct {
	party
	slice lockmgr.Slice
	// otherEngine marks a pull request whose runs reach the state, if at all, through the http backend.
	otherEngine bool
}

// selectParties describes some of the transactions that have worked on a state.
func selectParties(ctx context.Context, tx pgx.Tx, st State, ids []uuid.UUID) (map[uuid.UUID]party, error) {
	parties := map[uuid.UUID]party{}
	if len(ids) == 0 {
		return parties, nil
	}
	rows, _ := tx.Query(ctx, `
		SELECT t.id, t.actor, coalesce(q.number, 0), coalesce(q.state, ''), coalesce(q.landed, ''), coalesce(part.locked, false), r.drift_id IS NOT NULL,
			coalesce(NOT p.baseline, false), coalesce(r.state <> 'running', false), p.heard_at
		FROM transactions t LEFT JOIN plans p ON p.transaction_id = t.id LEFT JOIN plan_parts part ON (part.transaction_id, part.state_id) = (t.id, $1)
			LEFT JOIN runs r ON r.id = t.run_id LEFT JOIN pull_requests q ON q.id = r.pull_id
		WHERE t.id = ANY($2)`, st.ID, ids)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (p party, err error) {
		err = row.Scan(&p.Transaction, &p.Actor, &p.Pull, &p.PullState, &p.Landed, &p.Locked, &p.Drift, &p.applier, &p.orphaned, &p.heardAt)
		return p, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the transactions of %s: %w", st, err)
	}
	for _, p := range found {
		parties[p.Transaction] = p
	}
	return parties, nil
}

// selectLocks returns the resource locks on a state: first those of transactions, then those of pull requests.
func selectLocks(ctx context.Context, tx pgx.Tx, st State) ([]resourceLocks, error) {
	var applying []uuid.UUID
	rows, _ := tx.Query(ctx, `
		SELECT t.id, p.slice FROM transactions t JOIN plan_parts p ON p.transaction_id = t.id
		WHERE t.tenant_id = $1 AND t.status = 'applying' AND p.state_id = $2 ORDER BY t.seq`, st.tenant, st.ID)
	locks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (l resourceLocks, err error) {
		err = row.Scan(&l.Transaction, &l.slice)
		applying = append(applying, l.Transaction)
		return l, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the locks on %s: %w", st, err)
	}
	parties, err := selectParties(ctx, tx, st, applying)
	if err != nil {
		return nil, err
	}
	for n := range locks {
		locks[n].party = parties[locks[n].Transaction]
	}
	if !st.bound() {
		return locks, nil
	}
	rows, _ = tx.Query(ctx, `
		SELECT l.holder, coalesce(q.author, ''), coalesce(q.state, ''), coalesce(q.landed, ''), coalesce(l.slice, '{"whole": true}'),
			l.slice IS NULL AND coalesce((
				SELECT t.spec->'engine'->>'name' IS DISTINCT FROM 'stategraph' FROM runs r JOIN tasks t ON t.run_id = r.id
				WHERE r.pull_id = q.id AND (t.dir, t.workspace) = (l.dir, l.workspace) ORDER BY r.seq DESC LIMIT 1), false)
		FROM locks l LEFT JOIN pull_requests q ON (q.repository_id, q.number) = (l.repository_id, l.holder)
		WHERE (l.repository_id, l.dir, l.workspace) = ($1, $2, $3) ORDER BY l.id`, st.repository, st.Dir, st.Workspace)
	locks, err = pgx.AppendRows(locks, rows, func(row pgx.CollectableRow) (l resourceLocks, err error) {
		err = row.Scan(&l.Pull, &l.Actor, &l.PullState, &l.Landed, &l.slice, &l.otherEngine)
		l.slice, l.Locked = l.slice.Sorted(), true
		return l, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the pull requests' locks on %s: %w", st, err)
	}
	return locks, nil
}
