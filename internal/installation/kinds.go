package installation

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"stategraph/internal/vcs"
	"stategraph/internal/vcs/github"
	"stategraph/internal/vcs/gitlab"
	"stategraph/internal/vcs/ratelimit"
)

// Kind is a kind of forge.
type Kind string

// The kinds of forge.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
)

// Client is a forge's adapter.
type Client interface {
	vcs.Forge
	vcs.Inspector
}

// kind is all that the server knows of a forge besides its adapter.
type kind struct {
	connect func(apiURL string, c Credentials, limits *ratelimit.Board) (Client, error)
	// disablesHooks is true if a few refusals in a row make the forge stop sending a webhook.
	disablesHooks        bool
	pullSign             string
	publicAPI, publicWeb string
	// title, owner and variables are for messages.
	title, owner, variables string
	ownerSections           bool
}

var kinds = map[Kind]kind{
	GitHub: {
		connect: func(apiURL string, c Credentials, limits *ratelimit.Board) (Client, error) {
			return github.New(github.Options{APIURL: apiURL, Token: c.Token, AppID: c.AppID, PrivateKey: []byte(c.AppKey), Limits: limits})
		},
		pullSign: "#", publicAPI: "https://api.github.com", publicWeb: "https://github.com", title: "GitHub",
		owner: "the GitHub organization or user that holds the repositories", variables: "STATEGRAPH_GITHUB_TOKEN, or the App's id and key,",
	},
	GitLab: {
		connect: func(apiURL string, c Credentials, limits *ratelimit.Board) (Client, error) {
			if c.AppID != 0 || c.AppKey != "" {
				return nil, errors.New("GitLab has no Apps: give an access token")
			}
			return gitlab.New(gitlab.Options{APIURL: apiURL, Token: c.Token, Limits: limits})
		},
		ownerSections: true, disablesHooks: true, pullSign: "!", publicAPI: "https://gitlab.com/api/v4", publicWeb: "https://gitlab.com", title: "GitLab",
		owner: "the GitLab group, by its id or its path", variables: "STATEGRAPH_GITLAB_TOKEN",
	},
}

// Connect checks the address and the credentials, and returns the adapter. It does not call the forge.
func (in Installation) Connect() (Client, error) { return in.connect(nil) }

func (in Installation) connect(limits *ratelimit.Board) (Client, error) {
	k, ok := kinds[in.Forge]
	if !ok {
		return nil, fmt.Errorf("this version of Stategraph knows no forge %q", in.Forge)
	}
	return k.connect(in.APIURL, in.Credentials, limits)
}

// API is the address of the forge's API.
func (in Installation) API() string {
	return cmp.Or(strings.TrimSpace(in.APIURL), kinds[in.Forge].publicAPI)
}

// Site names the forge itself, within which a repository's id is unique. Several installations may share one.
func (in Installation) Site() string { return string(in.Forge) + " " + in.host() }

func (in Installation) host() string {
	u, err := url.Parse(strings.ToLower(in.API()))
	if err != nil {
		return "" // Connect refuses it
	}
	host := strings.TrimSuffix(strings.TrimSuffix(u.Host, ":443"), ":80")
	// GitHub's hosted sites answer under both names.
	if web := strings.TrimPrefix(host, "api."); in.Forge == GitHub && (web == "github.com" || strings.HasSuffix(web, ".ghe.com")) {
		host = web
	}
	return host
}
