package local

import (
	"context"
	"net/url"
	"regexp"
	"strings"

	"stategraph/internal/git"
)

// scpForm is a remote such as git@github.com:acme/infra.git.
var scpForm = regexp.MustCompile(`^(?:[^/]*@)?([\w.-]+):([^@]+)$`)

// Repository names the repository of the work tree's remote, as HOST/PATH and so with no credentials. That remote is
// origin, or the only one. The name is empty if there is none on a host.
func (r Root) Repository(ctx context.Context) string {
	if r.Top == "" {
		return ""
	}
	remote := "origin"
	if listed, _ := git.Run(ctx, r.Dir, "remote"); len(strings.Fields(listed)) == 1 {
		remote = strings.TrimSpace(listed)
	}
	address, _ := git.Run(ctx, r.Dir, "remote", "get-url", "--", remote)
	return repositoryAt(address)
}

func repositoryAt(address string) string {
	var host, path string
	if strings.Contains(address, "://") {
		// A password with a slash in it would otherwise pass for part of the path.
		if u, err := url.Parse(address); err == nil && !strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			host, path = u.Hostname(), u.Path
		}
	} else if match := scpForm.FindStringSubmatch(address); match != nil {
		host, path = match[1], match[2]
	}
	if path = strings.TrimSuffix(strings.Trim(path, "/"), ".git"); host == "" || path == "" {
		return ""
	}
	return host + "/" + path
}
