package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"stategraph/internal/charset"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/scoped"
	"stategraph/internal/table"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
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
		Short: "End a transaction whose engine is dead, and release its locks",
		Long: `End a transaction and release its locks, or discard a saved plan. What it wrote stays. Make sure first that its
engine has stopped: later writes through the http backend are refused.

The next plan looks again at all that a scoped apply had locked. If its engine left a state file, which "tx show"
says where to find, use "tx deliver" instead.`,
		Args: arguments(1),
	}, objectFormats, func(r remote, args []string) error {
		t, err := abortTx(r.Context(), r.api, args[0])
		if err != nil {
			return err
		}
		defer noteUnrecorded(r, t)
		switch {
		case t.Kind != graph.Scoped:
			return report(r, t, "Aborted, and %s is unlocked. What the transaction wrote stays: %s.", txStates(t), tally(t.Counts))
		case t.HeardAt == nil:
			return report(r, t, "Discarded the plan. Nothing of it was applied.")
		}
		return report(r, t, "Aborted, and its resources in %s are unlocked. What the transaction wrote stays: %s. The next plan looks at them again.", txStates(t), tally(t.Counts))
	})
	deliver := calling(&cobra.Command{
		Use:   "deliver ID FILE...",
		Short: "Send the state that a scoped apply could not, and end its transaction",
		Long: `Merge the state files that a scoped apply's engine left, one for each of its states, and release its locks. Make sure
first that the engine has stopped. The transaction ends as failed, so that the next plan looks again at all that it
had locked. This works after "tx abort" too, unless those resources have changed since.`,
		Args: func(cmd *cobra.Command, args []string) error { return arguments(max(2, len(args)))(cmd, args) },
	}, objectFormats, deliverTx)
	return group("tx", "See and resolve transactions", list, show, abort, deliver)
}

func abortTx(ctx context.Context, api *client.Client, id string) (graph.Transaction, error) {
	return client.Do[graph.Transaction](ctx, api, client.Call{Method: http.MethodPost, Path: []string{"transactions", id, "abort"}})
}

func deliverTx(r remote, args []string) error {
	call := client.Call{Path: []string{"transactions", args[0]}}
	t, err := client.Do[graph.Transaction](r.Context(), r.api, call)
	if err != nil {
		return err
	} else if t.Kind != graph.Scoped {
		return fmt.Errorf("the transaction %s is not a scoped apply; store a whole state with `stategraph import tf`", t.ID)
	}
	d := txn.Delivery{Plan: t.ID, Outcome: txn.Failed, Note: "its state was sent with `stategraph tx deliver`"}
	for _, name := range args[1:] {
		data, err := os.ReadFile(name)
		if err == nil {
			_, err = tfstate.Parse(data)
		}
		var states []json.RawMessage
		if err == nil {
			states, err = scoped.Separate(charset.UTF8(data), nil)
		}
		if err != nil {
			return fmt.Errorf("%s was not delivered: %w", name, err)
		}
		d.States = append(d.States, states...)
	}
	if err := r.api.Graph().Deliver(r.Context(), d); err != nil {
		return err
	}
	if t, err = client.Do[graph.Transaction](r.Context(), r.api, call); err != nil {
		return fmt.Errorf("the state was delivered, but: %w", err)
	}
	defer noteUnrecorded(r, t)
	return report(r, t, "Delivered. The transaction is %s and holds no locks. It wrote to %s: %s. Plan again to see what is left to do.", t.Status, txStates(t), tally(t.Counts))
}

func noteUnrecorded(r remote, t graph.Transaction) {
	if len(t.Unrecorded) > 0 {
		r.notef("Objects made but never recorded: %d. Import or destroy them, or the next apply makes them again; `stategraph tx show %s` lists them.", len(t.Unrecorded), t.ID)
	}
}

var txColumns = columns[graph.Transaction]{
	header: []string{"id", "created_at", "state", "kind", "status", "actor", "added", "changed", "removed", "pull"},
	cells: func(t graph.Transaction) []string {
		return []string{t.ID.String(), moment(&t.CreatedAt), txStates(t), t.Label(), string(t.Status), t.Actor,
			strconv.Itoa(t.Added), strconv.Itoa(t.Changed), strconv.Itoa(t.Removed), nonZero(t.Pull)}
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
	head := fields(
		"Transaction", t.ID.String(), "State", txStates(t), "Kind", t.Label(), "Status", string(t.Status), "Note", t.Note, "By", t.Actor,
		"Key", optional(t.Key), "Run", optional(t.Run), "Pull request", nonZero(t.Pull), "Engine's user", lock.Who, "Lock", lock.ID, "Where", t.Where,
		"Began", moment(&t.CreatedAt), "Last heard", moment(t.HeardAt), "Ended", moment(t.EndedAt), "Instances", tally(t.Counts),
	)
	for _, st := range t.States {
		head.Rows = append(head.Rows, scopedFields(t, st).Rows...)
	}
	return describe(r, shown, head, changeColumns.of(shown.Changes))
}

// scopedFields lists what a scoped transaction locks of a state, and what it made there that the state lacks.
func scopedFields(t graph.Transaction, st graph.StateRef) table.Table {
	if st.Slice == nil {
		return table.Table{}
	}
	var in string
	if len(t.States) > 1 {
		in = " in " + st.String()
	}
	scope := strings.Join(st.Slice.Scope, ", ")
	if st.Slice.Whole {
		scope = lockmgr.Everything
	}
	pairs := []string{"Scope" + in, scope, "Context" + in, strings.Join(st.Slice.Context, ", ")}
	for _, made := range t.Unrecorded {
		if made.State != st.ID {
			continue
		} else if made.ID != "" {
			made.Address += " [id=" + made.ID + "]"
		}
		pairs = append(pairs, "Made but never recorded"+in, made.Address)
	}
	return fields(pairs...)
}
