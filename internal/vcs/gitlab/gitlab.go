// Package gitlab is the [vcs.Forge] for gitlab.com and self-managed GitLab.
package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	gl "gitlab.com/gitlab-org/api/client-go"

	"stategraph/internal/vcs"
	"stategraph/internal/vcs/adapter"
	"stategraph/internal/vcs/ratelimit"
)

// Options says which GitLab to call, and as whom.
type Options struct {
	// APIURL is the base of the REST API; https://gitlab.com/api/v4 by default. /api/v4 may be left off.
	APIURL string
	// Token is a group, project or personal access token with the api scope.
	Token string
	// Limits, if set, remembers rate limits, so that no call is sent during one.
	Limits *ratelimit.Board
}

// Client calls GitLab. It is safe for concurrent use.
type Client struct {
	api   *gl.Client
	site  *url.URL
	token string
	// parents holds the parents of commits, which never change.
	parents *lru.Cache[string, []string]
}

var _ vcs.Forge = (*Client)(nil)

// New checks the options and returns a client. It does not call GitLab.
func New(opts Options) (*Client, error) {
	// The URL is left out of the errors, since it may hold a password.
	site, err := url.Parse(cmp.Or(strings.TrimSpace(opts.APIURL), "https://gitlab.com"))
	// A token that was read from a file often ends in a newline, and may start with a byte order mark.
	token := strings.Trim(opts.Token, " \t\r\n\ufeff")
	switch {
	case err != nil || site.Hostname() == "" || site.Scheme != "https" && site.Scheme != "http":
		return nil, errors.New("the GitLab API URL is not an http or https URL: write it like https://gitlab.example.com/api/v4")
	case !adapter.IsBare(site):
		return nil, errors.New("the GitLab API URL has a user, a query or a fragment: remove it")
	case token == "":
		return nil, errors.New("no GitLab credentials: give an access token with the api scope")
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("the GitLab token holds a space or another character that no token has: copy it again")
	}
	host := strings.ToLower(site.Host)
	sender := &transport{next: adapter.NewPool(), token: token, account: opts.Limits.Token(host, token), hosted: host == "gitlab.com"}
	api, err := gl.NewClient(token,
		gl.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		gl.WithBaseURL(strings.TrimRight(site.String(), "/")),
		gl.WithUserAgent("stategraph"),
		gl.WithHTTPClient(&http.Client{Transport: sender, Timeout: requestTimeout}),
		// The library would repeat a POST that had landed, and sleep while its caller holds a row.
		gl.WithoutRetries(), gl.WithCustomLimiter(noLimit{}),
	)
	if err != nil {
		return nil, fmt.Errorf("set up the GitLab client: %w", err)
	}
	parents, err := lru.New[string, []string](4096)
	return &Client{api: api, site: site, token: token, parents: parents}, err
}

// CheckCloneURL refuses a URL that is not on this GitLab.
func (c *Client) CheckCloneURL(cloneURL string) error {
	return adapter.CheckCloneURL(cloneURL, "GitLab", c.site)
}

// Remote gives credentials for fetching the repository. GitLab takes any user name with a token.
func (c *Client) Remote(_ context.Context, repo vcs.Repo) (vcs.Remote, error) {
	if err := c.CheckCloneURL(repo.CloneURL); err != nil {
		return vcs.Remote{}, err
	}
	return vcs.Remote{URL: repo.CloneURL, Username: "oauth2", Password: c.token}, nil
}

// Repository finds a project by its full path, such as "acme/platform/infra".
func (c *Client) Repository(ctx context.Context, path string) (vcs.Repository, error) {
	if !strings.Contains(path, "/") { // GitLab would take a number for an id.
		return vcs.Repository{}, fmt.Errorf("%q is not a project's group/name: %w", path, vcs.ErrRejected)
	}
	p, err := c.project(ctx, vcs.Repo{Path: path})
	if err != nil {
		return vcs.Repository{}, fmt.Errorf("find the project %s: %w", path, err)
	}
	return vcs.Repository{Repo: vcs.Repo{ID: p.ID, Path: p.PathWithNamespace, CloneURL: p.HTTPURLToRepo}, DefaultBranch: p.DefaultBranch}, nil
}

func (c *Client) project(ctx context.Context, repo vcs.Repo) (*gl.Project, error) {
	p, err := one(c.api.Projects.GetProject(projectID(repo), nil, gl.WithContext(ctx)))
	if id := movedProject(err); id != "" && repo.ID == 0 {
		return one(c.api.Projects.GetProject(id, nil, gl.WithContext(ctx)))
	}
	return p, err
}

// projectID prefers the id, which survives a rename.
func projectID(repo vcs.Repo) string {
	if repo.ID == 0 {
		return repo.Path
	}
	return strconv.FormatInt(repo.ID, 10)
}

// read decodes a reply into a struct of our own, for what the library does not model.
func (c *Client) read(ctx context.Context, path string, page *gl.ListOptions, into any) error {
	return c.send(ctx, http.MethodGet, path, page, into)
}

// send is read for any method. params go in the query or the body, as the method requires.
func (c *Client) send(ctx context.Context, method, path string, params, into any) error {
	req, err := c.api.NewRequest(method, path, params, []gl.RequestOptionFunc{gl.WithContext(ctx)})
	if err == nil {
		_, err = c.api.Do(req, into)
	}
	return explain(err)
}

// one is the outcome of a call that returns a single thing. The library decodes a JSON null into no thing and no error.
func one[T any](reply *T, _ *gl.Response, err error) (*T, error) {
	if err == nil && reply == nil {
		err = errors.New("GitLab's reply is empty")
	}
	return reply, explain(err)
}

const (
	pageSize = 100
	// maxPages ends a list that never does. At 100,000 entries it is far beyond any real one.
	maxPages = 1000
)

// each visits the entries of a list, page by page, until visit returns false. fetch must pass on its options.
func each[T any](ctx context.Context, fetch func(...gl.RequestOptionFunc) ([]*T, *gl.Response, error), visit func(*T) bool) error {
	page := int64(1)
	for range maxPages {
		entries, resp, err := fetch(gl.WithContext(ctx), gl.WithKeysetPaginationParameters(fmt.Sprintf("?per_page=%d&page=%d", pageSize, page)))
		if err != nil {
			return explain(err)
		}
		for _, entry := range entries {
			if entry != nil && !visit(entry) {
				return nil
			}
		}
		// The totals are left out of long lists, so only the next page's number can be relied on.
		if page = resp.NextPage; page == 0 {
			return nil
		}
	}
	return fmt.Errorf("the list has more than %d pages", maxPages)
}

// all reads a whole list.
func all[T any](ctx context.Context, fetch func(...gl.RequestOptionFunc) ([]*T, *gl.Response, error)) (list []*T, err error) {
	err = each(ctx, fetch, func(entry *T) bool {
		list = append(list, entry)
		return true
	})
	return list, err
}
