package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"stategraph/internal/api"
	"stategraph/internal/charset"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/query"
	"stategraph/internal/table"
)

func newQueryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "query SQL",
		Short:   "Run read-only SQL over the states, runs and locks",
		Long:    "Run one read-only PostgreSQL query, or standard input if SQL is -. `stategraph sql schema` lists the views.",
		Example: `  stategraph query "SELECT type, count(*) FROM resources GROUP BY 1 ORDER BY 2 DESC"`,
		Args:    arguments(1),
	}
	limit := cmd.Flags().Int("limit", query.DefaultRows, fmt.Sprintf("return at most this `many` rows; 0 for the most, which is %d", query.MaxRows))
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put -- before SQL that starts with a comment, or see `stategraph query --help`", err)
	})
	return calling(cmd, listFormats, func(r remote, args []string) error {
		sql := args[0]
		if sql == "-" {
			// Well past the server's limit, which it explains.
			data, err := io.ReadAll(io.LimitReader(r.InOrStdin(), 4*query.MaxSQL))
			if err != nil {
				return err
			}
			sql = charset.Decode(data)
		}
		result, err := client.Post[query.Result](r.Context(), r.api, client.Call{Path: []string{"query"}}, api.QueryRequest{SQL: sql, Limit: cmp.Or(*limit, query.MaxRows)})
		if err != nil {
			return err
		}
		if result.Cut != "" {
			defer r.notef("%s", result.Cut)
		}
		if r.format == "json" {
			return printJSON(r.OutOrStdout(), asObjects(result))
		}
		return r.print(result.Table())
	})
}

// asObjects writes the rows by hand, to keep the columns' order.
func asObjects(result query.Result) []json.RawMessage {
	var keys [][]byte
	for _, name := range result.Names() {
		key, _ := json.Marshal(name) // A string always encodes.
		keys = append(keys, append(key, ':'))
	}
	objects := make([]json.RawMessage, len(result.Rows))
	for n, row := range result.Rows {
		members := make([][]byte, len(row))
		for i, value := range row {
			members[i] = slices.Concat(keys[i], value)
		}
		objects[n] = fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
	}
	return objects
}

func newSQLCommand() *cobra.Command {
	schema := &cobra.Command{Use: "schema", Short: "List the views that `stategraph query` can read, and their columns"}
	return group("sql", "See what SQL can read", calling(schema, listFormats, func(r remote, _ []string) error {
		views, _, err := client.List[query.View](r.Context(), r.api, client.Call{Path: []string{"sql", "schema"}, Tenantless: true}, 0)
		if err != nil {
			return err
		} else if r.format == "json" {
			return printJSON(r.OutOrStdout(), views)
		}
		t := table.Table{Header: []string{"view", "column", "type", "description"}}
		for _, v := range views {
			if r.format == "table" {
				t.Rows = append(t.Rows, []string{v.Name, "", "", v.Description})
			}
			for _, c := range v.Columns {
				t.Rows = append(t.Rows, []string{v.Name, c.Name, c.Type, c.Description})
			}
		}
		return r.print(t)
	}))
}

var dependentColumns = columns[graph.Dependent]{
	header: []string{"state", "address", "distance"},
	none:   "The states record nothing that depends on it.",
	cells:  func(d graph.Dependent) []string { return []string{d.State, d.Address, strconv.Itoa(d.Distance)} },
}

func newBlastRadiusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "blast-radius ADDRESS",
		Short:   "List every instance that depends on a resource, an instance or a module, across states",
		Example: "  stategraph blast-radius aws_vpc.main --state network",
		Args:    arguments(1),
	}
	state := addStateFlags(cmd, oneState)
	return calling(cmd, listFormats, func(r remote, args []string) error {
		path, err := state.path("blast-radius")
		if err != nil {
			return err
		}
		return dependentColumns.list(r, client.Call{Path: path, Query: map[string]string{"address": args[0]}}, 0)
	})
}

var matchColumns = columns[graph.Match]{
	header: []string{"state", "address", "attribute", "excerpt"},
	none:   "No address holds that, and no value that is not masked.",
	cells: func(m graph.Match) []string {
		return []string{m.State, objectName(m.Address, m.Deposed), m.Attribute, m.Excerpt}
	},
}

func newSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search TEXT",
		Short:   "Find the instances whose address or attributes hold a text",
		Example: "  stategraph search sg-0a1b2c3d",
		Args:    arguments(1),
	}
	state, limit := addStateFlags(cmd, onlyState), limitFlag(cmd, 1000)
	return calling(cmd, listFormats, func(r remote, args []string) error {
		ref, err := state.filter()
		if err != nil {
			return err
		}
		return matchColumns.list(r, client.Call{Path: []string{"search"}, Query: map[string]string{"text": args[0], "state": ref}}, *limit)
	})
}
