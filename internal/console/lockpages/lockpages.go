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
	"stategraph/internal/page"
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

type listing struct {
	page.Page[locks.Holder]
	Kinds    []string
	Filtered bool

	grant auth.Grant
}

func (p Pages) list(ctx context.Context, c *console.Call) (err error) {
	f := locks.Filter{Repository: c.Value("repository"), Kind: c.Value("kind"), Text: c.Value("q")}
	l := listing{Kinds: locks.Kinds, Filtered: f != locks.Filter{}, grant: c.Grant}
	if f.Kind != "" && !slices.Contains(locks.Kinds, f.Kind) {
		err = refusal.Invalid.Errorf("%s is not a kind of lock: use dirspace, resources or state", diag.Quote(f.Kind))
	} else {
		l.Page, err = locks.Holders(ctx, p.Pool, c.Tenant(), f, c.Page())
	}
	return listView.ShowDespite(c, l, err)
}

// MayAbort reports whether the visitor may apply each of the states that a transaction holds.
func (l listing) MayAbort(h locks.Holder) bool {
	return !slices.ContainsFunc(h.Locks, func(held locks.Held) bool { return l.grant.RequireOn(auth.Apply, held.State, held.Workspace) != nil })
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
