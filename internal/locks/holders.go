package locks

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/config"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
)

// Kinds lists the values of [Lock.Kind].
var Kinds = []string{"dirspace", "resources", "state"}

// mostShown bounds a holder's locks, and those who wait for it.
const mostShown = 200

// Holder is a pull request or a transaction, with the locks that one unlock would release.
type Holder struct {
	// Transaction is zero for a pull request's own locks. A transaction has a Pull if it is of that one's run.
	Transaction uuid.UUID
	Repository  string
	Pull        int
	// PullID is the [pull.Ref.ID]. Unlike the name, it tells a repository from a later one with the same path.
	PullID int64
	Title  string
	State  vcs.PullState
	// Name is the pull request's author, or who began the transaction. Who is what an engine said of itself.
	Name, Who string
	Since     time.Time
	// Count may be more than Locks holds.
	Count int
	Locks []Held
	// Waiting are the pull requests that have been told that it is in their way.
	Waiting []int
	// Key tells it from all other holders.
	Key string
}

// Held is one of a holder's locks.
type Held struct {
	Kind      string    `json:"kind"`
	Dir       string    `json:"dir"`
	Workspace string    `json:"workspace"`
	Branch    string    `json:"branch"`
	StateID   uuid.UUID `json:"state_id"`
	State     string    `json:"state"`
	Whole     bool      `json:"whole"`
	// Blocks counts those that only the holder may use, of which Scope has the first ten.
	Blocks int      `json:"blocks"`
	Scope  []string `json:"scope"`
}

// Name is the state or the dirspace, as comments name it.
func (h Held) Name() string {
	name := cmp.Or(h.State, h.Dir)
	if h.Workspace != config.DefaultWorkspace {
		name += ":" + h.Workspace
	}
	return name
}

// Extent says how much of it is locked, unless that is the plain dirspace.
func (h Held) Extent() string {
	switch {
	case h.Blocks > len(h.Scope):
		return fmt.Sprintf("%s and %d more", strings.Join(h.Scope, ", "), h.Blocks-len(h.Scope))
	case h.Blocks > 0:
		return strings.Join(h.Scope, ", ")
	case h.Branch != "":
		return "against pull requests into " + h.Branch
	case h.Kind != "dirspace" && h.Whole:
		return "the whole state"
	case h.Kind != "dirspace":
		return "only what it reads"
	}
	return ""
}

// IsTransaction is false for a pull request.
func (h Holder) IsTransaction() bool { return h.Transaction != uuid.Nil }

// Unlisted counts the locks that Locks leaves out.
func (h Holder) Unlisted() int { return h.Count - len(h.Locks) }

// Lines describes the locks, one on each.
func (h Holder) Lines() []string {
	var lines []string
	for _, lock := range h.Locks {
		line := lock.Name()
		if extent := lock.Extent(); extent != "" {
			line += " (" + extent + ")"
		}
		lines = append(lines, line)
	}
	if h.Unlisted() > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", h.Unlisted()))
	}
	return lines
}

// Filter picks the holders that have a matching lock. A zero field leaves everything in.
type Filter struct {
	// Repository is [INSTALLATION:]PATH.
	Repository string
	Kind       string
	// Text is part of a directory, a workspace, a state's name, a block's address or the holder's name.
	Text string

	// Either of these picks one holder.
	of          pull.Ref
	transaction uuid.NullUUID
}

// holders reads pull requests' locks from their table, since lock_overviews knows a repository only by its path.
const holders = `
	WITH held AS (
		SELECT NULL::uuid AS transaction_id, l.repository_id, l.holder AS number, q.author AS name, '' AS who, l.taken_at,
			CASE WHEN l.slice IS NULL THEN 'dirspace' ELSE 'resources' END AS kind, l.dir, l.workspace, l.branch, NULL::uuid AS state_id, '' AS state, l.slice
		FROM locks l LEFT JOIN pull_requests q ON (q.repository_id, q.number) = (l.repository_id, l.holder) WHERE l.tenant_id = $1
		UNION ALL
		SELECT o.transaction_id, q.repository_id, q.number, o.holder, o.lock->>'Who', o.taken_at, o.kind, o.dir, o.workspace, '', o.state_id, o.state_name, o.slice
		FROM lock_overviews o JOIN transactions t ON t.id = o.transaction_id
			LEFT JOIN runs n ON n.id = t.run_id LEFT JOIN pull_requests q ON q.id = n.pull_id
		WHERE o.tenant_id = $1)
	SELECT h.transaction_id, coalesce(` + repo.Label + `, ''), coalesce(h.number, 0), coalesce(p.id, 0), coalesce(p.title, ''), coalesce(p.state, ''),
		coalesce(h.name, ''), coalesce(h.who, ''), h.since, h.count, to_jsonb(h.locks[:$7::integer]),
		ARRAY(
			SELECT number FROM lock_parties
			WHERE h.transaction_id IS NULL AND repository_id = h.repository_id AND waits IS NOT NULL
				AND waits @> jsonb_build_array(jsonb_build_object('holder', h.number))
			ORDER BY number LIMIT $7), h.key
	FROM (
		SELECT transaction_id, h.repository_id, number, h.name, who, min(taken_at) AS since, count(*), concat(transaction_id, h.repository_id, number) AS key,
			array_agg(jsonb_build_object('kind', kind, 'dir', h.dir, 'workspace', h.workspace, 'branch', branch, 'state_id', state_id, 'state', state,
				'whole', coalesce(slice ? 'whole', true), 'blocks', jsonb_array_length(slice->'scope'), 'scope', jsonb_path_query_array(slice, '$.scope[0 to 9]'))
				ORDER BY state, h.dir, h.workspace) AS locks
		FROM held h LEFT JOIN states s ON s.id = h.state_id LEFT JOIN repositories r ON r.id = coalesce(h.repository_id, s.repository_id)
		WHERE ($6 = 0 OR transaction_id IS NULL AND (h.repository_id, number) = ($5, $6)) AND ($11::uuid IS NULL OR transaction_id = $11)
		GROUP BY transaction_id, h.repository_id, number, h.name, who
		HAVING bool_or(lower($2) IN ('', lower(r.path), r.via || ':' || lower(r.path)) AND $3 IN ('', kind)
			AND strpos(lower(concat_ws(' ', h.dir, h.workspace, state, slice->>'scope', h.name)), lower($4)) > 0)
	) h LEFT JOIN repositories r ON r.id = h.repository_id LEFT JOIN pull_requests p ON (p.repository_id, p.number) = (h.repository_id, h.number)
	WHERE (h.since, h.key) > ($8, $9) ORDER BY h.since, h.key LIMIT $10`

