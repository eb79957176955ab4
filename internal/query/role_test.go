package query

import (
	"crypto/rand"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/migrations"
)

// managed is a database as a cloud hands it out: its owner is no superuser, and all but the administrator need a password.
type managed struct {
	world
	admin           world
	owner, database string
}

func newManaged(t *testing.T, rights string) managed {
	t.Helper()
	address := must.Get(url.Parse(pgtest.EmptyURL(t)))
	m := managed{owner: "owner_" + strings.ToLower(rand.Text()), database: address.Path[1:]}
	m.admin.Service = New(pgtest.Connect(t, address.String()), nil, 0)
	m.admin.exec(t, `CREATE ROLE `+m.owner+` LOGIN PASSWORD 'owner' `+rights+`; ALTER DATABASE `+m.database+` OWNER TO `+m.owner)
	m.authenticate(t, "all scram-sha-256")

	params := address.Query()
	params.Set("user", m.owner)
	params.Set("password", "owner")
	params.Set("require_auth", "scram-sha-256") // which the tenants' connections inherit
	address.RawQuery = params.Encode()
	pool := pgtest.Connect(t, address.String())
	must.Do(migrations.Apply(t.Context(), pool, slog.New(slog.DiscardHandler)))
	m.world = worldOn(t, pool)
	return m
}

// authenticate puts a rule for this database ahead of the test server's own, and waits until it is in force.
func (m managed) authenticate(t *testing.T, rule string) {
	t.Helper()
	rules := "local all " + m.admin.pool.Config().ConnConfig.User + " trust\nlocal " + m.database + " " + rule + "\n"
	// The server writes the file, since it may know its directory only by a descriptor.
	file := m.admin.names(t, `SELECT lo_from_bytea(0, '`+rules+`'::bytea || pg_read_binary_file('pg_hba.conf'))::text`)[0]
	m.admin.exec(t, `SELECT lo_export(`+file+`, 'pg_hba.conf')`)
	// It reads the file as it passes the signal on to its sessions.
	before := m.admin.names(t, `SELECT clock_timestamp()::text`)[0]
	m.admin.exec(t, `SELECT pg_reload_conf()`)
	m.admin.await(t, `SELECT pg_conf_load_time() > '`+before+`'`)
}

const lineages = `SELECT DISTINCT lineage FROM states`

func TestManagedPostgreSQL(t *testing.T) {
	m := newManaged(t, "CREATEROLE")

	var firstUse errgroup.Group
	for range 3 {
		replica := New(m.pool, m.keys, 0)
		firstUse.Go(func() error { return verify.ErrOf(replica.Run(t.Context(), m.acme, lineages, 0)) })
		firstUse.Go(func() error { return verify.ErrOf(replica.Run(t.Context(), m.rival, lineages, 0)) })
	}
	must.Do(firstUse.Wait())
	role := must.Get(m.roleOf(t.Context(), m.acme))

	for _, damage := range []string{
		`DROP ROLE ` + role,
		`ALTER ROLE ` + role + ` PASSWORD 'another'`,
		`ALTER ROLE ` + role + ` NOLOGIN VALID UNTIL '2001-01-01'`,
		`REVOKE ALL ON SCHEMA stategraph_query FROM PUBLIC`,
		`REVOKE ALL ON stategraph_query.states FROM PUBLIC`,
		`REVOKE ALL ON DATABASE ` + m.database + ` FROM PUBLIC`,
		`REVOKE ALL ON SCHEMA public FROM PUBLIC; GRANT ALL ON SCHEMA public TO ` + m.owner,
	} {
		m.admin.exec(t, damage)
		if got := m.rows(t, lineages); got != `[["acme"]]` {
			t.Errorf("after %s: %s", damage, got)
		}
	}

	wall := m.unscreened()
	wall.refuses(t, `TABLE public.key_wraps`, refusal.Forbidden, "permission denied")
	wall.refuses(t, `SELECT set_config('role', '`+m.owner+`', true)`, refusal.Forbidden, "permission denied")
	wall.timeout = 200 * time.Millisecond
	wall.refuses(t, `SELECT pg_sleep(600)`, refusal.TimedOut, "time limit")
	m.admin.nothingRuns(t)

	m.admin.exec(t, `ALTER ROLE `+role+` CONNECTION LIMIT 0`)
	m.refuses(t, lineages, refusal.Busy, "no connection to spare")
	m.authenticate(t, role+" reject")
	m.refuses(t, lineages, refusal.Unavailable, "pg_hba.conf")
}

// follow runs a query, and as the administrator the SQL that its refusal asks for, which it returns.
func (m managed) follow(t *testing.T) string {
	t.Helper()
	_, err := m.Run(t.Context(), m.acme, lineages, 0)
	if refusal.KindOf(err) != refusal.Unavailable {
		t.Fatalf("got %v, want a refusal for the operator", err)
	}
	_, remedy, _ := strings.Cut(err.Error(), "must run: ")
	m.admin.exec(t, remedy)
	verify.Equal(t, m.rows(t, lineages), `[["acme"]]`)
	return remedy
}

func TestAMissingRightIsNamed(t *testing.T) {
	m := newManaged(t, "NOCREATEROLE")
	if len(must.Get(m.Schema(t.Context()))) == 0 {
		t.Error("the schema is empty")
	}
	verify.Equal(t, m.follow(t), "ALTER ROLE "+m.owner+" CREATEROLE;")

	// From PostgreSQL 16, CREATEROLE does not reach a role that someone else has made.
	role := must.Get(m.roleOf(t.Context(), m.acme))
	m.admin.exec(t, `DROP ROLE `+role+`; CREATE ROLE `+role)
	if m.admin.names(t, `SHOW server_version_num`)[0] >= "160000" {
		verify.Equal(t, m.follow(t), "GRANT "+role+" TO "+m.owner+" WITH ADMIN OPTION;")
	}
	verify.Equal(t, m.rows(t, lineages), `[["acme"]]`)

	m.admin.exec(t, `ALTER DATABASE `+m.database+` OWNER TO CURRENT_USER; REVOKE CONNECT ON DATABASE `+m.database+` FROM PUBLIC;
		GRANT CONNECT ON DATABASE `+m.database+` TO `+m.owner+`; GRANT USAGE ON SCHEMA public TO `+m.owner)
	verify.Equal(t, m.follow(t), "GRANT CONNECT ON DATABASE "+m.database+" TO "+m.owner+" WITH GRANT OPTION;")
}
