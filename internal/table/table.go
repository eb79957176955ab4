// Package table prints rows of users' text, for a terminal or for a spreadsheet, so that it stays text in both.
package table

import (
	"cmp"
	"encoding/csv"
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
	formula = regexp.MustCompile(`^(\s*[=+\-@＝＋－＠]|[\t\r])`)
	number  = regexp.MustCompile(`^-\d+(\.\d+)?([eE][-+]?\d+)?$`)
)

// WriteCSV writes RFC 4180. A cell that a spreadsheet would run as a formula gets an apostrophe before it.
// Without a header it writes only the rows, so a long table can be written in parts.
func (t Table) WriteCSV(w io.Writer) error {
	out, rows := csv.NewWriter(w), t.Rows
	if t.Header != nil {
		rows = append([][]string{t.Header}, rows...)
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = cell; formula.MatchString(cell) && !number.MatchString(cell) {
				cells[i] = "'" + cell
			}
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
