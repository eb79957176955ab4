package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stategraph/internal/api"
	"stategraph/internal/client"
	"stategraph/internal/query"
	"stategraph/internal/vcs"
)

const whoHoldsWhat = `SELECT i.address, i.attributes #>> '{input,value}' AS input, l.holder
FROM instances i JOIN locks l
  ON l.state_id = i.state_id AND i.resource_address = ANY (l.scope)
ORDER BY 1`

// finale shows locks on resources.
func (s *session) finale(ctx context.Context) []scene {
	return []scene{{
		title: "Now with locks on resources",
		narration: "That wait was needless: the two subnets have nothing to do with each other. The root `services` has " +
			"`engine: {name: stategraph}`, so a plan there covers only what its change can affect.",
		act:  s.opens(dataTeam, "Add a database", "services/database.tf"),
		pull: 3, says: []string{"Plan: 1 to add\n", "scope: 1 of"}, apply: vcs.StatusPending,
	}, {
		title:     "Another team changes the same root",
		narration: "Its resource and the database each wait for the other, so they can only be made at the same time.",
		act:       s.opens(appTeam, "Add a queue", "services/queue.tf"),
		pull:      4, says: []string{"Plan: 1 to add\n", "scope: 1 of"}, apply: vcs.StatusPending,
	}, {
		title:     "Both apply at once",
		narration: "One directory, one state, and two applies running together. Neither is merged, and neither undoes the other.",
		act:       func() error { return errors.Join(s.applies(dataTeam, 3)(), s.applies(appTeam, 4)()) },
		pull:      4, says: []string{"Apply succeeded"}, apply: vcs.StatusSuccess,
	}, {
		title:     "A third wants the same resource",
		narration: "This one would overwrite the database of #3. It is refused, and told what is in its way.",
		act:       s.opens(networkTeam, "Add a small database", "services/small_database.tf"),
		pull:      5, says: []string{"Plan refused", "`terraform_data.database` in `services` is locked by #3"}, apply: vcs.StatusFailure,
	}, {
		title:     "The result, in SQL",
		narration: "States and locks are rows in PostgreSQL.",
		act:       func() error { return s.query(ctx, whoHoldsWhat, "terraform_data.database", "terraform_data.queue") },
		pull:      3, apply: vcs.StatusSuccess,
	}}
}

// query shows the answer to some SQL, whose first column must be as wanted.
func (s *session) query(ctx context.Context, sql string, want ...string) error {
	result, err := client.Post[query.Result](ctx, s.api, client.Call{Path: []string{"query"}}, api.QueryRequest{SQL: sql})
	if err != nil {
		return err
	}

	var header, got []string
	for _, column := range result.Columns {
		header = append(header, column.Name)
	}
	rows := [][]string{header}
	for _, row := range result.Rows {
		var cells []string
		for _, value := range row {
			cells = append(cells, printable(strings.Trim(string(value), `"`)))
		}
		rows, got = append(rows, cells), append(got, cells[0])
	}
	s.action(visitor, "ran stategraph query")
	for line := range strings.SplitSeq(sql, "\n") {
		s.print("  " + s.style.paint(dim, line))
	}
	if s.list(rows); !slices.Equal(got, want) {
		return fmt.Errorf("the query gave %q, not %q", got, want)
	}
	return nil
}
