package query

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"stategraph/internal/refusal"
)

// harmless names the functions that a query may call beside those that the catalog marks immutable. It lists what
// is allowed, so that the functions of a later PostgreSQL are refused until someone has looked at them.
var harmless = regexp.MustCompile(`^(` + strings.Join([]string{
	`jsonb?_\w+|to_jsonb?|(array|row)_to_json|array_(to_string|sample|shuffle)|generate_series|enum_(first|last|range)`,
	`concat(_ws)?|format|length|quote_(literal|nullable)|convert(_from|_to)?|to_(char|number)|numeric|money|xml(_is_well_formed)?`,
	`now|(clock|statement|transaction)_timestamp|timeofday|age|extract|overlaps|to_(date|timestamp)|make_timestamptz`,
	`date(_add|_subtract|_part|_trunc)?|time(stamp)?(tz)?|timezone`,
	`to_tsvector|(plain|phrase|websearch_)?to_tsquery|ts_headline`,
	`random(_normal)?|gen_random_uuid|uuidv[47]`,
	`version|current_(user|schema|database)|session_user`,
	`pg_(typeof|column_size|size_pretty|size_bytes|input_is_valid)`,
}, "|") + `)$`)

// nameKind is what an off-limits name stands for.
type nameKind string

const (
	functionName nameKind = "function"
	catalogName  nameKind = "catalog"
	schemaName   nameKind = "schema"
)

var (
	// word is at least as fine as PostgreSQL's identifiers, so every built-in name that a query spells is one.
	word = regexp.MustCompile(`[A-Za-z_]\w*`)
	// qualifies matches what can follow the name of a schema. Elsewhere it may be that of one of the views' columns.
	qualifies = regexp.MustCompile(`^"?[\s\v]*(\.|--|/\*)`)
)

// screen refuses a statement that uses the catalog, another schema, or a function that is not known to be harmless.
//
// A lexer that differed from PostgreSQL's in any way would be a hole, so PostgreSQL is the judge. Wherever the text
// has such a name, even in a string or a comment, it is changed to one that nothing has. If the statement still
// parses, the name was only the statement's own alias or text.
func screen(ctx context.Context, sess *session, stmt statement) error {
	text := string(stmt)
	spans := word.FindAllStringIndex(text, -1)
	names, err := offLimits(ctx, sess, text, spans)
	if err != nil {
		return fmt.Errorf("look up the query's names: %w", err)
	}

	// suspect is a change to the text. Its place in the probe is what PostgreSQL's error will point at, or near.
	type suspect struct {
		offset, probeEnd int
		name             string
	}
	var (
		suspects []suspect
		probe    strings.Builder
		copied   int
		prefix   = "z" + strings.ToLower(rand.Text()[:12])
	)
	for _, span := range spans {
		name, at, insert := strings.ToLower(text[span[0]:span[1]]), span[0], prefix
		if name == "u" && strings.HasPrefix(text[span[1]:], `&"`) {
			// Escapes could spell any name. A brace is an error anywhere but in a string or a comment.
			at, insert = span[1], "{"
		} else if names[name] == "" {
			continue
		}
		probe.WriteString(text[copied:at] + insert)
		copied = at
		suspects = append(suspects, suspect{span[0], probe.Len(), name})
	}
	if len(suspects) == 0 {
		return nil
	}
	probe.WriteString(text[copied:])

	_, err = sess.parse(ctx, probe.String())
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || sess.conn.IsClosed() {
		return err
	}
	failedAt := offsetOf(probe.String(), int(pgErr.Position))
	culprit := suspects[max(slices.IndexFunc(suspects, func(s suspect) bool { return s.probeEnd > failedAt }), 0)]
	place := stmt.place(culprit.offset)
	switch kind := names[culprit.name]; kind {
	case functionName:
		return place.refuse(refusal.Forbidden, "the function %s is not allowed; a query can call only functions that compute a value, and none that show or change the database itself",
			culprit.name)
	case catalogName, schemaName:
		return place.refuse(refusal.Forbidden, "the %s %s is not allowed; a query can only read the views: %s", kind, culprit.name, seeSchema)
	default:
		return place.refuse(refusal.Forbidden, `a name cannot be written as U&"..."; write its characters as they are`)
	}
}

// offLimits returns those words of text that name something which a query must not use. The search path holds only
// pg_catalog and the views, so all else takes the name of a schema to reach.
func offLimits(ctx context.Context, sess *session, text string, spans [][]int) (map[string]nameKind, error) {
	words, qualifiers := map[string]bool{}, map[string]bool{}
	for _, span := range spans {
		name := strings.ToLower(text[span[0]:span[1]])
		words[name] = true
		if qualifies.MatchString(text[span[1]:]) {
			qualifiers[name] = true
		}
	}
	rows, _ := sess.catalog.Query(ctx, `
		SELECT proname, 'function' FROM pg_proc
		WHERE proname = ANY ($1) AND pronamespace = 'pg_catalog'::regnamespace AND (provolatile <> 'i' OR proname ^@ 'pg_')
		UNION ALL
		SELECT relname, 'catalog' FROM pg_class WHERE relname = ANY ($1) AND relnamespace = 'pg_catalog'::regnamespace
		UNION ALL
		SELECT last_word, 'schema' FROM pg_namespace, lower(substring(nspname FROM '[A-Za-z_][A-Za-z0-9_]*$')) AS last_word
		WHERE last_word = ANY ($2::text[]) AND nspname NOT IN ('pg_catalog', $3)`,
		slices.Collect(maps.Keys(words)), slices.Collect(maps.Keys(qualifiers)), viewSchema)
	var (
		names = map[string]nameKind{}
		name  string
		kind  nameKind
	)
	_, err := pgx.ForEachRow(rows, []any{&name, &kind}, func() error {
		if kind != functionName || !harmless.MatchString(name) {
			names[name] = kind
		}
		return nil
	})
	return names, err
}
