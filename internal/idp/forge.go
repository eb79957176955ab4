package idp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/oauth2"

	"stategraph/internal/auth"
)

// maxProfile bounds a forge's description of a user, in bytes.
const maxProfile = 1 << 20

// forge signs people in as FORGE:LOGIN, since the same login on two forges may be two people.
type forge struct {
	label string
	// site is the forge's web address, and profile the API's route for a token's own user.
	site, profile string
	grant         grant
}

// GitHub signs people in with an OAuth app or a GitHub App, and asks for no scope. Neither address ends in a slash.
func GitHub(client Client, site, api string) Provider {
	return forge{label: "GitHub", site: site, profile: api + "/user", grant: grant{client: client, endpoint: oauthUnder(site+"/login", "access_token")}}
}

// GitLab signs people in with an application that has the scope read_user. Neither address ends in a slash.
func GitLab(client Client, site, api string) Provider {
	return forge{label: "GitLab", site: site, profile: api + "/user", grant: grant{client: client, endpoint: oauthUnder(site, "token"), scopes: []string{"read_user"}}}
}

func oauthUnder(base, tokenRoute string) oauth2.Endpoint {
	return oauth2.Endpoint{AuthURL: base + "/oauth/authorize", TokenURL: base + "/oauth/" + tokenRoute, AuthStyle: oauth2.AuthStyleInParams}
}

func (f forge) ID() string    { return strings.ToLower(f.label) }
func (f forge) Label() string { return f.label }

func (f forge) Begin(_ context.Context, a Attempt) (string, error) { return f.grant.begin(a), nil }

func (f forge) Finish(ctx context.Context, a Attempt, code string) (auth.Account, error) {
	token, err := f.grant.finish(ctx, a, code)
	if err != nil {
		return auth.Account{}, err
	}
	account, err := f.holder(ctx, token)
	if err != nil {
		return account, fmt.Errorf("ask who the user is: %w", err)
	}
	return account, nil
}

func (f forge) holder(ctx context.Context, token *oauth2.Token) (auth.Account, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.profile, nil)
	if err != nil {
		return auth.Account{}, err
	}
	token.SetAuthHeader(req)
	resp, err := httpClient.Do(req)
	if err != nil {
		return auth.Account{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return auth.Account{}, fmt.Errorf("%s answered %s", f.profile, resp.Status)
	}
	var user struct {
		ID int64 `json:"id"`
		// Login is GitHub's word, and Username GitLab's.
		Login    string `json:"login"`
		Username string `json:"username"`
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxProfile)).Decode(&user); err != nil {
		return auth.Account{}, err
	}
	login := cmp.Or(user.Login, user.Username)
	if user.ID == 0 || login == "" {
		return auth.Account{}, errors.New("the answer has no id or no login")
	}
	return auth.Account{Issuer: f.site, Subject: strconv.FormatInt(user.ID, 10), Name: f.ID() + ":" + login}, nil
}
