package repo

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/diag"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/vcs"
)

// Named finds a tenant's repository by [INSTALLATION:]PATH, or by the HOST/PATH of a git remote. Like [ByPath], it
// takes the newest within an installation and never chooses between two.
func Named(ctx context.Context, db postgres.Querier, tenant uuid.UUID, name string) (Repository, error) {
	similar, err := list(ctx, db, `
		SELECT DISTINCT ON (via, lower(path)) `+Columns+` FROM repositories r WHERE tenant_id = $1 AND lower(right($2, length(path))) = lower(path)
		ORDER BY via, lower(path), adopted_at DESC`, tenant, postgres.Text(name))
	if err != nil {
		return Repository{}, fmt.Errorf("find a repository: %w", err)
	}
	found := slices.DeleteFunc(slices.Clone(similar), func(r Repository) bool { return !AnswersTo(r.OnForge, name) })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Repository{}, refusal.Conflict.Errorf("%d installations have a repository %s; say which, as in %s or %s",
			len(found), diag.Quote(name), qualified(found[0].OnForge), qualified(found[1].OnForge))
	case len(similar) > 0:
		return Repository{}, refusal.NotFound.Errorf("the server knows no repository %s; if you mean %s, give that", diag.Quote(name), qualified(similar[0].OnForge))
	}
	return Repository{}, refusal.NotFound.Errorf("the server knows no repository %s: check the name, which looks like OWNER/NAME, "+
		"that an installation of this tenant holds it, and that STATEGRAPH_REPO_ALLOWLIST allows it", diag.Quote(name))
}

func qualified(r vcs.Repo) string { return r.Via + ":" + r.Path }

// AnswersTo reports whether a name, in any form that [Named] takes, is a repository's.
func AnswersTo(r vcs.Repo, name string) bool {
	names := []string{r.Path, qualified(r)}
	if u, err := url.Parse(r.CloneURL); err == nil && u.Host != "" {
		// A remote over SSH has another port than the clone URL.
		for _, host := range []string{u.Host, u.Hostname()} {
			names = append(names, host+"/"+r.Path, host+strings.TrimSuffix(u.Path, ".git"))
		}
	}
	return slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, name) })
}
