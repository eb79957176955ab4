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

	"stategraph/internal/audit"
	"stategraph/internal/keyring"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

// ErrUnknown means that no installation has a name.
var ErrUnknown = errors.New("there is no such installation")

// Service changes the stored installations of all tenants, and so is for the operator alone: others use a [Desk].
// Every server picks a change up within a second.
type Service struct {
	Pool *pgxpool.Pool
	// Operator is the tenant of the installations in the server's settings.
	Operator uuid.UUID
	Keys     *keyring.Keyring
	// Actor is whom the audit record names for a change. Empty is a command on the server's machine.
	Actor string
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
		SELECT i.name, t.id, t.name, forge, api_url, owner, owner_path, install_url, central_config, version, failure, failed_at, sealed
		FROM installations i JOIN tenants t ON t.id = i.tenant_id WHERE NOT removed ORDER BY i.name`)
	list, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (Installation, error) {
		var (
			in       Installation
			failedAt *time.Time
			sealed   []byte
		)
		err := row.Scan(&in.Name, &in.Tenant, &in.TenantName, &in.Forge, &in.APIURL, &in.Owner, &in.OwnerPath, &in.InstallURL,
			&in.CentralConfig, &in.Version, &in.Failure, &failedAt, &sealed)
		if failedAt != nil {
			in.FailedAt = *failedAt
		}
		if err != nil || sealed == nil {
			return in, err
		}
		plain, err := s.Keys.Unseal(sealed, in.sealedAs())
		if errors.Is(err, keyring.ErrUnseal) {
			// One spoilt row must not stop the others, nor the command that mends it.
			in.Failure = "its credentials cannot be decrypted: remove it, and add it again"
			return in, nil
		} else if err != nil {
			return in, err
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

// Sealed lists the package's encrypted columns.
var Sealed = []keyring.Column{
	keyring.SealedIn("installations", "sealed", "tenant_id, name, owner, api_url", func(row struct {
		Tenant              uuid.UUID
		Name, Owner, APIURL string
	}) string {
		return Installation{Tenant: row.Tenant, Name: row.Name, Owner: row.Owner, APIURL: row.APIURL}.sealedAs()
	}),
}

// Add stores an installation for a tenant, once the forge has taken its credentials and found its owner.
func (s Service) Add(ctx context.Context, to tenant.Tenant, in Installation) (Installation, error) {
	in.Tenant, in.TenantName = to.ID, to.Name
	in, err := verify(ctx, in)
	if err != nil {
		return Installation{}, err
	}
	return in, s.change(ctx, func(tx pgx.Tx) error { return s.insert(ctx, tx, in) })
}

// Update applies edit to a stored installation. Its name, tenant, forge and owner stay.
func (s Service) Update(ctx context.Context, name string, edit func(*Installation)) (Installation, error) {
	return s.update(ctx, name, edit, verify)
}

func (s Service) update(ctx context.Context, name string, edit func(*Installation), verify verifier) (Installation, error) {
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
	} else if in.Site() != before.Site() || old.AppID != now.AppID {
		in.InstallURL = ""
	}
	if in, err = verify(ctx, in); err != nil {
		return Installation{}, err
	}
	return in, s.change(ctx, func(tx pgx.Tx) error { return s.rewrite(ctx, tx, in) })
}

// Remove forgets an installation's credentials. Its repositories' records, locks and states stay.
func (s Service) Remove(ctx context.Context, name string) error {
	in, err := s.stored(ctx, name)
	if err != nil {
		return err
	}
	return s.change(ctx, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			WITH dropped AS (DELETE FROM held_deliveries WHERE installation = $1)
			UPDATE installations SET removed = true, sealed = NULL, failure = '', failed_at = NULL, version = version + 1
			WHERE name = $1`, name)
		if err != nil {
			return err
		}
		return s.record(ctx, tx, in, audit.InstallationRemoved)
	})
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
		return Installation{}, refusal.Conflict.Errorf("%s comes from the server's own settings: change it there, and restart the server", name)
	default:
		return list[i], nil
	}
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
