package installation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/keyring"
	"stategraph/internal/postgres"
	"stategraph/internal/tenant"
)

// ErrUnknown means that no installation has a name.
var ErrUnknown = errors.New("there is no such installation")

// Service changes the stored installations of all tenants, and so is for the operator alone.
// Every server picks a change up within a second.
type Service struct {
	Pool *pgxpool.Pool
	// Operator is the tenant of the installations in the server's settings.
	Operator uuid.UUID
	Keys     *keyring.Keyring
}

// List returns the installations by name. Those from the server's settings come without credentials.
func (s Service) List(ctx context.Context) ([]Installation, error) { return s.list(ctx, s.Pool) }

// Of is like List, for one tenant.
func (s Service) Of(ctx context.Context, tenantID uuid.UUID) ([]Installation, error) {
	all, err := s.List(ctx)
	return slices.DeleteFunc(all, func(in Installation) bool { return in.Tenant != tenantID }), err
}

func (s Service) list(ctx context.Context, db postgres.Querier) ([]Installation, error) {
	rows, _ := db.Query(ctx, `
		SELECT i.name, t.id, t.name, forge, api_url, owner, central_config, version, failure, failed_at, sealed
		FROM installations i JOIN tenants t ON t.id = i.tenant_id WHERE NOT removed ORDER BY i.name`)
	list, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (Installation, error) {
		var (
			in       Installation
			failedAt *time.Time
			sealed   []byte
		)
		err := row.Scan(&in.Name, &in.Tenant, &in.TenantName, &in.Forge, &in.APIURL, &in.Owner, &in.CentralConfig, &in.Version, &in.Failure, &failedAt, &sealed)
		if failedAt != nil {
			in.FailedAt = *failedAt
		}
		if err != nil || sealed == nil {
			return in, err
		}
		plain, err := s.Keys.Unseal(sealed, in.sealedAs())
		if err != nil {
			// One spoilt row must not stop the others, nor the command that mends it.
			in.Failure = "its credentials cannot be decrypted: remove it, and add it again"
			return in, nil //nolint:nilerr // reported as its failure
		}
		return in, json.Unmarshal(plain, &in.Credentials)
	})
	if err != nil {
		return nil, fmt.Errorf("list the installations: %w", err)
	}
	return list, nil
}

// sealedAs ties credentials to their tenant and address, so that editing the row cannot hand them to another or send
// them elsewhere.
func (in Installation) sealedAs() string {
	return fmt.Sprintf("installation %q in %s of %q at %q", in.Name, in.Tenant, in.Owner, in.APIURL)
}

// Add stores an installation for a tenant, once the forge has taken its credentials and found its owner.
func (s Service) Add(ctx context.Context, to tenant.Tenant, in Installation) (Installation, error) {
	in.Tenant, in.TenantName = to.ID, to.Name
	return s.save(ctx, in, `
		INSERT INTO installations AS i (tenant_id, name, forge, api_url, site, owner, central_config, sealed)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (name) DO UPDATE SET api_url = $4, central_config = $7, sealed = $8, `+renewed+`
		WHERE i.removed AND i.version > $9 AND (i.tenant_id, i.site, i.owner) = ($1, $5, $6)`,
		// Rules and clouds' trust policies may still grant things to the name.
		fmt.Errorf("the name %s is taken, or once stood for another tenant, forge or owner: update that installation, or choose another name", in.Name))
}

// renewed ends the SET of a change that may have mended the credentials.
const renewed = `removed = false, failure = '', failed_at = NULL, version = i.version + 1`

// Update applies edit to a stored installation. Its name, tenant, forge and owner stay.
func (s Service) Update(ctx context.Context, name string, edit func(*Installation)) (Installation, error) {
	before, err := s.stored(ctx, name)
	if err != nil {
		return Installation{}, err
	}
	in := before
	edit(&in)
	in.Name, in.Forge, in.Owner, in.Version = before.Name, before.Forge, before.Owner, before.Version
	in.Tenant, in.TenantName = before.Tenant, before.TenantName
	if old, now := before.Credentials, in.Credentials; in.Site() != before.Site() && old.Token == now.Token && old.AppKey == now.AppKey {
		return Installation{}, errors.New("the stored credentials are not sent to another host: give new ones with the new address")
	}
	return s.save(ctx, in, `
		UPDATE installations i SET api_url = $4, site = $5, central_config = $7, sealed = $8, `+renewed+`
		WHERE (tenant_id, name, forge, owner, version) = ($1, $2, $3, $6, $9) AND NOT removed`,
		fmt.Errorf("%s was changed meanwhile, or the forge now knows its owner by another name: try again", name))
}

