package sqlpages

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/query"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestCells(t *testing.T) {
	long := strings.Repeat("é", maxLine)
	for _, c := range []struct {
		value, typ string
		want       cell
	}{
		{`true`, "boolean", cell{Kind: text, Line: "true"}},
		{`12345678901234567890`, "numeric", cell{Kind: number, Line: "12345678901234567890"}},
		{`""`, "jsonb", cell{Kind: nested, Line: `""`}},
		{`"a\nb"`, "text", cell{Kind: text, Line: "a…", Whole: "a\nb"}},
		{`"` + long + `"`, "text", cell{Kind: text, Line: long}},
		{`"` + long + long + `"`, "text", cell{Kind: text, Line: long + "…", Whole: long + long[:40] + "…", Clipped: true}},
		{`["` + long + `"]`, "text[]", cell{Kind: nested, Line: `["` + long[4:] + "…", Whole: "[\n  \"" + long + "\"\n]"}},
	} {
		verify.Equal(t, newCell(json.RawMessage(c.value), c.typ, 100), c.want)
	}
}

func TestIndentAgreesWithTheStandardLibrary(t *testing.T) {
	for _, value := range []string{`1`, `[ ]`, `{"a": {}, "b": [[], [1, {"c": null}]], "d{,:": "\\", "e": "\" [é"}`} {
		var want bytes.Buffer
		must.Do(json.Indent(&want, []byte(value), "", "  "))
		verify.Equal(t, indent(value, 1000), want.String())
	}
}

func TestAPageHoldsABoundedPartOfAnyResult(t *testing.T) {
	deep := strings.Repeat("[", 9000) + strings.Repeat("]", 9000)
	for name, c := range map[string]struct {
		width int
		value string
	}{"narrow": {1, `1`}, "wide": {1600, `1`}, "long": {1, `"` + strings.Repeat("x", 50_000) + `"`}, "wide and deep": {1600, deep}, "no columns": {}} {
		row := slices.Repeat([]json.RawMessage{json.RawMessage(c.value)}, c.width)
		r := newResult(query.Result{Columns: make([]query.Column, c.width), Rows: slices.Repeat([][]json.RawMessage{row}, 5000)}, 0)
		size := 0
		for _, c := range slices.Concat(r.Rows...) {
			size += len(c.Line) + len(c.Whole)
		}
		if n := len(r.Rows); n == 0 || n > maxRows || n*c.width > maxCells || size > 2*maxText {
			t.Errorf("%s: %d rows with %d bytes", name, n, size)
		}
	}
}
