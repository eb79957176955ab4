package inbox

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/installation"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
	"stategraph/webhook"
)

// Discover adopts a tenant's repository ahead of its first webhook, if that webhook would be admitted. The name is one
// that [repo.Named] takes, which then says whether it was found.
func (in *Inbox) Discover(ctx context.Context, tenant uuid.UUID, name string) {
	_, qualified := repo.Split(name)
	_, hosted, _ := strings.Cut(name, "/")
	paths := slices.DeleteFunc([]string{qualified, hosted}, func(path string) bool { return !repo.IsPath(path) })
	for _, from := range in.Installations.All() {
		if from.Tenant != tenant {
			continue
		}
		for _, path := range paths {
			if err := in.discover(ctx, from, path, name); err != nil && !errors.Is(err, vcs.ErrNotFound) && !errors.Is(err, vcs.ErrRejected) {
				in.Log.Warn("a repository was asked for, and not adopted", "installation", from.Name, "repo", path, "error", err)
			}
		}
	}
}

func (in *Inbox) discover(ctx context.Context, from *installation.Connection, path, name string) error {
	asking, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	seen, err := from.Find(asking, path)
	if err != nil || !repo.AnswersTo(seen.Repo, name) {
		return err
	}
	_, err = in.admit(ctx, from, webhook.Repository{ID: seen.ID, Path: seen.Path, CloneURL: seen.CloneURL, Installation: seen.Installation})
	return err
}
