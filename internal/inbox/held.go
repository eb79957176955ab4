package inbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/installation"
	"stategraph/internal/postgres"
	"stategraph/internal/vcs"
	"stategraph/webhook"
)

const (
	// maxHeld bounds what one installation's secret can put in the database while nothing can be checked.
	maxHeld = 10_000
	// patience covers an outage over a long weekend. Refused credentials are waited for without end.
	patience = 4 * 24 * time.Hour
)

// hold keeps a delivery until the forge can be asked about it. Forges do not send one again.
func (in *Inbox) hold(ctx context.Context, from *installation.Connection, d webhook.Delivery) (id int64, err error) {
	err = in.Pool.QueryRow(ctx, `
		INSERT INTO held_deliveries (tenant_id, installation, delivery)
		SELECT $1, $2, $3 WHERE (SELECT count(*) FROM held_deliveries WHERE installation = $2) < $4 RETURNING id`,
		from.Tenant, from.Name, postgres.JSON(d), maxHeld).Scan(&id)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, fmt.Errorf("%d deliveries are waiting for the installation %s already", maxHeld, from.Name)
	}
	return id, err
}

// Release stores the held deliveries that can now be checked, oldest first. Replicas may store one twice, which is
// as harmless as a forge's own repeat.
func (in *Inbox) Release(ctx context.Context) error {
	rows, _ := in.Pool.Query(ctx, `SELECT DISTINCT installation FROM held_deliveries`)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	failures := []error{err}
	for _, from := range in.Installations.All() {
		if slices.Contains(names, from.Name) {
			failures = append(failures, in.release(ctx, from))
		}
	}
	return errors.Join(failures...)
}

func (in *Inbox) release(ctx context.Context, from *installation.Connection) error {
	// A repository that cannot be placed holds up its own later deliveries, and no other's.
	for stuck := []int64{}; ; {
		var (
			id  int64
			age time.Duration
			d   webhook.Delivery
		)
		err := in.Pool.QueryRow(ctx, `
			SELECT id, now() - held_at, delivery FROM held_deliveries WHERE installation = $1 AND (delivery->'Repo'->>'ID')::bigint <> ALL($2)
			ORDER BY id LIMIT 1`, from.Name, stuck).Scan(&id, &age, &d)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		t, err := in.store(ctx, from, d)
		switch {
		case errors.Is(err, errUnplaced) && (age < patience || vcs.Waits(err)):
			stuck = append(stuck, d.Repo.ID)
			continue
		case errors.Is(err, errUnplaced), errors.Is(err, webhook.ErrRefused), errors.Is(err, webhook.ErrIgnored):
			in.Log.Warn("a held webhook was turned away", "delivery", d.ID, "installation", from.Name, "repo", d.Repo.Path, "reason", from.Mask(err.Error()))
		case err != nil:
			return err
		}
		in.note(from, d, t, err)
		if _, err := in.Pool.Exec(ctx, `DELETE FROM held_deliveries WHERE id = $1`, id); err != nil {
			return err
		}
	}
}