// Remove forgets an installation's credentials. Its repositories' records, locks and states stay.
func (s Service) Remove(ctx context.Context, name string) error {
	if _, err := s.stored(ctx, name); err != nil {
		return err
	}
	_, err := s.Pool.Exec(ctx, `
		WITH dropped AS (DELETE FROM held_deliveries WHERE installation = $1)
		UPDATE installations SET removed = true, sealed = NULL, failure = '', failed_at = NULL, version = version + 1
		WHERE name = $1`, name)
	return err
}

func (s Service) stored(ctx context.Context, name string) (Installation, error) {
	list, err := s.List(ctx)
	if err != nil {
		return Installation{}, err
	}
	switch i := slices.IndexFunc(list, func(in Installation) bool { return in.Name == name }); {
	case i < 0:
		return Installation{}, fmt.Errorf("%w: %q; `stategraph admin installations list` names them", ErrUnknown, name)
	case !list[i].Stored():
		return Installation{}, fmt.Errorf("%s comes from the server's own settings: change it there, and restart the server", name)
	default:
		return list[i], nil
	}
}

// save verifies an installation and runs a statement that writes it, returning unwritten if that touches no row.
func (s Service) save(ctx context.Context, in Installation, statement string, unwritten error) (Installation, error) {
	if err := in.check(); err != nil {
		return Installation{}, err
	}
	client, err := in.Connect()
	if err != nil {
		return Installation{}, err
	}
	owner, err := client.Owner(ctx, in.Owner)
	if err != nil {
		return Installation{}, fmt.Errorf("nothing was stored: %w", err)
	}
	in.Owner, in.Failure, in.FailedAt = owner.ID, "", time.Time{}
	plain, err := json.Marshal(in.Credentials)
	if err != nil {
		return Installation{}, err
	}

	return in, pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK installations IN SHARE ROW EXCLUSIVE MODE`); err != nil {
			return err
		}
		others, err := s.list(ctx, tx)
		if err != nil {
			return err
		}
		for _, other := range others {
			switch {
			case other.Name == in.Name:
			case other.Credentials.WebhookSecret == in.Credentials.WebhookSecret:
				return fmt.Errorf("%s has the same webhook secret, so each could speak for the other: give this one its own", other.Name)
			case other.Site() == in.Site() && other.Owner == in.Owner:
				return fmt.Errorf("%s is connected already, as %s", owner.Path, other.Name)
			}
		}
		tag, err := tx.Exec(ctx, statement, in.Tenant, in.Name, in.Forge, in.APIURL, in.Site(), in.Owner, in.CentralConfig,
			s.Keys.Seal(plain, in.sealedAs()), in.Version)
		if err != nil {
			return fmt.Errorf("store the installation: %w", err)
		} else if tag.RowsAffected() == 0 {
			return unwritten
		}
		return follow(ctx, tx, in)
	})
}

// declare records the installations of the server's settings, so that they are listed with the others.
func (s Service) declare(ctx context.Context, configured []Installation) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK installations IN SHARE ROW EXCLUSIVE MODE; UPDATE installations SET removed = true WHERE name = forge`); err != nil {
			return err
		}
		for _, in := range configured {
			_, err := tx.Exec(ctx, `
				INSERT INTO installations AS i (tenant_id, name, forge, api_url, site, central_config) VALUES ($1, $2, $2, $3, $4, $5)
				ON CONFLICT (name) DO UPDATE SET api_url = $3, site = $4, central_config = $5, `+renewed,
				s.Operator, in.Name, in.APIURL, in.Site(), in.CentralConfig)
			if err == nil {
				err = follow(ctx, tx, in)
			}
			if err != nil {
				return fmt.Errorf("record the installation %s: %w", in.Name, err)
			}
		}
		return nil
	})
}
