package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"stategraph/internal/api"
	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/query"
)

// Auth keeps the users and their API keys.
func (s *Store) Auth() auth.Service { return auth.Service{Pool: s.Pool} }

// AdminKeyFile is where the operator's API key is written.
func (s Storage) AdminKeyFile() string { return filepath.Join(s.DataDir, "admin.key") }

// KeepAdminKey writes the whole of [Storage.AdminKeyFile] or none of it, for its owner alone to read.
func (s Storage) KeepAdminKey(secret string) error {
	draft, err := os.CreateTemp(s.DataDir, ".key-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = fmt.Fprintln(draft, secret)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), s.AdminKeyFile())
}

func (s *server) makeAdminKey(ctx context.Context) error {
	return s.store.Auth().FirstOperatorKey(ctx, func(secret string) error {
		s.Log.Info("made the first API key", "file", s.AdminKeyFile())
		return s.KeepAdminKey(secret)
	})
}

func (s *server) api() http.Handler {
	return api.New(api.Services{
		Pool: s.store.Pool, Auth: s.store.Auth(), Graph: &graph.Store{Pool: s.store.Pool, Keys: s.store.Keys},
		Query: query.New(s.store.Pool, s.store.Keys, s.QueryTimeout), Version: s.Version, Log: s.Log,
	})
}
