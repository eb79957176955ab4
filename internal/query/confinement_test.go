package query

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func (w world) names(t *testing.T, sql string) []string {
	t.Helper()
	rows, _ := w.pool.Query(t.Context(), sql)
	names := must.Get(pgx.CollectRows(rows, pgx.RowTo[string]))
	if len(names) == 0 {
		t.Fatalf("found nothing: %s", sql)
	}
	return names
}

// A new view needs rows in testdata/seed.sql, and nothing here.
func TestEveryViewShowsOnlyItsTenant(t *testing.T) {
	w := newWorld(t)
	newcomer := must.Get(tenant.Create(t.Context(), w.pool, "newcomer")).ID
	for _, view := range w.names(t, `SELECT relname FROM pg_class WHERE relnamespace = 'stategraph_query'::regnamespace`) {
		t.Run(view, func(t *testing.T) {
			verify.Equal(t, w.names(t, `SELECT unnest(reloptions) FROM pg_class WHERE oid = 'stategraph_query.`+view+`'::regclass`), []string{"security_barrier=true"})
			verify.Equal(t, len(must.Get(w.Run(t.Context(), newcomer, "TABLE "+view, 0)).Rows), 0)
			verify.Equal(t, w.names(t, "SELECT count(*)::text FROM stategraph_query."+view), []string{"0"}) // as a role that is no tenant's

			owners := map[string]uuid.UUID{}
			for owner, other := range map[uuid.UUID]string{w.acme: "rival", w.rival: "acme"} {
				result := must.Get(w.Run(t.Context(), owner, "TABLE "+view, 0))
				if len(result.Rows) == 0 {
					t.Error("it is empty for its owner")
				}
				for _, row := range result.Rows {
					text := string(must.Get(json.Marshal(row)))
					if first, seen := owners[text]; seen && first != owner || strings.Contains(text, other) {
						t.Errorf("it shows a row of %s: %s", other, text)
					}
					if strings.Contains(text, "hidden") || strings.Contains(text, fmt.Sprintf("%x", "hidden")) {
						t.Errorf("it shows what is secret or gone: %s", text)
					}
					owners[text] = owner
				}
			}
		})
	}
}

func TestWhatTheViewsHold(t *testing.T) {
	w := newWorld(t)
	for sql, want := range map[string]string{
		`SELECT a.name, b.name, direct FROM dependencies JOIN resources a ON a.id = resource_id JOIN resources b ON b.id = dependent_id ORDER BY 1, 2`: `[["a","web",true],["main","a",true],["main","web",false]]`,
		`SELECT a.name, b.name, address FROM state_dependencies JOIN states a ON a.id = state_id JOIN states b ON b.id = dependent_state_id`:           `[["network","app","data.terraform_remote_state.net"]]`,

		`SELECT count(*) FROM state_dependencies`:                                     `[[1]]`,
		`SELECT kind, holder, pull_number, state_name, lock_id FROM locks ORDER BY 1`: `[["dirspace","acme-ann",7,null,null],["state","acme-bob",null,"app","acme-lock"]]`,
		`SELECT state_name, status, added FROM transactions ORDER BY 1`:               `[["app","open",0],["network","committed",3]]`,
		`SELECT repository, pull_number, dirspaces, failed_dirspaces FROM runs`:       `[["acme/infra",7,1,1]]`,
	} {
		verify.Equal(t, w.rows(t, sql), want)
	}
}

func TestTheWallKeepsEveryTable(t *testing.T) {
	w := newWorld(t).unscreened()
	for _, table := range w.names(t, `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v', 'm', 'S')`) {
		w.refuses(t, "TABLE public."+table, refusal.Forbidden, "permission denied")
	}
}

