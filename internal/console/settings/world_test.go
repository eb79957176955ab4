package settings_test

import (
	"context"
	"net/http/httptest"
	"os"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/settings"
	"stategraph/internal/inbox"
	"stategraph/internal/installation"
	"stategraph/internal/jobs"
	"stategraph/internal/placement"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/repo"
	"stategraph/internal/sandbox"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const (
	base      = "/t/labs/settings"
	poolToken = "the-token-of-a-pool"
)

// world is a console with the tenants labs, whose admin is at hand, and shop.
type world struct {
	*consoletest.Site
	t                *testing.T
	service          installation.Service
	admin, neighbour *consoletest.Visitor
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Site: consoletest.New(t), t: t}
	w.service = installation.Service{Pool: w.Pool, Keys: w.Keys, Operator: w.Tenant(tenant.OperatorName).ID}
	bindings := placement.Bindings{Pools: map[string]placement.Pool{
		"lab": {Tenant: "labs", Default: true, Token: poolToken}, "gpu": {Tenant: "labs", Labels: []string{"large"}, Token: poolToken},
	}}
	w.Serve(settings.Pages{Pool: w.Pool, Auth: w.Auth, Pools: bindings.PoolsOf, Desk: installation.Desk{Service: w.service, PublicURL: w.URL}})
	w.admin, w.neighbour = w.Member("labs", auth.Admin), w.Member("shop", auth.Admin)
	return w
}

// connected adds the installation research of labs, whose webhooks reach a real inbox. No job runs.
type connected struct {
	*world
	forge *sandbox.Forge
	repo  *sandbox.Repo
	inbox *inbox.Inbox
	// server takes the webhooks.
	server string
}

func connect(t *testing.T, kind sandbox.Kind) *connected {
	ctx, w := t.Context(), &connected{world: newWorld(t)}
	w.forge = must.Get(sandbox.Start(sandbox.Options{Kind: kind, Dir: t.TempDir()}))
	t.Cleanup(func() { must.Do(w.forge.Close()) })
	w.forge.AddUser("acme")
	w.repo = must.Get(w.forge.CreateRepo("acme/infra", sandbox.Files{"README.md": ""}))
	in := must.Get(w.service.Add(ctx, w.Tenant("labs"), installation.Installation{
		Name: "research", Forge: installation.Kind(kind), APIURL: w.forge.APIURL(), Owner: "acme",
		Credentials: installation.Credentials{Token: w.forge.Token(), WebhookSecret: w.forge.WebhookSecret()},
	}))
	registry := &installation.Registry{Service: w.service, Log: w.Log, Hide: func(...string) {}}
	must.Do(registry.Open(ctx, nil))
	w.inbox = &inbox.Inbox{
		Pool: w.Pool, Queue: must.Get(jobs.New(w.Pool, w.Log)), Installations: registry, Log: w.Log,
		Allowlist:          must.Get(repo.ParseAllowlist([]string{"research:acme/infra"}, "")),
		DefaultBranchMoved: func(context.Context, repo.Repository) error { return nil },
	}
	server := httptest.NewServer(must.Get(registry.Webhooks(w.inbox.From, w.inbox.Journal.Unverified)))
	t.Cleanup(server.Close)
	w.server = server.URL
	w.forge.SetWebhookURL(server.URL + in.WebhookPath())
	return w
}

func onBothForges(t *testing.T, test func(*testing.T, *connected)) {
	t.Parallel()
	for _, kind := range []sandbox.Kind{sandbox.GitHub, sandbox.GitLab} {
		t.Run(string(kind), func(t *testing.T) { test(t, connect(t, kind)) })
	}
}

func open(r *sandbox.Repo) *sandbox.Pull {
	return must.Get(r.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{"main.tf": ""}}}))
}

// deliveries is that page, once the journal is written.
func (w *connected) deliveries(query string) consoletest.Page {
	must.Do(w.inbox.Journal.Flush(w.t.Context(), w.Pool))
	return w.admin.Get(base + "/deliveries?" + query)
}