// place is where a holder comes in a listing.
type place struct {
	Since time.Time
	Key   string
}

// Holders lists who holds a tenant's locks, the oldest first.
func Holders(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter, p page.Request) (page.Page[Holder], error) {
	start, err := page.Start(p, place{})
	if err != nil {
		return page.Page[Holder]{}, err
	}
	rows, _ := db.Query(ctx, holders,
		tenant, f.Repository, f.Kind, f.Text, f.of.Repo.ID, f.of.Number, mostShown, start.Since, start.Key, p.Fetch(), f.transaction)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (h Holder, err error) {
		err = row.Scan(&h.Transaction, &h.Repository, &h.Pull, &h.PullID, &h.Title, &h.State, &h.Name, &h.Who, &h.Since, &h.Count, &h.Locks, &h.Waiting, &h.Key)
		return h, err
	})
	if err != nil {
		return page.Page[Holder]{}, fmt.Errorf("list the holders of locks: %w", err)
	}
	return page.Cut(p, found, func(h Holder) place { return place{h.Since, h.Key} }), nil
}

// HeldBy returns a pull request as a holder. It is zero if that holds nothing.
func HeldBy(ctx context.Context, db postgres.Querier, of pull.Ref) (Holder, error) {
	return one(ctx, db, of.Repo.Tenant, Filter{of: of})
}

// HeldIn is [HeldBy] for one of a tenant's transactions.
func HeldIn(ctx context.Context, db postgres.Querier, tenant, transaction uuid.UUID) (Holder, error) {
	return one(ctx, db, tenant, Filter{transaction: uuid.NullUUID{UUID: transaction, Valid: true}})
}

func one(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter) (Holder, error) {
	found, err := Holders(ctx, db, tenant, f, page.Request{Size: 1})
	if err != nil || len(found.Items) == 0 {
		return Holder{}, err
	}
	return found.Items[0], nil
}

// Awaited lists the pull requests that one has been told are in its way, and that still hold something.
func Awaited(ctx context.Context, db postgres.Querier, by pull.Ref) ([]int, error) {
	rows, _ := db.Query(ctx, `
		SELECT w.holder FROM lock_parties p, jsonb_to_recordset(p.waits) AS w (holder integer)
		WHERE (p.repository_id, p.number) = ($1, $2) AND EXISTS (SELECT FROM locks WHERE repository_id = $1 AND holder = w.holder)
		ORDER BY 1 LIMIT $3`, by.Repo.ID, by.Number, mostShown)
	return pgx.CollectRows(rows, pgx.RowTo[int])
}

// Version stands for a pull request's locks and what they guard. It changes when a lock is taken, widened or released,
// and with each apply and the merge, which give the same locks more to guard. It is empty if there are none.
func Version(ctx context.Context, db postgres.Querier, of pull.Ref) (version string, err error) {
	err = db.QueryRow(ctx, `
		SELECT coalesce(left(encode(sha256(convert_to(string_agg(concat(id, slice), ' ' ORDER BY id) || concat(' ',
			(SELECT max(seq) FROM runs WHERE pull_id = $3 AND kind = 'apply'), (SELECT merge_locks FROM pull_requests WHERE id = $3)), 'UTF8')), 'hex'), 24), '')
		FROM locks WHERE repository_id = $1 AND holder = $2`, of.Repo.ID, of.Number, of.ID).Scan(&version)
	if err != nil {
		return "", fmt.Errorf("read the version of a pull request's locks: %w", err)
	}
	return version, nil
}
