package server

import (
	"context"
	"net/http"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/api"
	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/query"
	"stategraph/internal/secretfile"
)

// Auth keeps the users and their API keys.
func (s *Store) Auth() auth.Service { return auth.Service{Pool: s.Pool} }

// AdminKeyFile is where the operator's API key is written.
func (s Storage) AdminKeyFile() string { return filepath.Join(s.DataDir, "admin.key") }

// KeepAdminKey writes the whole of [Storage.AdminKeyFile] or none of it, for its owner alone to read.
func (s Storage) KeepAdminKey(secret string) error {
	return secretfile.Write(s.AdminKeyFile(), secret, os.Rename)
}

func (s *server) makeAdminKey(ctx context.Context) error {
	return s.store.Auth().FirstOperatorKey(ctx, func(secret string) error {
		s.Log.Info("made the first API key", "file", s.AdminKeyFile())
		return s.KeepAdminKey(secret)
	})
}

// api has a pool of its own, so that no tenant's calls can keep webhooks and workers from the database.
func (s *server) api() (http.Handler, error) {
	config := s.store.Pool.Config()
	config.MaxConns = int32(api.Connections)
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, err
	}
	s.store.apiPool = pool
	return api.New(api.Services{
		Pool: pool, Auth: auth.Service{Pool: pool}, Graph: &graph.Store{Pool: pool, Keys: s.store.Keys},
		Query: query.New(pool, s.store.Keys, s.QueryTimeout), Discover: s.inbox.Discover, Version: s.Version, Log: s.Log,
	}), nil
}
