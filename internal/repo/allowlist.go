package repo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"stategraph/internal/vcs"
)

// Allowlist limits which repositories the server acts on. An empty one allows all.
type Allowlist struct {
	patterns []string
}

// ParseAllowlist reads patterns such as "acme/infra", "acme/*" and "gitlab:acme/**", which takes in subgroups.
// Letter case does not matter, as on the forge. implied is as for [Qualify].
func ParseAllowlist(patterns []string, implied string) (Allowlist, error) {
	var list Allowlist
	for _, pattern := range patterns {
		pattern = strings.ToLower(strings.TrimSpace(pattern))
		if pattern == "" {
			continue
		}
		_, path := Split(pattern)
		owner, name, _ := strings.Cut(path, "/")
		// A GitLab group may have a dot in its name, but a pattern that starts with a public forge's host is a slip.
		wellFormed := owner != "" && name != "" && owner != "github.com" && owner != "gitlab.com" || path == "**"
		if !wellFormed || strings.Contains(path, ":") || !doublestar.ValidatePattern(path) {
			return Allowlist{}, fmt.Errorf("%q is not a repository pattern; write OWNER/NAME, OWNER/* or GROUP/**, without the host", pattern)
		}
		qualified, err := Qualify(pattern, implied)
		if err != nil {
			return Allowlist{}, err
		}
		list.patterns = append(list.patterns, qualified)
	}
	return list, nil
}

// Allows reports whether a repository is on the list.
func (a Allowlist) Allows(r vcs.Repo) bool {
	return len(a.patterns) == 0 || slices.ContainsFunc(a.patterns, func(pattern string) bool { return Matches(pattern, r.Via, r.Path) })
}

// Shuts reports whether the list leaves out every repository that an installation could have.
func (a Allowlist) Shuts(installation string) bool {
	return len(a.patterns) > 0 && !slices.ContainsFunc(a.patterns, func(pattern string) bool {
		via, _ := Split(pattern)
		return via == installation || via == AnyInstallation
	})
}

// Matches reports whether a qualified pattern covers a path of an installation.
func Matches(pattern, installation, path string) bool {
	via, glob := Split(strings.ToLower(pattern))
	return (via == installation || via == AnyInstallation) && doublestar.MatchUnvalidated(glob, strings.ToLower(path))
}
