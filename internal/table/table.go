// Package table prints rows of users' text, for a terminal or for a spreadsheet, so that it stays text in both.
package table

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"
)

// CSVType is the media type of what [Table.WriteCSV] writes.
const CSVType = "text/csv; charset=utf-8"

// Table is rows under a header.
type Table struct {
	Header []string
	Rows   [][]string
}

// WriteText writes aligned columns.
func (t Table) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells []string, spell func(string) string) {
		shown := make([]string, len(cells))
		for i, cell := range cells {
			shown[i] = cmp.Or(spell(Visible(cell)), "-")
		}
		fmt.Fprintln(out, strings.Join(shown, "\t"))
	}
	if t.Header != nil {
		line(t.Header, strings.ToUpper)
	}
	for _, row := range t.Rows {
		line(row, strings.Clone)
	}
	return out.Flush()
}

// Visible keeps a text from forging a row, reordering one or steering the terminal.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}

var (
	// A spreadsheet may trim any space or invisible character before it looks at a cell.
	formula = regexp.MustCompile(`^([\pZ\pC]*[=+\-@＝＋－＠]|[\t\r])`)
	number  = regexp.MustCompile(`^-\d+(\.\d+)?([eE][-+]?\d+)?$`)
)

// WriteCSV writes RFC 4180. A cell that a spreadsheet would run as a formula gets an apostrophe before it.
// Without a header it writes only the rows, so a long table can be written in parts.
func (t Table) WriteCSV(w io.Writer) error {
	out, rows := bufio.NewWriter(w), t.Rows
	if t.Header != nil {
		rows = append([][]string{t.Header}, rows...)
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = csvCell(cell)
		}
		// Readers skip a blank line, which would lose a row of one empty cell.
		if _, err := out.WriteString(cmp.Or(strings.Join(cells, ","), `""`) + "\n"); err != nil {
			return err
		}
	}
	return out.Flush()
}

// csvCell also quotes a semicolon or a tab, which encoding/csv cannot be made to do. A spreadsheet may split there
// too, and what follows would start a cell of its own.
func csvCell(text string) string {
	if formula.MatchString(text) && !number.MatchString(text) {
		text = "'" + text
	}
	if strings.ContainsAny(text, ",;\t\"\r\n") || text != strings.TrimSpace(text) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
