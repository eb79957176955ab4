package inbox

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/postgres"
)

const (
	// Kept is how many receipts a tenant has at most.
	Kept = 5000
	// maxUnwritten bounds the receipts that wait for [Journal.Flush]. More are dropped.
	maxUnwritten = 10_000
	// maxText bounds each text of a receipt, in characters. Some are an authentic sender's, and otherwise unchecked.
	maxText = 500
)

// Journal gathers what became of webhooks, for people to read. It writes apart from the webhooks' answers, which so
// wait for nothing, and a crash loses its last moments. The zero value is ready, and safe for concurrent use.
type Journal struct {
	mu         sync.Mutex
	receipts   []entry
	unverified map[sender]int
}

// sender is an installation, or a tenant alone.
type sender struct {
	tenant       uuid.UUID
	installation string
}

// entry is a receipt that is yet to be written.
type entry struct {
	Receipt
	tenant uuid.UUID
	// pullID is the row that an accepted delivery woke, and heldID the one in which a held delivery waits.
	pullID, heldID int64
}

// bounded makes a receipt's texts fit to store and to log.
func (r Receipt) bounded() Receipt {
	for _, text := range []*string{&r.DeliveryID, &r.Repository, &r.Actor, &r.Reason} {
		*text = fmt.Sprintf("%.*s", maxText, postgres.Text(*text))
	}
	return r
}

func (j *Journal) add(e entry) {
	e.At = time.Now()
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.receipts) < maxUnwritten {
		j.receipts = append(j.receipts, e)
	}
}

// Unverified counts a request whose signature was wrong. The installation must exist, or be empty.
func (j *Journal) Unverified(tenant uuid.UUID, installation string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.unverified == nil {
		j.unverified = map[sender]int{}
	}
	j.unverified[sender{tenant, installation}]++
}

func (j *Journal) take() (receipts []entry, unverified map[sender]int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	receipts, unverified, j.receipts, j.unverified = j.receipts, j.unverified, nil, nil
	return receipts, unverified
}

// Flush writes what has been gathered, and forgets the oldest receipts of the tenants concerned.
func (j *Journal) Flush(ctx context.Context, pool *pgxpool.Pool) error {
	receipts, unverified := j.take()
	if len(receipts)+len(unverified) == 0 {
		return nil
	}
	batch, tenants := &pgx.Batch{}, map[uuid.UUID]bool{}
	// Replicas take turns, since they would otherwise lock the same rows in different orders.
	batch.Queue(`LOCK unverified_deliveries IN EXCLUSIVE MODE`)
	for _, e := range receipts {
		tenants[e.tenant] = true
		batch.Queue(`
			INSERT INTO receipts (tenant_id, installation, delivery_id, kind, repository, pull_number, actor, outcome, reason, received_at, held_id, wakeup_id)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, nullif($11::bigint, 0), (SELECT max(id) FROM wakeups WHERE pull_id = $12))`,
			e.tenant, e.Installation, e.DeliveryID, e.Kind, e.Repository, e.Pull, e.Actor, e.Outcome, e.Reason, e.At, e.heldID, e.pullID)
	}
	for id := range tenants {
		batch.Queue(`DELETE FROM receipts WHERE tenant_id = $1 AND id <= (SELECT id FROM receipts WHERE tenant_id = $1 ORDER BY id DESC OFFSET $2 LIMIT 1)`, id, Kept)
	}
	for from, n := range unverified {
		batch.Queue(`
			INSERT INTO unverified_deliveries AS u (installation, tenant_id, requests, last_at) VALUES ($1, $2, $3, now())
			ON CONFLICT (installation) DO UPDATE SET last_at = now(), requests = $3 + CASE WHEN u.last_at > now() - $4::interval THEN u.requests ELSE 0 END`,
			from.installation, from.tenant, n, unverifiedLife)
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return tx.SendBatch(ctx, batch).Close() })
}
