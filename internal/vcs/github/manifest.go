package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"stategraph/internal/vcs/adapter"
)

// APIOf is the API of the GitHub whose pages are at web.
func APIOf(web *url.URL) string {
	if isHosted(web.Hostname()) {
		return web.Scheme + "://api." + web.Host
	}
	return web.String() + "/api/v3"
}

// Manifest describes an App for GitHub to create. It is private, so only its owner can install it.
type Manifest struct {
	// Name can be changed on GitHub's form.
	Name, HomeURL, WebhookURL string
	// CreatedURL is where the browser brings the code for [Convert], and InstalledURL where it goes after installing.
	CreatedURL, InstalledURL string
}

// JSON is the value of the form's field "manifest".
func (m Manifest) JSON() string {
	// A merge queue is optional, so an App that was made by hand is not asked for it.
	permissions, events := map[string]string{"metadata": "read", "merge_queues": "read"}, []string{"merge_group"}
	for _, p := range appPermissions {
		if permissions[p.key] != "write" {
			permissions[p.key] = p.level
		}
	}
	for _, e := range neededEvents {
		events = append(events, e[0])
	}
	type hook struct {
		URL string `json:"url"`
	}
	data, _ := json.Marshal(struct { // Strings always encode.
		Name        string            `json:"name"`
		URL         string            `json:"url"`
		Hook        hook              `json:"hook_attributes"`
		RedirectURL string            `json:"redirect_url"`
		SetupURL    string            `json:"setup_url"`
		Public      bool              `json:"public"`
		Permissions map[string]string `json:"default_permissions"`
		Events      []string          `json:"default_events"`
	}{m.Name, m.HomeURL, hook{m.WebhookURL}, m.CreatedURL, m.InstalledURL, false, permissions, events})
	return string(data)
}

// ManifestForm is where a browser posts a manifest: for an organization, or for whoever is signed in if that is empty.
func ManifestForm(web *url.URL, organization, state string) string {
	form := web.String()
	if organization != "" {
		form += "/organizations/" + url.PathEscape(organization)
	}
	return form + "/settings/apps/new?state=" + url.QueryEscape(state)
}

// NewApp is an App that was made from a manifest. GitHub tells its secrets only once.
type NewApp struct {
	ID            int64  `json:"id"`
	Key           string `json:"pem"`
	WebhookSecret string `json:"webhook_secret"`
	// Page is its public page.
	Page  string `json:"html_url"`
	Owner struct {
		Login string `json:"login"`
	} `json:"owner"`
}

// InstallURL is where its owner chooses the repositories.
func (a NewApp) InstallURL() string { return a.Page + "/installations/new" }

// Convert trades the code that a browser brought back for the App. A code works once, within an hour.
func Convert(ctx context.Context, apiURL, code string) (app NewApp, err error) {
	site, err := parseSite(apiURL)
	if err != nil {
		return app, err
	}
	if code, err = segment("code", code); err != nil {
		return app, err
	}
	pool := adapter.NewPool()
	defer pool.CloseIdleConnections()
	api := (&Client{site: site, pool: pool}).newAPI(credentials{token: func(context.Context) (string, error) { return "", nil }})
	req, err := api.NewRequest(http.MethodPost, "app-manifests/"+code+"/conversions", nil)
	if err == nil {
		_, err = api.Do(ctx, req, &app)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The URL holds the code, which is still worth the App's key.
	}
	if err != nil {
		return NewApp{}, fmt.Errorf("fetch the new App: %w", explain(err, needNoAllowList))
	}
	if page, err := url.Parse(app.Page); err != nil || !adapter.SameOrigin(page, site.web) || !isSegment(app.Owner.Login) {
		return NewApp{}, fmt.Errorf("the new App has no owner, or its page is not on %s: give the address that GitHub has for itself", site.web)
	}
	return app, nil
}
