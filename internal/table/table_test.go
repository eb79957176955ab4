package table_test

import (
	"strings"
	"testing"

	"stategraph/internal/table"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestACellCannotForgeARowOrSteerATerminal(t *testing.T) {
	var out strings.Builder
	must.Do(table.Table{Header: []string{"a\nb", "c"}, Rows: [][]string{{"x\ty\r\n\x1b[2J\u202e\xff", ""}}}.WriteText(&out))
	verify.Equal(t, out.String(), "A B          C\nx y   [2J \uFFFD  -\n")
}

func TestACellCannotStartAFormula(t *testing.T) {
	var out strings.Builder
	must.Do(table.Table{Header: []string{"=h"}, Rows: [][]string{{"=1+1"}, {" @x"}, {"+1"}, {"-1+2"}, {"\tx"}, {"-1.5e3"}, {"a,\"b\"\n=c"}}}.WriteCSV(&out))
	verify.Equal(t, out.String(), "'=h\n'=1+1\n' @x\n'+1\n'-1+2\n\"'\tx\"\n-1.5e3\n\"a,\"\"b\"\"\n=c\"\n")
}

func TestNoReaderFindsAFormulaWithinACellOrLosesARow(t *testing.T) {
	var out strings.Builder
	must.Do(table.Table{Rows: [][]string{{"a;=1", "b\t=2"}, {"\u00a0=3", "\ufeff=4"}, {"", ""}, {""}}}.WriteCSV(&out))
	verify.Equal(t, out.String(), "\"a;=1\",\"b\t=2\"\n'\u00a0=3,'\ufeff=4\n,\n\"\"\n")
}
