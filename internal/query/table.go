package query

import (
	"encoding/json"
	"strconv"

	"stategraph/internal/table"
)

// Names returns the columns' names, with a number after those that repeat.
func (r Result) Names() []string {
	names, taken := make([]string, len(r.Columns)), map[string]bool{}
	for i, c := range r.Columns {
		names[i] = c.Name
		for n := 2; taken[names[i]]; n++ {
			names[i] = c.Name + "_" + strconv.Itoa(n)
		}
		taken[names[i]] = true
	}
	return names
}

// Table returns the result as text. A string loses its quotes, and null leaves its cell empty.
func (r Result) Table() table.Table {
	t := table.Table{Header: r.Names(), Rows: make([][]string, len(r.Rows))}
	for n, row := range r.Rows {
		t.Rows[n] = make([]string, len(row))
		for i, value := range row {
			if json.Unmarshal(value, &t.Rows[n][i]) != nil {
				t.Rows[n][i] = string(value)
			}
		}
	}
	return t
}
