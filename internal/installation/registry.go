package installation

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"stategraph/internal/tenant"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/ratelimit"
)

// Registry is one server's connections to all tenants' installations. It is safe for concurrent use.
type Registry struct {
	Service Service
	Log     *slog.Logger
	// Hide is told of secrets before anything uses them.
	Hide func(secrets ...string)
	// Observe, if set, is told of each call to a forge.
	Observe func(forge Kind, took time.Duration, err error)

	// refreshing keeps an older reading of the table from replacing a newer one.
	refreshing sync.Mutex
	configured []Installation
	current    atomic.Pointer[map[string]*Connection]
	resumed    atomic.Bool
	limits     *ratelimit.Board
}

// Open connects to the installations of the server's settings, and to the stored ones.
func (r *Registry) Open(ctx context.Context, configured []Installation) error {
	r.configured, r.limits = configured, ratelimit.NewBoard(r.Log)
	// A server that starts during a wait keeps to it too.
	if err := r.ShareLimits(ctx); err != nil {
		return err
	}
	r.current.Store(&map[string]*Connection{})
	if err := r.Service.declare(ctx, configured); err != nil {
		return err
	}
	defer r.resumed.Store(false)
	return r.Refresh(ctx)
}

// ShareLimits exchanges news of the forges' rate limits with the other servers. Call it every [ratelimit.SyncEvery].
func (r *Registry) ShareLimits(ctx context.Context) error { return r.limits.Sync(ctx, r.Service.Pool) }

// Refresh takes up what has been added, changed or removed.
func (r *Registry) Refresh(ctx context.Context) error {
	r.refreshing.Lock()
	defer r.refreshing.Unlock()
	rows, err := r.Service.List(ctx)
	if err != nil {
		return err
	}
	before, now := *r.current.Load(), map[string]*Connection{}
	// The settings hold even if a replica that lacks them has started since.
	for _, in := range r.configured {
		if now[in.Name] = before[in.Name]; now[in.Name] == nil {
			in.Tenant, in.TenantName = r.Service.Operator, tenant.OperatorName
			now[in.Name] = r.connect(in)
		}
	}
	for _, row := range rows {
		switch old := before[row.Name]; {
		case !row.Stored():
		case old != nil && old.Version == row.Version:
			now[row.Name] = old
		default:
			now[row.Name] = r.connect(row)
			r.resumed.Store(true)
		}
		// Another replica may have seen the failure, or its end.
		if c := now[row.Name]; c != nil && c.failing.Swap(row.Failure != "") && row.Failure == "" {
			r.resumed.Store(true)
		}
	}
	r.current.Store(&now)
	return nil
}

// Resumed reports whether, since it was last asked, work that waited on an installation may have become possible.
func (r *Registry) Resumed() bool { return r.resumed.Swap(false) }

// All lists the connections by name.
func (r *Registry) All() []*Connection {
	all := *r.current.Load()
	var list []*Connection
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, all[name])
	}
	return list
}

// Get finds a connection. The error for a missing one wraps [vcs.ErrUnauthorized], since its work should wait too.
func (r *Registry) Get(ctx context.Context, name string) (*Connection, error) {
	c := (*r.current.Load())[name]
	if c == nil {
		// Another replica may have learnt of it first.
		if err := r.Refresh(ctx); err != nil {
			return nil, err
		}
		if c = (*r.current.Load())[name]; c == nil {
			return nil, fmt.Errorf("%w: %w: %s", vcs.ErrUnauthorized, ErrUnknown, name)
		}
	}
	return c, nil
}
