package installation

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"stategraph/internal/postgres"
	"stategraph/internal/vcs"
)

const (
	// pause spaces out the calls with credentials that were refused. Forges ban an address that keeps trying.
	pause = 5 * time.Second
	// placeTrust is how long a repository is taken to stay where the forge said it is.
	placeTrust = time.Minute
	// placesKept covers the repositories that are busy at one time.
	placesKept = 1024
)

// ErrOutside means that a repository does not belong to an installation.
var ErrOutside = errors.New("the repository is outside the installation")

// Connection is an installation in use.
type Connection struct {
	Installation

	registry *Registry
	client   Client
	// broken is why there is no client.
	broken error
	places *lru.Cache[vcs.Repo, place]

	// failing is true while the row records a failure.
	failing atomic.Bool
	mu      sync.Mutex
	refusal error
	retryAt time.Time
}

// place is where the forge said that a repository is.
type place struct {
	vcs.Repo
	until time.Time
}

func (r *Registry) connect(in Installation) *Connection {
	r.Hide(in.Credentials.Secrets()...)
	c := &Connection{Installation: in, registry: r}
	c.places, _ = lru.New[vcs.Repo, place](placesKept) // fails only for a size below 1
	client, err := in.connect(r.limits)
	if err != nil {
		c.broken = fmt.Errorf("%w: %s: %w", vcs.ErrUnauthorized, in.Name, err)
		r.Log.Error("an installation cannot be used", "installation", in.Name, "error", err, "failure", in.Failure)
		return c
	}
	c.client = client
	r.Log.Info("connected", "installation", in.Name, "tenant", in.TenantName, "api", in.API(), "webhook", in.WebhookPath())
	return c
}

// call asks the forge, and keeps track of whether it takes the credentials.
func (c *Connection) call(ctx context.Context, do func(Client) error) error {
	if err := c.paused(); err != nil {
		return err
	}
	start := time.Now()
	err := do(c.client)
	if observe := c.registry.Observe; observe != nil {
		observe(c.Forge, time.Since(start), err)
	}
	switch {
	case errors.Is(err, vcs.ErrUnauthorized):
		c.refused(ctx, err)
	case err == nil:
		c.accepted(ctx)
	}
	return err
}

func (c *Connection) paused() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().Before(c.retryAt) {
		return c.refusal
	}
	return c.broken
}

func (c *Connection) refused(ctx context.Context, why error) {
	c.mu.Lock()
	c.refusal, c.retryAt = why, time.Now().Add(pause)
	c.mu.Unlock()
	if !c.failing.Swap(true) {
		c.registry.Log.Error("an installation's work waits until its credentials are replaced", "installation", c.Name, "error", why, "remedy", c.Remedy())
		c.record(ctx, postgres.Text(why.Error()))
	}
}

func (c *Connection) accepted(ctx context.Context) {
	if c.failing.Swap(false) {
		c.registry.Log.Info("the forge takes an installation's credentials again", "installation", c.Name)
		c.record(ctx, "")
		c.registry.resumed.Store(true)
	}
}

// record leaves a stored row alone if its credentials have been replaced since this connection was made.
func (c *Connection) record(ctx context.Context, failure string) {
	c.registry.refreshing.Lock()
	defer c.registry.refreshing.Unlock()
	_, err := c.registry.Service.Pool.Exec(ctx, `
		UPDATE installations SET failure = $3, failed_at = CASE WHEN $3 <> '' THEN coalesce(failed_at, now()) END
		WHERE name = $1 AND (version = $2 OR name = forge)`, c.Name, c.Version, failure)
	if err != nil {
		c.registry.Log.Warn("could not record how an installation stands", "installation", c.Name, "error", err)
	}
	c.failing.Store(failure != "")
}

// Locate says where the repository that a webhook names really is, or fails with [ErrOutside]. The secret of the
// server's own settings is the operator's, and is believed. For any other, only the forge is.
func (c *Connection) Locate(ctx context.Context, claimed vcs.Repo) (vcs.Repo, error) {
	if c.broken != nil {
		return vcs.Repo{}, c.broken
	}
	found := claimed
	if c.Stored() {
		key := vcs.Repo{ID: claimed.ID, Path: claimed.Path}
		known, _ := c.places.Get(key)
		if found = known.Repo; time.Now().After(known.until) {
			if err := c.call(ctx, func(client Client) (err error) { found, err = c.ask(ctx, client, key); return err }); err != nil {
				return vcs.Repo{}, err
			}
			c.places.Add(key, place{found, time.Now().Add(placeTrust)})
		}
	}
	if err := c.client.CheckCloneURL(found.CloneURL); err != nil {
		return vcs.Repo{}, fmt.Errorf("%w %s: %w", ErrOutside, c.Name, err)
	}
	found.Via = c.Name
	return found, nil
}

// Find asks the forge for the repository at a path. [Connection.Locate] says whether it is the installation's.
func (c *Connection) Find(ctx context.Context, path string) (found vcs.Repository, err error) {
	err = c.call(ctx, func(client Client) (err error) {
		found, err = client.Repository(ctx, path)
		return err
	})
	found.Via = c.Name
	return found, err
}

func (c *Connection) ask(ctx context.Context, client Client, claimed vcs.Repo) (vcs.Repo, error) {
	// One answer for all three cases, so that the sender learns nothing of what lies outside.
	outside := fmt.Errorf("%w %s: its credentials find no %s with the id %d under its owner", ErrOutside, c.Name, claimed.Path, claimed.ID)
	owner, err := client.Owner(ctx, c.Owner)
	if err != nil {
		return vcs.Repo{}, err
	}
	found, err := client.Repository(ctx, claimed.Path)
	switch {
	case errors.Is(err, vcs.ErrNotFound), errors.Is(err, vcs.ErrRejected):
		return vcs.Repo{}, outside
	case err != nil:
		return vcs.Repo{}, err
	case found.ID != claimed.ID || !owner.Holds(found.Path):
		return vcs.Repo{}, outside
	}
	return found.Repo, nil
}
