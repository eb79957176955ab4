package query

import (
	"encoding/json"
	"strings"
	"testing"

	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestValuesAreNaturalJSON(t *testing.T) {
	w := newWorld(t)
	for expression, want := range map[string]string{
		`9223372036854775807, 1.10000000000000000000000001, 0.1::float8 + 0.2, 'NaN'::numeric`: `9223372036854775807,1.10000000000000000000000001,0.30000000000000004,"NaN"`,
		`NULL, true, 'é"', '12'::text, 'null'::jsonb`:                                          `null,true,"é\"","12",null`,
		`'{"n": 12345678901234567890}'::jsonb, '[1,  2]'::json`:                                `{"n":12345678901234567890},[1,2]`,
		`ARRAY[[1, 2], [3, NULL]], ARRAY['a,b'], '{}'::int[], ROW(1, 'x')`:                     `[[1,2],[3,null]],["a,b"],[],{"f1":1,"f2":"x"}`,
		`timestamptz '2024-01-02 03:04:05.5+02', timestamp '2024-01-02 03:04'`:                 `"2024-01-02T01:04:05.5Z","2024-01-02T03:04:00"`,
		`ARRAY[timestamptz '2024-01-02'], timestamptz 'infinity', date '2024-01-02'`:           `["2024-01-02T00:00:00Z"],"infinity","2024-01-02"`,
	} {
		verify.Equal(t, w.rows(t, "SELECT "+expression), "[["+want+"]]")
	}
}

func TestColumns(t *testing.T) {
	w := newWorld(t)
	for sql, want := range map[string]string{
		`SELECT 1 AS a, ARRAY['x'] AS a`:          `{"columns":[{"name":"a","type":"integer"},{"name":"a","type":"text[]"}],"rows":[[1,["x"]]]}`,
		`SELECT name FROM states WHERE name = ''`: `{"columns":[{"name":"name","type":"text"}],"rows":[]}`,
		`SELECT FROM states`:                      `{"columns":[],"rows":[[],[]]}`,
	} {
		verify.Equal(t, string(must.Get(json.Marshal(must.Get(w.Run(t.Context(), w.acme, sql, 0))))), want)
	}
}

func TestOrdinaryQueries(t *testing.T) {
	w := newWorld(t)
	w.exec(t, `CREATE SCHEMA workspace`)
	for sql, want := range map[string]string{
		"\ufeff-- names; all\r\nselect name\r\nFROM states ORDER BY 1 DESC;\r\n": `[["network"],["app"]]`,
		"/* a; /* b; */ c; */ (VALUES (1), (2)) ; ; -- the end; really":          `[[1],[2]]`,
		"WITH t AS (SELECT 1) TABLE t -- no newline":                             `[[1]]`,
		`SELECT ';', E'\';', 'a\', $$;$$, $x$ $$; $x$, 1 AS ";", 2 AS a$b$;`:     `[[";","';","a\\",";"," $$; ",1,2]]`,
		"SELECT E'a'\n'\\';', U&'\\0061'":                                        `[["a';","a"]]`,

		`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT sum(i) FROM n`:                             `[[6]]`,
		`SELECT attributes #>> '{tags,team}' FROM instances WHERE attributes @> '{"id": "acme-web"}' AND attributes ? 'tags'`:           `[["acme"]]`,
		`SELECT jsonb_agg(DISTINCT key) FROM instances, jsonb_each(attributes) WHERE jsonb_path_exists(value, '$.team')`:                `[[["tags"]]]`,
		`SELECT regexp_replace(type, '^aws_', ''), rank() OVER (ORDER BY type) FROM resources WHERE type ~* 'VPC|net' ORDER BY 2`:       `[["subnet",1],["vpc",2]]`,
		`SELECT count(*), pg_typeof(now()), max(random()) < 1, pg_size_pretty(sum(g)) FROM generate_series(1, 3) g`:                     `[[3,"timestamp with time zone",true,"6 bytes"]]`,
		`SELECT to_char(date_trunc('year', date '2024-05-06'), 'YYYY'), extract(day FROM age(now(), now())), format('%s', 1)`:           `[["2024",0,"1"]]`,
		`SELECT array_to_string(array_agg(name ORDER BY name), ','), pg_catalog.length('ab') FROM stategraph_query.states`:              `[["app,network",2]]`,
		`SELECT DISTINCT workspace, current_date <= current_timestamp, substring('abc' FROM 2), '10.0.0.1'::inet << '10/8' FROM states`: `[["default",true,"bc",true]]`,

		// Names that are only the query's own.
		`SELECT 'pg_sleep(1)', $$pg_class$$, 'public.tasks', 'U&"x"' /* set_config() */`:          `[["pg_sleep(1)","pg_class","public.tasks","U\u0026\"x\""]]`,
		`SELECT t.pg_advisory_lock, "nextval" FROM (VALUES (1, 2)) t (PG_ADVISORY_LOCK, nextval)`: `[[1,2]]`,
		`WITH pg_locks (setval) AS (SELECT 1) SELECT public.setval FROM pg_locks AS public`:       `[[1]]`,
	} {
		verify.Equal(t, w.rows(t, sql), want)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	w := newWorld(t)
	for sql, want := range map[string]string{
		"SELECT 'é',\r\n  'é', namee FROM states":  `line 2, column 8: column "namee" does not exist; Perhaps you meant to reference the column "states.name"`,
		"\ufeffSELECT * FROM resource":             `line 1, column 15: relation "resource" does not exist; did you mean "resources"?`,
		`SELECT * FROM key_wraps`:                  "does not exist; see `stategraph sql schema`",
		`SELECT sealed FROM instances`:             "does not exist; see `stategraph sql schema`",
		`SELEC 1`:                                  `line 1, column 1: syntax error at or near "SELEC"; did you mean "SELECT"?`,
		`'SELECT 1'`:                               `syntax error`,
		`SELECT 1 FROM;`:                           `line 1, column 14: syntax error at end of input`,
		`SELECT 1) AS a, (SELECT 2`:                `line 1, column 9: syntax error`,
		`SELECT 'a; b`:                             `line 1, column 8: unterminated quoted string`,
		`SELECT 1 /* a; b`:                         `unterminated /* comment`,
		`SELECT 1 / (serial - serial) FROM states`: `division by zero`,
		`SELECT repeat('x', 9999)::int`:            `xxx...`,
		`SELECT acldefault('x', 1)`:                `unrecognized`,
		`SELECT $1::int`:                           `parameters`,
		" -- nothing\n;":                           `empty`,
		"S\x00E\x00":                               `UTF-8`,
		"SELECT '\xff'":                            `UTF-8`,
	} {
		w.refuses(t, sql, refusal.Invalid, want)
	}
	w.refuses(t, "SELECT 1"+strings.Repeat(" ", MaxSQL), refusal.TooLarge, "256 KiB")
}
