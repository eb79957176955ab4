package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

// PostgreSQL's error codes.
const (
	featureNotSupported   = "0A000"
	readOnlyTransaction   = "25006"
	invalidAuthorization  = "28000"
	invalidPassword       = "28P01"
	insufficientPrivilege = "42501"
	syntaxError           = "42601"
	undefinedColumn       = "42703"
	undefinedTable        = "42P01"
	outOfMemory           = "53200"
	tooManyConnections    = "53300"
	limitExceeded         = "53400"
	// notUpdatable is what a write to one of the views meets first.
	notUpdatable = "55000"
	// unclassified is for bugs, but is also what functions such as xpath raise for a bad argument.
	unclassified = "XX000"
	// tooComplexClass holds the limits that are built into PostgreSQL.
	tooComplexClass = "54"
)

// faultClasses are not a query's doing: the connection, conflicts, resources, the operator, the system and corruption.
var faultClasses = []string{"08", "40", "53", "57", "58", "XX"}

const (
	seeSchema = "see `stategraph sql schema`"
	// maxMessage is in characters. PostgreSQL's messages quote values whole.
	maxMessage = 500
)

func codeOf(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}

// statementError is a failure of the user's SQL, as opposed to the server's own.
type statementError struct {
	err error
	// shift is how many characters were sent ahead of the statement.
	shift int
}

func (e *statementError) Error() string { return e.err.Error() }

// explain turns a failure into a refusal, if the query is to blame.
func (s *Service) explain(ctx context.Context, stmt statement, failed *statementError) error {
	if big, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](failed.err); ok {
		return refusal.TooLarge.Errorf("a row has %d bytes, and the limit is %d MiB; select part of its values, as with attributes->'id' or left(value, 1000)",
			big.ActualBodyLen, maxRowBytes>>20)
	}
	e, ok := errors.AsType[*pgconn.PgError](failed.err)
	if !ok {
		return failed.err
	}
	kind, hint := refusal.Invalid, e.Hint
	switch {
	case e.Code == insufficientPrivilege:
		kind, hint = refusal.Forbidden, "a query can only read the views, and lock no rows: "+seeSchema
	case e.Code == readOnlyTransaction || e.Code == notUpdatable:
		kind, hint = refusal.Forbidden, onlyReads
	case e.Code == outOfMemory || e.Code == limitExceeded || strings.HasPrefix(e.Code, tooComplexClass):
		kind, hint = refusal.TooLarge, "make the query smaller or simpler"
	case e.Code != unclassified && slices.ContainsFunc(faultClasses, func(class string) bool { return strings.HasPrefix(e.Code, class) }):
		// The message may quote a tenant's data, which is not for the server's log.
		return fmt.Errorf("the database failed with SQLSTATE %s in %s; its own log says more", e.Code, e.Routine)
	case e.Code == undefinedTable:
		hint = cmp.Or(hint, s.nearestView(ctx, e.Message), seeSchema)
	case e.Code == undefinedColumn:
		hint = cmp.Or(hint, seeSchema)
	}

	message := shorten(e.Message)
	for _, more := range []string{e.Detail, hint} {
		if more != "" {
			message += "; " + shorten(strings.TrimSuffix(more, "."))
		}
	}
	if position := int(e.Position) - failed.shift; position > 0 {
		return stmt.place(offsetOf(string(stmt), position)).refuse(kind, "%s", message)
	}
	return kind.Errorf("%s", message)
}

func shorten(text string) string {
	if short := fmt.Sprintf("%.*s", maxMessage, text); short != text {
		return short + "..."
	}
	return text
}

var quotedName = regexp.MustCompile(`"([^"]+)"`)

// nearestView returns a hint for the table that a message names, or "".
func (s *Service) nearestView(ctx context.Context, message string) string {
	name := quotedName.FindStringSubmatch(message)
	views, err := s.Schema(ctx)
	if name == nil || err != nil {
		return ""
	}
	var names []string
	for _, view := range views {
		if view.Name != name[1] {
			names = append(names, view.Name)
		}
	}
	return diag.DidYouMean(name[1], names)
}