func TestTheWallAlone(t *testing.T) {
	w := newWorld(t).unscreened()
	must.Get(w.Run(t.Context(), w.rival, "SELECT", 0))
	rival, server := must.Get(w.roleOf(t.Context(), w.rival)), w.pool.Config().ConnConfig.User
	serverPID := w.names(t, `SELECT pg_backend_pid()::text`)[0]

	for _, sql := range []string{
		`SELECT set_config('role', '` + rival + `', false)`,
		`SELECT set_config('role', '` + server + `', false)`,
		`SELECT set_config('session_authorization', '` + rival + `', false)`,
		`SELECT set_config('temp_file_limit', '-1', false)`,
		`SELECT query_to_xml('TABLE public.key_wraps', true, true, '')`,
		`SELECT * FROM ts_stat('SELECT to_tsvector(name) FROM public.tenants')`,
		`SELECT nextval('public.ticks')`,
		`SELECT pg_read_file('pg_hba.conf')`,
		`SELECT pg_terminate_backend(` + serverPID + `)`,
		`SELECT pg_cancel_backend(` + serverPID + `)`,
		`TABLE pg_authid`,
		`SELECT * FROM pull_requests FOR UPDATE`,
		`SELECT * FROM public.tenants FOR KEY SHARE`,
		`SELECT 1 INTO TEMP t`,
		`SELECT 1 INTO public.t`,
		`WITH gone AS (DELETE FROM public.locks RETURNING 1) TABLE gone`,
		`WITH gone AS (DELETE FROM states RETURNING 1) TABLE gone`,
		`WITH t AS (SELECT 1) UPDATE public.tenants SET name = ''`,
	} {
		w.refuses(t, sql, refusal.Forbidden, "")
	}
	w.refuses(t, `SELECT set_config('transaction_read_only', 'off', true)`, refusal.Invalid, "must be set before any query")

	t.Run("what it lets through shows nothing", func(t *testing.T) {
		for sql, want := range map[string]string{
			`SELECT DISTINCT lineage FROM set_config('role', 'none', false), states`:                                              `[["acme"]]`,
			`SELECT count(*) FROM pg_stats WHERE schemaname = 'public'`:                                                           `[[0]]`,
			`SELECT DISTINCT query FROM pg_stat_activity WHERE usename <> session_user`:                                           `[["\u003cinsufficient privilege\u003e"]]`,
			`SELECT count(*) FROM instances WHERE 1 / (attributes->>'id' LIKE 'acme%')::int = 1`:                                  `[[4]]`,
			`SELECT count(*) FROM runs WHERE CASE WHEN requested_by = 'acme-ann' THEN 1 ELSE requested_by::int END = 1`:           `[[1]]`,
			`SELECT count(*) FROM resources WHERE CASE WHEN provider ~ 'acme' AND type <> 'hidden' THEN 1 ELSE type::int END = 1`: `[[4]]`,
		} {
			w.exec(t, `ANALYZE instances, runs, resources, states`)
			verify.Equal(t, w.rows(t, sql), want)
		}
	})

	t.Run("and leaves nothing", func(t *testing.T) {
		listener := must.Get(pgx.ConnectConfig(t.Context(), w.pool.Config().ConnConfig))
		defer listener.Close(t.Context())
		must.Get(listener.Exec(t.Context(), `LISTEN bell`))

		w.rows(t, `SELECT pg_advisory_lock(1), pg_notify('bell', 'query'), set_config('work_mem', '1GB', false)`)
		_, _ = w.Run(t.Context(), w.acme, `SELECT lo_create(0)`, 0) // allowed until PostgreSQL 16

		w.exec(t, `NOTIFY bell, 'server'`)
		verify.Equal(t, must.Get(listener.WaitForNotification(t.Context())).Payload, "server")
		w.await(t, `SELECT NOT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory')`)
		verify.Equal(t, w.rows(t, `SELECT current_setting('work_mem'), current_setting('temp_file_limit'), count(*) FROM pg_largeobject_metadata`), `[["32MB","1GB",0]]`)
	})
}

func TestOnlyOneQueryIsAStatement(t *testing.T) {
	w := newWorld(t).unscreened()
	for _, sql := range []string{
		`SELECT 1; SELECT 2`, `SELECT 1; COMMIT; DELETE FROM public.locks`, `SET ROLE stategraph`, `RESET ALL`, `COMMIT`,
		`DELETE FROM public.locks`, `CREATE TEMP TABLE t ()`, `ALTER ROLE CURRENT_USER PASSWORD 'x'`, `LOCK public.tenants`,
		`DO $$ BEGIN END $$`, `CALL p()`, `COPY (SELECT 1) TO STDOUT`, `LISTEN bell`, `NOTIFY bell`, `EXPLAIN ANALYZE TABLE states`, `SHOW ALL`,
	} {
		w.refuses(t, sql, refusal.Forbidden, "line 1, column")
		// PostgreSQL refuses it too, should readStatement ever be misled.
		if _, err := w.run(t.Context(), w.acme, statement(sql), 1); refusal.KindOf(err) == "" {
			t.Errorf("%s, unread: %v", sql, err)
		}
	}
}

