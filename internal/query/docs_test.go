package query

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

var (
	viewRow    = regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (.+) \\| (.+) \\|$")
	sqlExample = regexp.MustCompile("(?s)```sql\n(.*?)```")
)

func manual() string { return string(must.Get(os.ReadFile("../../docs/sql.md"))) }

func TestTheManualListsTheSchema(t *testing.T) {
	documented, actual := map[string]string{}, map[string]string{}
	for _, row := range viewRow.FindAllStringSubmatch(manual(), -1) {
		documented[row[1]] = row[2] + ". " + strings.ReplaceAll(row[3], "`", "")
	}
	w := newWorld(t)
	for _, view := range must.Get(w.Schema(t.Context())) {
		var (
			names   []string
			columns []Column
		)
		for _, column := range view.Columns {
			names, columns = append(names, column.Name), append(columns, Column{column.Name, column.Type})
			if column.Description == "" {
				t.Errorf("%s.%s has no COMMENT", view.Name, column.Name)
			}
		}
		list := strings.Join(names, ", ")
		actual[view.Name] = view.Description + " " + list
		// No column's name may need quotes, or be one that the screen refuses.
		verify.Equal(t, must.Get(w.Run(t.Context(), w.acme, "SELECT "+list+" FROM "+view.Name, 0)).Columns, columns)
	}
	verify.Equal(t, documented, actual)
}

func TestTheManualsExamplesFindSomething(t *testing.T) {
	w := newWorld(t)
	examples := sqlExample.FindAllStringSubmatch(manual(), -1)
	if len(examples) == 0 {
		t.Fatal("found no examples")
	}
	for _, example := range examples {
		if w.rows(t, example[1]) == "[]" {
			t.Errorf("no rows: %s", example[1])
		}
	}
}
