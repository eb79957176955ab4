package installation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/refusal"
)

// unstored is the refusal for credentials that could not be tried, or failed.
func unstored(why error) error { return refusal.Invalid.Errorf("nothing was stored: %v", why) }

func nameTaken(name string) error {
	// Rules and clouds' trust policies may still grant things to the name.
	return refusal.Conflict.Errorf("the name %s is taken, or once stood for another tenant, forge or owner: update that installation, or choose another name", name)
}

// open checks an installation that is to be stored, without asking the forge.
func (in Installation) open() (client Client, err error) {
	if err = in.check(); err == nil {
		client, err = in.Connect()
	}
	if err != nil {
		return nil, refusal.Invalid.Errorf("%v", err)
	}
	return client, nil
}

// verifier tries an installation's credentials, and returns it with its owner as the forge knows that.
type verifier func(context.Context, Installation) (Installation, error)

func verify(ctx context.Context, in Installation) (Installation, error) {
	client, err := in.open()
	if err != nil {
		return in, err
	}
	owner, err := client.Owner(ctx, in.Owner)
	if err != nil {
		return in, unstored(err)
	}
	in.Owner, in.OwnerPath, in.Failure, in.FailedAt = owner.ID, owner.Path, "", time.Time{}
	return in, nil
}

// change runs a transaction during which nobody else changes an installation.
func (s Service) change(ctx context.Context, do func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK installations IN SHARE ROW EXCLUSIVE MODE`); err != nil {
			return err
		}
		return do(tx)
	})
}

// renewed ends the SET of a change that may have mended the credentials.
const renewed = `removed = false, failure = '', failed_at = NULL, version = i.version + 1`

func (s Service) insert(ctx context.Context, tx pgx.Tx, in Installation) error {
	return s.write(ctx, tx, in, audit.InstallationAdded, `
		INSERT INTO installations AS i (tenant_id, name, forge, api_url, site, owner, central_config, sealed, owner_path, install_url)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $10, $11)
		ON CONFLICT (name) DO UPDATE SET api_url = $4, central_config = $7, sealed = $8, owner_path = $10, install_url = $11, `+renewed+`
		WHERE i.removed AND i.version > $9 AND (i.tenant_id, i.site, i.owner) = ($1, $5, $6)`, nameTaken(in.Name))
}

func (s Service) rewrite(ctx context.Context, tx pgx.Tx, in Installation) error {
	return s.write(ctx, tx, in, audit.InstallationChanged, `
		UPDATE installations i SET api_url = $4, site = $5, central_config = $7, sealed = $8, owner_path = $10, install_url = $11, `+renewed+`
		WHERE (tenant_id, name, forge, owner, version) = ($1, $2, $3, $6, $9) AND NOT removed`,
		refusal.Conflict.Errorf("%s was changed meanwhile, or the forge now knows its owner by another name: try again", in.Name))
}

// write runs a statement that stores an installation, and returns unwritten if that touches no row.
func (s Service) write(ctx context.Context, tx pgx.Tx, in Installation, act audit.Act, statement string, unwritten error) error {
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
			return refusal.Conflict.Errorf("%s is connected already, as %s", in.OwnerPath, other.Name)
		}
	}
	plain, err := json.Marshal(in.Credentials)
	if err != nil {
		return err
	}
	tag, err := tx.Exec(ctx, statement, in.Tenant, in.Name, in.Forge, in.APIURL, in.Site(), in.Owner, in.CentralConfig,
		s.Keys.Seal(plain, in.sealedAs()), in.Version, in.OwnerPath, in.InstallURL)
	if err != nil {
		return fmt.Errorf("store the installation: %w", err)
	} else if tag.RowsAffected() == 0 {
		return unwritten
	}
	if err := follow(ctx, tx, in); err != nil {
		return err
	}
	return s.record(ctx, tx, in, act)
}

func (s Service) record(ctx context.Context, tx pgx.Tx, in Installation, act audit.Act) error {
	return audit.Change{
		Tenant: in.Tenant, Actor: cmp.Or(s.Actor, audit.ByCommand), Act: act, Subject: in.Name, Notes: []string{in.OwnerPath + " on " + in.host()},
	}.Append(ctx, tx)
}
