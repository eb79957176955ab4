// Package lockpages is the console's list of who holds which locks, and its unlock of a transaction's. Package pullpages
// unlocks a pull request's.
package lockpages

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/graph"
	"stategraph/internal/locks"
	"stategraph/internal/refusal"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

var listView = console.NewView[listing](files, "list.html")

// Pages shows locks.
type Pages struct {
	Pool  *pgxpool.Pool
	Graph *graph.Store
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	return []console.Route{
		{Method: http.MethodGet, Path: "/locks", Needs: auth.Read, Menu: console.Locks, Lane: throttle.Reads, Handle: p.list},
		{Method: http.MethodGet, Path: "/locks/{transaction}/unlock", Needs: auth.Apply, Menu: console.Locks, Handle: p.confirm},
		{Method: http.MethodPost, Path: "/locks/{transaction}/unlock", Needs: auth.Apply, Menu: console.Locks, Handle: p.abort},
	}
}

// unfolded is how many of a holder's locks show at first.
const unfolded = 5

type listing struct {
	Rows     []row
	Next     string
	Kinds    []string
	Filtered bool
}

// row is a holder, with its locks split into those that show and those that are folded.
type row struct {
	locks.Holder
	First, Rest []locks.Held
	Folded      int
	// MayAbort is true if the visitor may apply each of the states that a transaction holds.
	MayAbort bool
}

func newRow(h locks.Holder, grant auth.Grant) row {
	n := min(len(h.Locks), unfolded)
	barred := !h.IsTransaction() || slices.ContainsFunc(h.Locks, func(l locks.Held) bool { return grant.RequireOn(auth.Apply, l.State, l.Workspace) != nil })
	return row{Holder: h, First: h.Locks[:n], Rest: h.Locks[n:], Folded: h.Count - n, MayAbort: !barred}
}

func (p Pages) list(ctx context.Context, c *console.Call) error {
	f := locks.Filter{Repository: c.Value("repository"), Kind: c.Value("kind"), Text: c.Value("q")}
	l := listing{Kinds: locks.Kinds, Filtered: f != locks.Filter{}}
	if f.Kind != "" && !slices.Contains(locks.Kinds, f.Kind) {
		return listView.ShowDespite(c, l, refusal.Invalid.Errorf("%s is not a kind of lock: use dirspace, resources or state", diag.Quote(f.Kind)))
	}
	holders, err := locks.Holders(ctx, p.Pool, c.Tenant(), f, c.Page())
	for _, h := range holders.Items {
		l.Rows = append(l.Rows, newRow(h, c.Grant))
	}
	l.Next = holders.Next
	return listView.ShowDespite(c, l, err)
}

// transaction returns the one that the address names, if the visitor may abort it.
func (p Pages) transaction(ctx context.Context, c *console.Call) (graph.Transaction, error) {
	id, err := c.ID("transaction")
	if err != nil {
		return graph.Transaction{}, err
	}
	t, err := p.Graph.Transaction(ctx, c.Tenant(), id)
	if err != nil {
		return t, err
	}
	for _, st := range t.States {
		if err := c.Grant.RequireOn(auth.Apply, st.Name.Name, st.Workspace); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (p Pages) confirm(ctx context.Context, c *console.Call) error {
	t, err := p.transaction(ctx, c)
	if err != nil {
		return err
	}
	holder, err := locks.HeldIn(ctx, p.Pool, c.Tenant(), t.ID)
	if err != nil {
		return err
	} else if holder.Count == 0 {
		return refusal.Conflict.Errorf("the transaction is %s and holds no locks, so there is nothing to unlock", t.Status)
	}
	q := question(t, holder)
	q.Back = c.Link("locks")
	return c.Confirm(q, nil)
}

func question(t graph.Transaction, h locks.Holder) console.Confirmation {
	effect := "What it has written stays, and its later writes are refused, so whatever its engine makes from now on is missing from the state."
	if t.Kind == graph.Scoped {
		effect = "What it has written stays, and the next plan looks at its resources again. A state that it delivers later is kept only if nobody has changed them since."
	}
	first := "This aborts the transaction, but does not stop its engine. Make sure first that none is running."
	if t.Run != nil {
		first = "This aborts the transaction, but does not stop its engine. If its run is still going, cancel that instead. Its pull request's own locks stay."
	}
	return console.Confirmation{
		Question: fmt.Sprintf("Abort the transaction of %s, and unlock?", t.Actor), Button: "Abort and unlock",
		Details: []string{first, effect, "It releases:"}, Items: h.Lines(),
	}
}

func (p Pages) abort(ctx context.Context, c *console.Call) error {
	t, err := p.transaction(ctx, c)
	if err != nil {
		return err
	}
	_, err = p.Graph.Abort(ctx, c.Tenant(), t.ID, graph.Author{Name: c.Principal.User, Key: c.Principal.Key.ID})
	if refusal.KindOf(err) == refusal.Conflict {
		// The second half of a double click is the one whose answer shows.
		if t, err = p.Graph.Transaction(ctx, c.Tenant(), t.ID); err == nil {
			return c.Done(c.Link("locks"), fmt.Sprintf("The transaction is already %s, and its locks are released.", t.Status))
		}
	}
	if err != nil {
		return err
	}
	return c.Done(c.Link("locks"), "The transaction is aborted, and its locks are released.")
}
