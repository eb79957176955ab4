package query

import (
	"context"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"stategraph/internal/refusal"
)

// login connects as a tenant's role, and first makes or mends the role if it must.
func (s *Service) login(ctx context.Context, tenant uuid.UUID) (*pgconn.PgConn, *pgconn.Config, error) {
	role, err := s.roleOf(ctx, tenant)
	if err != nil {
		return nil, nil, err
	}
	if err := s.grantViews(ctx); err != nil {
		return nil, nil, fmt.Errorf("grant the views: %w", err)
	}
	config := s.pool.Config().ConnConfig.Config.Copy()
	config.User, config.Password = role, s.keys.Password("password of the database role "+role)
	// The URL's settings are meant for the server's own user.
	config.RuntimeParams = map[string]string{"application_name": "stategraph query"}
	config.MaxProtocolMessageBodyLen = maxRowBytes

	conn, err := pgconn.ConnectConfig(ctx, config)
	if turnedAway(err) {
		if err := s.provision(ctx, config); err != nil {
			return nil, nil, err
		}
		conn, err = pgconn.ConnectConfig(ctx, config)
	}
	switch {
	case turnedAway(err):
		return nil, nil, refusal.Unavailable.Errorf("the database does not let this tenant's role %s log in (SQLSTATE %s); the server's operator must "+
			"let the roles stategraph_query_* log in with a password (scram-sha-256), in pg_hba.conf and in any pooler", role, codeOf(err))
	case codeOf(err) == tooManyConnections:
		return nil, nil, refusal.Busy.Errorf("the database has no connection to spare for a query; try again, or ask the server's operator to raise max_connections")
	}
	return conn, config, err
}

func turnedAway(err error) bool {
	code := codeOf(err)
	return code == invalidAuthorization || code == invalidPassword || code == insufficientPrivilege
}

func (s *Service) roleOf(ctx context.Context, tenant uuid.UUID) (role string, err error) {
	err = s.pool.QueryRow(ctx, `SELECT role FROM query_roles WHERE tenant_id = $1`, tenant).Scan(&role)
	if errors.Is(err, pgx.ErrNoRows) {
		err = s.pool.QueryRow(ctx, `
			INSERT INTO query_roles AS r (tenant_id) VALUES ($1) ON CONFLICT (tenant_id) DO UPDATE SET role = r.role RETURNING role`, tenant).Scan(&role)
	}
	if err != nil {
		return "", fmt.Errorf("name the tenant's role: %w", err)
	}
	return role, nil
}

// inTurn runs change while no other replica does: PostgreSQL fails one of two changes to the same role or grant.
// The lock holds up neither readers nor writers of the table.
func (s *Service) inTurn(ctx context.Context, change func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK query_roles IN SHARE UPDATE EXCLUSIVE MODE`); err != nil {
			return err
		}
		return change(tx)
	})
}

// grantViews opens the views to PUBLIC, so that a dump names no tenant's role; they are empty for any other role.
// It is not left to the migration, because a restore with --no-acl drops grants.
func (s *Service) grantViews(ctx context.Context) error {
	var granted bool
	err := s.pool.QueryRow(ctx, `
		SELECT bool_and(has_schema_privilege('public', relnamespace, 'USAGE') AND has_table_privilege('public', oid, 'SELECT'))
		FROM pg_class WHERE relnamespace = $1::text::regnamespace AND relkind = 'v'`, viewSchema).Scan(&granted)
	if err != nil || granted {
		return err
	}
	return s.inTurn(ctx, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `GRANT USAGE ON SCHEMA `+viewSchema+` TO PUBLIC; GRANT SELECT ON ALL TABLES IN SCHEMA `+viewSchema+` TO PUBLIC`)
		return err
	})
}

// provision makes config's user a role that can log in with config's password.
func (s *Service) provision(ctx context.Context, config *pgconn.Config) error {
	verifier, err := scramVerifier(config.Password)
	if err != nil {
		return err
	}
	role := pgx.Identifier{config.User}.Sanitize()
	err = s.inTurn(ctx, func(tx pgx.Tx) error {
		var (
			user, database                    string
			superuser, mayCreate, roleIsThere bool
		)
		err := tx.QueryRow(ctx, `
			SELECT quote_ident(rolname), quote_ident(current_database()), rolsuper, rolcreaterole, to_regrole($1) IS NOT NULL
			FROM pg_roles WHERE rolname = current_user`, role).Scan(&user, &database, &superuser, &mayCreate, &roleIsThere)
		if err != nil {
			return err
		}
		verb, remedy := "CREATE", "ALTER ROLE "+user+" CREATEROLE"
		if roleIsThere {
			verb = "ALTER"
			if mayCreate { // From PostgreSQL 16 that covers only the roles that the user made itself.
				remedy = "GRANT " + config.User + " TO " + user + " WITH ADMIN OPTION"
			}
		}
		_, err = tx.Exec(ctx, verb+` ROLE `+role+` LOGIN VALID UNTIL 'infinity' PASSWORD '`+verifier+`'`)
		if codeOf(err) == insufficientPrivilege {
			return needsGrant(remedy)
		} else if err != nil {
			return err
		}
		if superuser {
			// Only a superuser can keep a query from filling the disk, with temporary files or with its errors.
			_, err := tx.Exec(ctx, `ALTER ROLE `+role+` SET temp_file_limit = '1GB'; ALTER ROLE `+role+` SET log_min_messages = 'log'`)
			if err != nil {
				return err
			}
		}
		return grantConnect(ctx, tx, config.User, database, user)
	})
	if err != nil && refusal.KindOf(err) == "" {
		err = fmt.Errorf("set up the role %s: %w", role, err)
	}
	return err
}

// grantConnect is for a database that was closed to PUBLIC. A GRANT that the user may not make is a mere warning, so
// it asks first.
func grantConnect(ctx context.Context, tx pgx.Tx, role, database, user string) error {
	var granted, mayGrant bool
	err := tx.QueryRow(ctx, `
		SELECT has_database_privilege($1::name, current_database(), 'CONNECT'), has_database_privilege(current_database(), 'CONNECT WITH GRANT OPTION')`,
		role).Scan(&granted, &mayGrant)
	grant := "GRANT CONNECT ON DATABASE " + database + " TO "
	switch {
	case err != nil || granted:
		return err
	case !mayGrant:
		return needsGrant(grant + user + " WITH GRANT OPTION")
	}
	_, err = tx.Exec(ctx, grant+pgx.Identifier{role}.Sanitize())
	return err
}

func needsGrant(sql string) error {
	return refusal.Unavailable.Errorf("queries need a database role for each tenant, which the server's database user may not set up; "+
		"the database's administrator must run: %s;", sql)
}

// scramVerifier is what PostgreSQL stores for a password (RFC 5803). Sending that keeps the password out of its log.
func scramVerifier(password string) (string, error) {
	const rounds = 4096 // PostgreSQL's default. The password is 256 random bits, so more would add nothing.
	salt := []byte(rand.Text())
	salted, err := pbkdf2.Key(sha256.New, password, salt, rounds, sha256.Size)
	if err != nil {
		return "", err
	}
	key := func(name string) []byte {
		mac := hmac.New(sha256.New, salted)
		mac.Write([]byte(name))
		return mac.Sum(nil)
	}
	stored, encode := sha256.Sum256(key("Client Key")), base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", rounds, encode(salt), encode(stored[:]), encode(key("Server Key"))), nil
}
