package sqlpages

import (
	"encoding/json"
	"strings"
	"time"

	"stategraph/internal/console"
	"stategraph/internal/query"
)

// A page holds only so much of a result, so that a browser stays quick with any query.
const (
	maxRows  = 1000
	maxCells = 5000
	// maxText bounds the bytes of all cells. It is checked between rows, so a wide row gives each cell less.
	maxText = 1 << 20
	// maxValue is the most characters of a value, and maxLine the most that show before it is unfolded.
	maxValue = 10_000
	maxLine  = 80

	ellipsis = "…"
)

// result is the part of a query's result that a page shows.
type result struct {
	Columns []column
	Rows    [][]cell
	// Count is how many rows were read. More is true if a limit kept others from being read.
	Count        int
	More         bool
	Milliseconds int
}

type column struct {
	query.Column
	Numeric bool
}

// kind says how a cell is set apart from text that reads the same.
type kind string

const (
	null   kind = "null"
	empty  kind = "empty"
	text   kind = "text"
	number kind = "number"
	nested kind = "json"
)

type cell struct {
	Kind kind
	Line string
	// Whole is empty if Line says it all. Clipped is true if even Whole does not.
	Whole   string
	Clipped bool
}

func newResult(found query.Result, took time.Duration) *result {
	r := &result{Count: len(found.Rows), More: found.Cut != "", Milliseconds: int(took.Milliseconds())}
	for _, c := range found.Columns {
		r.Columns = append(r.Columns, column{Column: c})
	}
	width, size := max(1, len(r.Columns)), 0
	for _, values := range found.Rows[:min(len(found.Rows), maxRows, maxCells/width)] {
		if size > maxText {
			break
		}
		row := make([]cell, len(values))
		for i, value := range values {
			row[i] = newCell(value, r.Columns[i].Type, min(maxValue, maxText/width))
			r.Columns[i].Numeric = r.Columns[i].Numeric || row[i].Kind == number
			size += len(row[i].Line) + len(row[i].Whole)
		}
		r.Rows = append(r.Rows, row)
	}
	return r
}

// newCell shows up to room characters of a value of a PostgreSQL type.
func newCell(value json.RawMessage, typ string, room int) cell {
	c, plain := cell{Kind: text}, string(value)
	switch first := value[0]; {
	case first == 'n':
		return cell{Kind: null, Line: "NULL"}
	case first == '{' || first == '[' || typ == "json" || typ == "jsonb":
		c.Kind = nested
	case plain == `""`:
		return cell{Kind: empty, Line: "empty"}
	case first == '"':
		_ = json.Unmarshal(value, &plain) // The query service has checked it.
	case first != 't' && first != 'f':
		c.Kind = number
	}

	line, _, _ := strings.Cut(plain, "\n")
	if c.Line, _ = clip(line, maxLine); c.Line == plain {
		return c
	} else if c.Line == line {
		c.Line += ellipsis
	}
	if c.Kind == nested {
		plain = indent(plain, 4*room)
	}
	c.Whole, c.Clipped = clip(plain, room)
	return c
}

// clip cuts a text after some characters, and reports whether it did.
func clip(s string, most int) (string, bool) {
	if start, rest := console.Clip(s, most); rest != "" {
		return start + ellipsis, true
	}
	return s, false
}

// indent lays valid JSON out in lines, and stops once it has written more than limit bytes. [json.Indent] cannot stop,
// and what it writes grows with the square of the depth.
func indent(value string, limit int) string {
	var (
		out             strings.Builder
		depth           int
		quoted, escaped bool
		last            rune
	)
	for _, r := range value {
		if out.Len() > limit {
			break
		}
		if quoted {
			out.WriteRune(r)
			quoted, escaped = escaped || r != '"', !escaped && r == '\\'
			continue
		} else if r <= ' ' {
			continue
		}
		opened, closes := last == '{' || last == '[', r == '}' || r == ']'
		if opened {
			depth++
		}
		if closes {
			depth--
		}
		if opened != closes || last == ',' {
			out.WriteString("\n" + strings.Repeat("  ", depth))
		} else if last == ':' {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		quoted, last = r == '"', r
	}
	return out.String()
}
