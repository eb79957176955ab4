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
)

// Named finds a tenant's repository by [INSTALLATION:]PATH, or by the HOST/PATH of a git remote. Like [ByPath], it
// takes the newest within an installation and never chooses between two.
func Named(ctx context.Context, db postgres.Querier, tenant uuid.UUID, name string) (Repository, error) {
	wanted := strings.ToLower(postgres.Text(name))
	similar, err := list(ctx, db, `
		SELECT DISTINCT ON (via, lower(path)) `+Columns+` FROM repositories r WHERE tenant_id = $1 AND right($2, length(path)) = lower(path)
		ORDER BY via, lower(path), adopted_at DESC`, tenant, wanted)
	if err != nil {
		return Repository{}, fmt.Errorf("find a repository: %w", err)
	}
	found := slices.DeleteFunc(slices.Clone(similar), func(r Repository) bool { return !slices.Contains(r.names(), wanted) })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Repository{}, refusal.Conflict.Errorf("%d installations have a repository %s; say which, as in %s or %s",
			len(found), diag.Quote(name), found[0].qualified(), found[1].qualified())
	case len(similar) > 0:
		return Repository{}, refusal.NotFound.Errorf("the server knows no repository %s; if you mean %s, give that", diag.Quote(name), similar[0].qualified())
	}
	return Repository{}, refusal.NotFound.Errorf("the server knows no repository %s. It learns of one from its first webhook: "+
		"check the name, which looks like OWNER/NAME, or open a pull request there and try again", diag.Quote(name))
}

func (r Repository) qualified() string { return r.OnForge.Via + ":" + r.OnForge.Path }

// names lists what the repository answers to, in lower case. A remote over SSH has another port than the clone URL.
func (r Repository) names() []string {
	names := []string{r.OnForge.Path, r.qualified()}
	if u, err := url.Parse(r.OnForge.CloneURL); err == nil && u.Host != "" {
		for _, host := range []string{u.Host, u.Hostname()} {
			names = append(names, host+"/"+r.OnForge.Path, host+strings.TrimSuffix(u.Path, ".git"))
		}
	}
	for n, name := range names {
		names[n] = strings.ToLower(name)
	}
	return names
}
