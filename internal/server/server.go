// Package server puts the parts of `stategraph serve` together, and starts and stops them in order.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"strings"

	"stategraph/internal/gitcache"
	"stategraph/internal/installation"
	"stategraph/internal/metrics"
	"stategraph/internal/tenant"
	"stategraph/runner"
)

// Run serves until ctx ends, then waits for its worker's applies to finish. It calls ready once it takes webhooks.
func Run(ctx context.Context, cfg Config, ready func(url string)) (err error) {
	configured, allowlist, err := cfg.resolve()
	if err != nil {
		return err
	}
	if cfg.Hide == nil {
		cfg.Hide = func(...string) {}
	}
	s := &server{Config: cfg, allowlist: allowlist, ownToken: rand.Text(), closing: make(chan struct{}), metrics: metrics.New(cfg.Version)}

	// Listening first finds a busy port at once, and lets webhooks queue while the database starts.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cfg.Listen)
	if err != nil {
		return fmt.Errorf("%w; give another address with --listen", err)
	}
	defer listener.Close()
	s.localURL = localURL(listener.Addr().(*net.TCPAddr))
	s.baseURL = strings.TrimRight(cmp.Or(s.PublicURL, s.localURL), "/")

	if s.store, err = open(ctx, cfg.Storage, cfg.Log, false); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.store.Close()) }()
	if err := s.makeAdminKey(ctx); err != nil {
		return err
	}
	s.installations = &installation.Registry{Service: s.store.Installations(), Log: cfg.Log, Hide: cfg.Hide, Observe: s.metrics.ForgeCall}
	if err := s.installations.Open(ctx, configured); err != nil {
		return err
	}
	if len(s.installations.All()) == 0 {
		s.Log.Warn("no forge is connected, so every webhook is refused: connect one in the console, " +
			"or set STATEGRAPH_GITHUB_TOKEN or STATEGRAPH_GITLAB_TOKEN with its webhook secret")
	}
	if err := s.warnOfMissingTenants(ctx); err != nil {
		return err
	}
	mirrors, err := gitcache.New(filepath.Join(cfg.DataDir, "git"))
	if err != nil {
		return err
	}
	defer mirrors.Close()
	if err := s.wire(mirrors); err != nil {
		return err
	}
	if err := s.wireExecutor(ctx); err != nil {
		return err
	}
	s.warnOfExposure()
	if err := s.greet(ctx); err != nil {
		return err
	}
	return s.serve(ctx, listener, ready)
}

// warnOfMissingTenants does not refuse them, since a tenant is made through a server that runs.
func (s *server) warnOfMissingTenants(ctx context.Context) error {
	existing, err := tenant.List(ctx, s.store.Pool)
	if err != nil {
		return fmt.Errorf("list the tenants: %w", err)
	}
	for _, name := range s.Bindings.Missing(existing) {
		s.Log.Warn("the bindings name a tenant that does not exist, so its pools and environments are idle: "+
			"mend the name, or make it with `stategraph tenants create`", "tenant", name)
	}
	return nil
}

// localURL is an address at which this process can reach its own listener.
func localURL(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(addr.Port)
	}
	return "http://" + addr.String()
}

// work runs the built-in worker, which speaks to this server as any other would.
func (s *server) work(ctx context.Context) error {
	worker, err := runner.New(runner.Options{
		ServerURL: s.localURL, Token: s.ownToken, DataDir: filepath.Join(s.DataDir, "worker"),
		Concurrency: s.Concurrency, Downloads: runner.Downloads(s.Downloads), Secrets: s.Secrets(), Logger: s.Log,
	})
	if err != nil {
		return err
	}
	return worker.Run(ctx)
}
