package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/installation"
	"stategraph/internal/issuer"
	"stategraph/internal/jobs"
	"stategraph/internal/keyring"
	"stategraph/internal/postgres"
	"stategraph/internal/tenant"
	"stategraph/migrations"
)

// connections leaves as many for webhooks and workers as the jobs can hold.
const connections = 4 * jobs.Workers

// Store is a migrated database, with the key that opens what it holds.
type Store struct {
	Pool *pgxpool.Pool
	// Tenant is the operator's. The server's data keys and its signing keys are filed under it, and serve all tenants.
	Tenant uuid.UUID
	Keys   *keyring.Keyring
	Jobs   *jobs.Queue

	private            *postgres.Private
	apiPool, watchPool *pgxpool.Pool
}

// Visit opens the store for an operator's command, beside the server if that is running.
func Visit(ctx context.Context, s Storage, log *slog.Logger) (*Store, error) {
	if s.DatabaseURL == "" {
		if _, err := os.Stat(filepath.Join(s.DataDir, "postgres")); err != nil {
			return nil, fmt.Errorf("%s holds no database: give the server's --data-dir or --database-url, or start it once", s.DataDir)
		}
		if url, err := postgres.PrivateURL(s.DataDir); err == nil {
			s.DatabaseURL = url
		}
	}
	return open(ctx, s, log, true)
}

func open(ctx context.Context, s Storage, log *slog.Logger, visiting bool) (_ *Store, err error) {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data directory: %w", err)
	}
	store := &Store{}
	defer func() {
		if err != nil {
			err = errors.Join(err, store.Close())
		}
	}()

	url := s.DatabaseURL
	if url == "" {
		if store.private, err = postgres.StartPrivate(ctx, s.DataDir, log); err != nil {
			return nil, err
		}
		url = store.private.URL()
	}
	if store.Pool, err = postgres.Connect(ctx, url, connections); err != nil {
		return nil, err
	}
	if err := migrations.Apply(ctx, store.Pool, log); err != nil {
		return nil, err
	}
	if store.Tenant, err = tenant.Operator(ctx, store.Pool); err != nil {
		return nil, err
	}
	store.Keys, err = keyring.Open(ctx, store.Pool, store.Tenant, s.keySources(visiting))
	if err != nil {
		return nil, err
	}
	if store.Jobs, err = jobs.New(store.Pool, log); err != nil {
		return nil, err
	}
	return store, nil
}

// SigningKeys are those that sign runs' identity tokens.
func (s *Store) SigningKeys() issuer.Keys {
	return issuer.Keys{Pool: s.Pool, Tenant: s.Tenant, Keyring: s.Keys}
}

// Peek opens the installations of a migrated database, and writes nothing. ok is false if no server has used it yet.
func (s Storage) Peek(ctx context.Context, pool *pgxpool.Pool) (_ installation.Service, ok bool, err error) {
	service := installation.Service{Pool: pool}
	if service.Operator, ok, err = tenant.FindOperator(ctx, pool); err != nil || !ok {
		return service, false, err
	}
	service.Keys, err = keyring.Open(ctx, pool, service.Operator, s.keySources(true))
	return service, err == nil, err
}

func (s Storage) keySources(visiting bool) keyring.Sources {
	sources := keyring.Sources{
		MasterKey: s.MasterKey, OldMasterKey: s.OldMasterKey,
		KeyFile: filepath.Join(s.DataDir, "master.key"), Fallback: s.GitLabWebhookSecret, Visiting: visiting,
	}
	if s.WebhookSecret != "" {
		sources.Fallback, sources.OldFallback = s.WebhookSecret, s.GitLabWebhookSecret
	}
	return sources
}

// Installations are all tenants' connections to forges.
func (s *Store) Installations() installation.Service {
	return installation.Service{Pool: s.Pool, Operator: s.Tenant, Keys: s.Keys}
}

// died is closed if the private database exits. It is nil for any other.
func (s *Store) died() <-chan struct{} {
	if s.private == nil {
		return nil
	}
	return s.private.Done()
}

// Close disconnects, and stops the private database if this store started it.
func (s *Store) Close() error {
	if s.Keys != nil {
		s.Keys.Close()
	}
	for _, pool := range []*pgxpool.Pool{s.watchPool, s.apiPool, s.Pool} {
		if pool != nil {
			pool.Close()
		}
	}
	if s.private != nil {
		return s.private.Stop()
	}
	return nil
}