func TestTheScreen(t *testing.T) {
	w := newWorld(t)
	w.exec(t, `CREATE SCHEMA "An extension"; GRANT USAGE ON SCHEMA "An extension" TO PUBLIC; CREATE FUNCTION "An extension".f() RETURNS int RETURN 1`)
	for sql, want := range map[string]string{
		"SELECT 'pg_class',\n  set_config('work_mem', '1TB', true), 'lo_put'": "line 2, column 3: the function set_config is not allowed",

		`SELECT current_setting('data_checksums')`:                         "function current_setting",
		`SELECT pg_try_advisory_xact_lock(g) FROM generate_series(1, 9) g`: "function pg_try_advisory_xact_lock",
		`SELECT pg_notify('bell', '')`:                                     "function pg_notify",
		`SELECT lo_from_bytea(0, '')`:                                      "function lo_from_bytea",
		`SELECT pg_logical_emit_message(false, 'a', 'b')`:                  "function pg_logical_emit_message",
		`SELECT pg_terminate_backend(0), pg_cancel_backend(0)`:             "function pg_terminate_backend",
		`SELECT query_to_xml('SELECT 1', true, true, '')`:                  "function query_to_xml",
		`SELECT table_to_xml(1259, true, true, '')`:                        "function table_to_xml",
		`SELECT schema_to_xml('pg_catalog', true, true, '')`:               "function schema_to_xml",
		`SELECT * FROM ts_stat('SELECT 1')`:                                "function ts_stat",
		`SELECT ts_rewrite('a'::tsquery, 'SELECT 1')`:                      "function ts_rewrite",
		`SELECT txid_current()`:                                            "function txid_current",
		`SELECT pg_relation_size(1259), pg_stat_get_live_tuples(1259)`:     "function pg_relation_size",
		`SELECT * FROM pg_stat_get_activity(NULL)`:                         "function pg_stat_get_activity",

		`TABLE pg_stats`:                            "catalog pg_stats",
		`TABLE pg_stat_activity`:                    "catalog pg_stat_activity",
		`SELECT (SELECT count(*) FROM pg_roles)`:    "catalog pg_roles",
		`SELECT reltuples FROM pg_catalog.pg_class`: "catalog pg_class",
		`SELECT FROM states, "pg_locks"`:            "catalog pg_locks",
		`TABLE information_schema.tables`:           "schema information_schema",
		`TABLE "public" /* */ . key_wraps`:          "schema public",
		`SELECT "An extension".f()`:                 "schema extension",

		// Other spellings.
		`SELECT PG_Advisory_Lock /* */ (1)`:                                            "function pg_advisory_lock",
		`SELECT pg_catalog."pg_advisory_lock"(1)`:                                      "function pg_advisory_lock",
		`SELECT (1::bigint).pg_advisory_lock`:                                          "function pg_advisory_lock",
		`SELECT g.pg_advisory_lock FROM generate_series(1::bigint, 2) g`:               "function pg_advisory_lock",
		`SELECT pg_advisory_lock(pg_advisory_lock) FROM (SELECT 1 pg_advisory_lock) t`: "function pg_advisory_lock",
		`SELECT U&"pg\005fadvisory_lock"(1)`:                                           `U&"..."`,
		`TABLE u&"pg!005fclass" UESCAPE '!'`:                                           `U&"..."`,
		`SELECT 'a\', pg_advisory_lock(1) --'`:                                         "function pg_advisory_lock",
		"SELECT 1 --\r, pg_advisory_lock(1)":                                           "function pg_advisory_lock",
		`SELECT $lo_put$ $LO_PUT$ ' $lo_put$, pg_advisory_lock(1) --'`:                 "function pg_advisory_lock",
		`WITH pg_class AS (TABLE pg_class) TABLE pg_class`:                             "catalog pg_class",
	} {
		w.refuses(t, sql, refusal.Forbidden, want)
	}
}

// Operators and casts call functions without naming them.
func TestNoVolatileFunctionHidesFromTheScreen(t *testing.T) {
	verify.Equal(t, newWorld(t).names(t, `
		SELECT count(*)::text FROM pg_proc WHERE provolatile = 'v' AND oid IN (SELECT oprcode FROM pg_operator UNION SELECT castfunc FROM pg_cast)`), []string{"0"})
}
