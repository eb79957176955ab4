package cli

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"stategraph/internal/client"
	"stategraph/internal/graph"
)

// recent is how many of a listing that only grows are shown by default.
const recent = 100

func newTxCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the transactions, the newest first"}
	state, limit := addStateFlags(list, onlyState), limitFlag(list, recent)
	status := list.Flags().String("status", "", "only those with this `status`, such as applying or failed")
	calling(list, listFormats, func(r remote, _ []string) error {
		ref, err := state.filter()
		if err != nil {
			return err
		}
		return txColumns.list(r, client.Call{Path: []string{"transactions"}, Query: map[string]string{"state": ref, "status": *status}}, *limit)
	})

	show := calling(&cobra.Command{Use: "show ID", Short: "Describe a transaction, and list what it changed", Args: arguments(1)}, listFormats, showTx)
	abort := calling(&cobra.Command{
		Use:   "abort ID",
		Short: "End a transaction whose engine is dead, and release its lock",
		Long: `End a transaction and release its lock. What it wrote stays, and its later writes are refused, so make sure
first that its engine has stopped.`,
		Args: arguments(1),
	}, objectFormats, func(r remote, args []string) error {
		t, err := client.Do[graph.Transaction](r.Context(), r.api, client.Call{Method: http.MethodPost, Path: []string{"transactions", args[0], "abort"}})
		if err != nil {
			return err
		}
		return report(r, t, "Aborted, and %s is unlocked. What the transaction wrote stays: %s.", txStates(t), tally(t.Counts))
	})
	return group("tx", "See and abort transactions", list, show, abort)
}

var txColumns = columns[graph.Transaction]{
	header: []string{"id", "created_at", "state", "kind", "status", "actor", "added", "changed", "removed"},
	cells: func(t graph.Transaction) []string {
		return []string{t.ID.String(), moment(&t.CreatedAt), txStates(t), string(t.Kind), string(t.Status), t.Actor,
			strconv.Itoa(t.Added), strconv.Itoa(t.Changed), strconv.Itoa(t.Removed)}
	},
}

func tally(c graph.Counts) string {
	return fmt.Sprintf("%d added, %d changed, %d removed", c.Added, c.Changed, c.Removed)
}

func txStates(t graph.Transaction) string {
	var names []string
	for _, st := range t.States {
		names = append(names, st.String())
	}
	return strings.Join(names, ", ")
}

var changeColumns = columns[graph.Change]{
	header: []string{"serial", "action", "address", "attributes"},
	cells: func(c graph.Change) []string {
		return []string{strconv.FormatInt(c.Serial, 10), c.Action, objectName(c.Address, c.Deposed), strings.Join(c.Attributes, ", ")}
	},
}

func objectName(address, deposed string) string {
	if deposed != "" {
		return address + " (deposed " + deposed + ")"
	}
	return address
}

func showTx(r remote, args []string) (err error) {
	var shown struct {
		graph.Transaction
		Changes []graph.Change `json:"changes"`
	}
	if shown.Transaction, err = client.Do[graph.Transaction](r.Context(), r.api, client.Call{Path: []string{"transactions", args[0]}}); err != nil {
		return err
	}
	if shown.Changes, _, err = client.List[graph.Change](r.Context(), r.api, client.Call{Path: []string{"transactions", args[0], "changes"}}, 0); err != nil {
		return err
	}
	t, lock := shown.Transaction, graph.LockInfo{}
	if t.Lock != nil {
		lock = *t.Lock
	}
	return describe(r, shown, fields(
		"Transaction", t.ID.String(), "State", txStates(t), "Kind", string(t.Kind), "Status", string(t.Status), "Note", t.Note, "By", t.Actor,
		"Key", optional(t.Key), "Run", optional(t.Run), "Engine's user", lock.Who, "Lock", lock.ID,
		"Began", moment(&t.CreatedAt), "Ended", moment(t.EndedAt), "Instances", tally(t.Counts),
	), changeColumns.of(shown.Changes))
}
