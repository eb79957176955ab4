package inbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/installation"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
	"stategraph/webhook"
)

// lookupTime leaves room to hold a delivery within the ten seconds that a forge waits for its answer.
const lookupTime = 4 * time.Second

// errUnplaced means that the forge could not be asked whose a repository is.
var errUnplaced = errors.New("cannot tell where the repository lives")

// admit decides whether an installation may speak for the repository that a delivery names, and returns its record.
func (in *Inbox) admit(ctx context.Context, from *installation.Connection, named webhook.Repository) (repo.Repository, error) {
	lookup, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	found, err := in.locate(lookup, from, named)
	if err != nil {
		return repo.Repository{}, err
	}
	known, err := repo.OnSite(lookup, in.Pool, from.Site(), found.ID)
	if err == nil {
		if err = in.checkHolder(lookup, from, found, known); err != nil || known.OnForge == found {
			return known, err
		}
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return known, err
	}
	return repo.Adopt(ctx, in.Pool, from.Tenant, from.Site(), found)
}

func (in *Inbox) locate(ctx context.Context, from *installation.Connection, named webhook.Repository) (vcs.Repo, error) {
	found, err := from.Locate(ctx, vcs.Repo{ID: named.ID, Path: named.Path, CloneURL: named.CloneURL, Installation: named.Installation})
	switch {
	case errors.Is(err, installation.ErrOutside):
		return found, fmt.Errorf("%w: %w", webhook.ErrRefused, err)
	case err != nil:
		return found, fmt.Errorf("%w: %w", errUnplaced, err)
	case !in.Allowlist.Allows(found):
		name := found.Path
		if len(in.Installations.All()) > 1 || from.Stored() {
			name = found.Via + ":" + name
		}
		return found, declined{fmt.Errorf("%w: %s is not in this server's STATEGRAPH_REPO_ALLOWLIST", from.Unwanted(), name), Unlisted}
	}
	return found, nil
}

// checkHolder keeps a repository to one installation, since two would plan and apply everything twice. It passes to
// another of the same tenant, with its locks and states, once the first is removed or no longer holds it.
func (in *Inbox) checkHolder(ctx context.Context, from *installation.Connection, found vcs.Repo, known repo.Repository) error {
	switch {
	case known.Tenant != from.Tenant:
		return declined{fmt.Errorf("%w: %s: %w", from.Unwanted(), found.Path, repo.ErrOtherTenant), Refused}
	case known.OnForge.Via == from.Name:
		return nil
	}
	holder, err := in.Installations.Get(ctx, known.OnForge.Via)
	if err == nil {
		// The secret of the settings is believed about a path, and must not take a repository by giving a false one.
		if _, err = holder.Locate(ctx, found); errors.Is(err, installation.ErrOutside) && !from.Stored() {
			_, err = holder.Locate(ctx, known.OnForge)
		}
	}
	switch {
	case errors.Is(err, installation.ErrUnknown), errors.Is(err, installation.ErrOutside):
		return nil
	case err != nil:
		return fmt.Errorf("%w: %w", errUnplaced, err)
	}
	// A group's webhook also sends the events of a subgroup that has an installation of its own.
	return fmt.Errorf("%w: %s belongs to the installation %s: use its webhook secret, or remove it", from.Unwanted(), found.Path, holder.Name)
}
