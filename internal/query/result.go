package query

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"stategraph/internal/refusal"
)

const (
	// maxRowBytes is checked against the length that a row announces, before any of it is read.
	maxRowBytes = 8 << 20
	// maxResultBytes counts valueOverhead, a slice's header, for each value: many small ones take memory too.
	maxResultBytes = 64 << 20
	valueOverhead  = 24
)

// Result is what a query returned. Its slices are never nil.
type Result struct {
	Columns []Column `json:"columns"`
	// Rows holds a JSON value for each column. Numbers keep every digit.
	Rows [][]json.RawMessage `json:"rows"`
	// Cut says which limit ended the result early, and what to do. It is empty for a whole result.
	Cut string `json:"cut,omitempty"`
}

// Column is a column of a result. Several may have one name.
type Column struct {
	Name string `json:"name"`
	// Type is PostgreSQL's name, such as "bigint" or "text[]".
	Type string `json:"type"`
}

// collector gathers rows within the limits.
type collector struct {
	Result
	limit, bytes int
}

func newCollector(columns []Column, limit int) *collector {
	return &collector{Result: Result{Columns: columns, Rows: [][]json.RawMessage{}}, limit: limit}
}

// full reports that the database may have more to send, and that it is not wanted.
func (c *collector) full() bool { return c.bytes > maxResultBytes }

// add copies a row of JSON texts, in which nil is NULL, or notes the limit that leaves it out.
func (c *collector) add(values [][]byte) error {
	if len(c.Rows) == c.limit {
		c.Cut = fmt.Sprintf("The result was cut at its row limit of %d: narrow the query, or raise the limit, up to %d.", c.limit, MaxRows)
		if c.limit == MaxRows {
			c.Cut = fmt.Sprintf("The result was cut at the highest row limit, %d: narrow the query, or page it with ORDER BY and OFFSET.", MaxRows)
		}
		return nil
	}
	row := make([]json.RawMessage, len(values))
	for i, value := range values {
		switch {
		case value == nil:
			row[i] = json.RawMessage("null")
		case !json.Valid(value): // PostgreSQL nests deeper than Go would pass on.
			return refusal.TooLarge.Errorf("the value in row %d, column %d is nested too deeply to return as JSON; cast it to text", len(c.Rows)+1, i+1)
		case strings.HasPrefix(c.Columns[i].Type, "timestamp with time zone"):
			row[i] = timestampEnd.ReplaceAll(value, []byte(`${1}Z"`))
		default:
			row[i] = bytes.Clone(value)
		}
		c.bytes += len(row[i]) + valueOverhead
	}
	if c.full() {
		c.Cut = fmt.Sprintf("The result was cut at its size limit of %d MiB, after %d rows: select fewer rows, or smaller values.", maxResultBytes>>20, len(c.Rows))
	} else {
		c.Rows = append(c.Rows, row)
	}
	return nil
}

// timestampEnd matches where PostgreSQL writes UTC as an offset. A time without a zone is left so: it may be any zone's.
var timestampEnd = regexp.MustCompile(`(T[\d:.]+)\+00:00"`)
