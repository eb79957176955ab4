package installation

import (
	"cmp"
	"context"
	"net/http"
	"path"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/google/uuid"

	"stategraph/webhook"
)

// nameParam may name the installation in the URL of a GitLab webhook. It proves nothing.
const nameParam = "installation"

// Stores gives the store for the deliveries that an installation's secret has verified.
type Stores func(*Connection) webhook.Store

// Unverified is told of each request whose secret was wrong. One that names no installation is the operator's concern.
type Unverified func(tenant uuid.UUID, installation string)

// WebhookPath is where the installation's webhooks are sent. GitLab's carry their secret, which tells whose they
// are. GitHub's are only signed with it, so each installation has a route of its own.
func (in Installation) WebhookPath() string {
	if in.Stored() && in.Forge == GitHub {
		return "/webhooks/github/" + in.Name
	}
	return "/webhooks/" + string(in.Forge)
}

// Unwanted is the answer to a webhook about a repository that the operator has left out. Where refusals get a webhook
// disabled, one busy project would otherwise silence its whole group.
func (in Installation) Unwanted() error {
	if kinds[in.Forge].disablesHooks {
		return webhook.ErrIgnored
	}
	return webhook.ErrRefused
}

// Webhooks returns the handler for every [Installation.WebhookPath].
func (r *Registry) Webhooks(stores Stores, unverified Unverified) (http.Handler, error) {
	gitLab, err := webhook.NewGitLab(func(ctx context.Context) (hooks []webhook.GitLabHook, _ error) {
		// A stored secret holds from the moment that it is set, on every replica.
		if err := r.Refresh(ctx); err != nil {
			return nil, err
		}
		for _, c := range r.All() {
			if c.Forge == GitLab {
				hooks = append(hooks, webhook.GitLabHook{Secret: c.Credentials.WebhookSecret, Store: stores(c)})
			}
		}
		return hooks, nil
	}, r.Log)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("/webhooks/gitlab", gitLab)
	mux.HandleFunc("/webhooks/github", func(w http.ResponseWriter, req *http.Request) { r.serveGitHub(w, req, string(GitHub), stores) })
	mux.HandleFunc("/webhooks/github/{name}", func(w http.ResponseWriter, req *http.Request) {
		if err := r.Refresh(req.Context()); err != nil {
			r.Log.Error("webhook secrets not read", "error", err)
			http.Error(w, "the signature could not be checked: send the delivery again", http.StatusInternalServerError)
			return
		}
		r.serveGitHub(w, req, req.PathValue("name"), stores)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		answer := middleware.NewWrapResponseWriter(w, req.ProtoMajor)
		if mux.ServeHTTP(answer, req); answer.Status() != http.StatusUnauthorized {
			return
		}
		if c := r.addressee(req); c != nil {
			unverified(c.Tenant, c.Name)
		} else if req.Header.Get("X-GitHub-Event") != "ping" { // A new App's comes before the App is stored.
			unverified(r.Service.Operator, "")
		}
	}), nil
}

// addressee is the installation that a request's URL is for, or nil.
func (r *Registry) addressee(req *http.Request) *Connection {
	c := (*r.current.Load())[cmp.Or(req.URL.Query().Get(nameParam), path.Base(req.URL.Path))]
	if c == nil || c.WebhookPath() != req.URL.Path {
		return nil
	}
	return c
}

func (r *Registry) serveGitHub(w http.ResponseWriter, req *http.Request, name string, stores Stores) {
	if c := (*r.current.Load())[name]; c != nil && c.Forge == GitHub {
		// This fails only without a secret, as when the row cannot be decrypted.
		if hooks, err := webhook.NewGitHub(c.Credentials.WebhookSecret, stores(c), r.Log); err == nil {
			hooks.ServeHTTP(w, req)
			return
		}
	}
	const reason = "no installation has this address: `stategraph admin installations list` shows theirs"
	r.Log.Warn("webhook turned away", "code", http.StatusUnauthorized, "reason", reason, "from", req.RemoteAddr)
	http.Error(w, reason, http.StatusUnauthorized)
}
