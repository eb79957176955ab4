// Package github is the [vcs.Forge] for github.com, GHE.com and GitHub Enterprise Server.
package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"stategraph/internal/vcs"
	"stategraph/internal/vcs/adapter"
	"stategraph/internal/vcs/ratelimit"
)

// Options says which GitHub to call, and as whom: with either Token, or AppID and PrivateKey.
type Options struct {
	// APIURL is the base of the REST API; https://api.github.com by default. On Enterprise Server it ends
	// in /api/v3, and for TENANT.ghe.com it is https://api.TENANT.ghe.com. Any other base is used as given.
	APIURL string
	// Token is a personal access token.
	Token string
	// AppID is the id of a GitHub App.
	AppID int64
	// PrivateKey is the App's key in PEM, as PKCS#1 or PKCS#8.
	PrivateKey []byte
	// Limits, if set, remembers rate limits, so that no call is sent during one.
	Limits *ratelimit.Board
}

// Client calls GitHub. It is safe for concurrent use.
type Client struct {
	site site
	pool http.RoundTripper
	// Exactly one of token and app is set.
	token string
	app   *app
	// account is the token's, or the App's own.
	account ratelimit.Account
}

var _ vcs.Forge = (*Client)(nil)

// New checks the options and returns a client. It does not call GitHub.
func New(opts Options) (*Client, error) {
	site, err := parseSite(opts.APIURL)
	if err != nil {
		return nil, err
	}
	// A token that was read from a file often ends in a newline, and may start with a byte order mark.
	c := &Client{site: site, pool: adapter.NewPool(), token: strings.Trim(opts.Token, " \t\r\n\ufeff")}
	asApp := opts.AppID != 0 || len(opts.PrivateKey) > 0
	switch {
	case c.token == "" && !asApp:
		return nil, errors.New("no GitHub credentials: give a token, or an App's id and private key")
	case c.token != "" && asApp:
		return nil, errors.New("both a GitHub token and a GitHub App are set: give only one of them")
	case strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("the GitHub token holds a space or another character that no token has: copy it again")
	case asApp:
		c.account = opts.Limits.Account(fmt.Sprintf("%s app %d", site.api.Host, opts.AppID))
		if c.app, err = newApp(opts.AppID, opts.PrivateKey, c.newAPI); err != nil {
			return nil, err
		}
	default:
		c.account = opts.Limits.Token(site.api.Host, c.token)
	}
	return c, nil
}

// CheckCloneURL refuses a URL that is not on this GitHub's web host.
func (c *Client) CheckCloneURL(cloneURL string) error { return c.site.checkCloneURL(cloneURL) }

// Remote gives credentials for fetching the repository. An App's can read that one repository, and do nothing else.
func (c *Client) Remote(ctx context.Context, repo vcs.Repo) (vcs.Remote, error) {
	if err := c.CheckCloneURL(repo.CloneURL); err != nil {
		return vcs.Remote{}, err
	}
	if _, _, err := splitPath(repo.Path); err != nil {
		return vcs.Remote{}, err
	}
	password := c.token
	if c.app != nil {
		var err error
		if password, err = c.app.token(ctx, repo, fetchOnly); err != nil {
			return vcs.Remote{}, err
		}
	}
	return vcs.Remote{URL: repo.CloneURL, Username: "x-access-token", Password: password}, nil
}

// repoAPI is the API as seen with one repository's credentials.
type repoAPI struct {
	*gh.Client
	owner, name string
}

// open makes a go-github client for one operation. They are cheap, and must not be shared: one remembers a spent
// rate limit, and would hold it against every installation.
func (c *Client) open(repo vcs.Repo) (repoAPI, error) {
	owner, name, err := splitPath(repo.Path)
	if err != nil {
		return repoAPI{}, err
	}
	creds := credentials{token: func(context.Context) (string, error) { return c.token, nil }}
	if c.app != nil {
		creds.token = func(ctx context.Context) (string, error) { return c.app.token(ctx, repo, fullAccess) }
		creds.refused = c.app.forget
		creds.account = func() ratelimit.Account {
			return c.account.Part(fmt.Sprint("installation ", c.app.knownInstallation(repo)))
		}
	}
	return repoAPI{c.newAPI(creds), owner, name}, nil
}

func (c *Client) newAPI(creds credentials) *gh.Client {
	if creds.account == nil {
		creds.account = func() ratelimit.Account { return c.account }
	}
	api := gh.NewClient(&http.Client{
		Transport:     &transport{next: c.pool, origin: c.site.api, hosted: isHosted(c.site.web.Hostname()), creds: creds},
		CheckRedirect: checkRedirect,
		Timeout:       requestTimeout,
	})
	api.BaseURL, api.UserAgent = c.site.api, "stategraph"
	return api
}

// get decodes a path below the repository into a struct of our own. go-github's cannot hold every reply: a
// list-valued custom property breaks its Repository, and its permission level has no role_name.
func (api repoAPI) get(ctx context.Context, path string, into any) (*gh.Response, error) {
	return api.call(ctx, http.MethodGet, path, nil, into)
}

// call is get for any method. The empty path is the repository itself; body and into may be nil.
func (api repoAPI) call(ctx context.Context, method, path string, body, into any) (*gh.Response, error) {
	req, err := api.NewRequest(method, strings.TrimSuffix("repos/"+api.owner+"/"+api.name+"/"+path, "/"), body)
	if err != nil {
		return nil, err
	}
	return api.Do(ctx, req, into)
}

const (
	pageSize = 100
	// maxPages ends a list that never does. At 100,000 entries it is far beyond any real one.
	maxPages = 1000
)

// eachPage calls fetch for every page of a list, until fetch says that it has seen enough.
func eachPage(fetch func(gh.ListOptions) (resp *gh.Response, enough bool, err error)) error {
	page := 1
	for range maxPages {
		resp, enough, err := fetch(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil || enough || resp.NextPage == 0 {
			return err
		}
		page = resp.NextPage
	}
	return fmt.Errorf("the list has more than %d pages", maxPages)
}

var repoPath = regexp.MustCompile(`^([\w.-]+)/([\w.-]+)$`)

func splitPath(path string) (owner, name string, err error) {
	m := repoPath.FindStringSubmatch(path)
	if m == nil || !isSegment(m[1]) || !isSegment(m[2]) {
		return "", "", fmt.Errorf("%q is not a repository's owner/name: %w", path, vcs.ErrRejected)
	}
	return m[1], m[2], nil
}

// isSegment reports whether s, once escaped, stays one segment of a URL's path.
func isSegment(s string) bool {
	return s != "" && s != "." && s != ".." && !strings.Contains(s, "/")
}

// segment escapes a name for a URL's path, which go-github leaves to its caller.
func segment(what, name string) (string, error) {
	if !isSegment(name) {
		return "", fmt.Errorf("%q is not a %s: %w", name, what, vcs.ErrRejected)
	}
	return url.PathEscape(name), nil
}
