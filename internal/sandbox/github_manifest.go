package sandbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// OpConvertManifest trades a code for the App's secrets. It needs no credentials.
const OpConvertManifest Op = "convert-manifest"

const githubAppPage = "/github-apps/" + githubAppSlug

// manifest is what a browser posts to have an App made.
type manifest struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	Hook struct {
		URL string `json:"url"`
	} `json:"hook_attributes"`
	RedirectURL string            `json:"redirect_url"`
	SetupURL    string            `json:"setup_url"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events"`

	owner, state string
}

// githubEventNeeds gives the permission without which an App cannot have an event.
var githubEventNeeds = map[string]string{
	"issue_comment": "issues", "merge_group": "merge_queues", "pull_request": "pull_requests", "pull_request_review": "pull_requests", "push": "contents",
}

func (m manifest) valid() bool {
	return m.URL != "" && m.Hook.URL != "" && m.RedirectURL != "" &&
		!slices.ContainsFunc(m.Events, func(event string) bool { return m.Permissions[githubEventNeeds[event]] == "" })
}

// routeGitHubPages serves stand-ins for the pages on which [TokenOwner] makes the App and installs it.
func (f *Forge) routeGitHubPages(mux *http.ServeMux) {
	mux.HandleFunc("POST /settings/apps/new", f.offerApp)
	mux.HandleFunc("POST /organizations/{org}/settings/apps/new", f.offerApp)
	mux.HandleFunc("POST /settings/apps", f.createApp)
	mux.HandleFunc("GET "+githubAppPage+"/installations/new", func(w http.ResponseWriter, r *http.Request) {
		showForm(w, form{Title: "Install the App", Action: r.URL.Path, Button: "Install"})
	})
	mux.HandleFunc("POST "+githubAppPage+"/installations/new", f.installApp)
}

type form struct{ Title, Action, Button string }

var formPage = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en"><title>{{.Title}}</title><link rel="icon" href="data:,">
<main><h1>{{.Title}}</h1><form method="post" action="{{.Action}}"><button>{{.Button}}</button></form></main>`))

func showForm(w http.ResponseWriter, f form) {
	_ = formPage.Execute(w, f) // It fails only for a browser that has gone.
}

func (f *Forge) offerApp(w http.ResponseWriter, r *http.Request) {
	m := manifest{owner: cmp.Or(r.PathValue("org"), TokenOwner), state: r.URL.Query().Get("state")}
	if json.Unmarshal([]byte(r.PostFormValue("manifest")), &m) != nil || !m.valid() {
		http.Error(w, "Invalid GitHub App configuration", http.StatusUnprocessableEntity)
		return
	}
	f.update(func() { f.app.offered = m })
	showForm(w, form{Title: "Create " + m.Name, Action: "/settings/apps", Button: "Create GitHub App for " + m.owner})
}

func (f *Forge) createApp(w http.ResponseWriter, r *http.Request) {
	code := rand.Text()
	var m manifest
	f.update(func() {
		if m = f.app.offered; m.valid() {
			f.app.made, f.app.offered, f.app.code, f.hookURL = m, manifest{}, code, m.Hook.URL
			f.app.enabled.Store(true)
		}
	})
	if !m.valid() {
		http.NotFound(w, r)
		return
	}
	http.Redirect(w, r, m.RedirectURL+"?"+url.Values{"code": {code}, "state": {m.state}}.Encode(), http.StatusFound)
}

func (f *Forge) installApp(w http.ResponseWriter, r *http.Request) {
	var (
		m  manifest
		id int64
	)
	f.update(func() {
		m, id = f.app.made, f.installationFor(f.app.made.owner)
		for _, repo := range f.repos {
			if fold(repo.owner()) == fold(m.owner) {
				repo.installation = id
			}
		}
	})
	if m.SetupURL == "" {
		http.NotFound(w, r)
		return
	}
	http.Redirect(w, r, m.SetupURL+"?setup_action=install&installation_id="+strconv.FormatInt(id, 10), http.StatusFound)
}

func (c *githubCall) convertManifest() reply {
	f := c.forge
	if c.req.PathValue("code") != f.app.code {
		return notFound()
	}
	key, err := f.AppPrivateKey()
	if err != nil {
		return failure(http.StatusInternalServerError, err.Error())
	}
	f.app.code = ""
	o := f.githubAppInFull()
	o["pem"], o["webhook_secret"], o["client_id"], o["client_secret"] = string(key), f.secret, "Iv1.sandbox", rand.Text()
	return reply{http.StatusCreated, o}
}
