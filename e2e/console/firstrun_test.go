//go:build system

package console

import (
	"testing"

	"stategraph/e2e/browser"
	"stategraph/e2e/stage"
	"stategraph/internal/auth"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

func TestAnEmptyServerLeadsToAPlan(t *testing.T) {
	t.Parallel()
	for kind, connect := range map[sandbox.Kind]func(*browser.Tab, *sandbox.Forge){sandbox.GitHub: makeApp, sandbox.GitLab: pasteToken} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			forge := startForge(t, sandbox.Options{Kind: kind})
			w := &world{site: serve(t, must.Get(stage.Address()), "STATEGRAPH_FORGE_URLS="+forge.URL())}
			w.repo = must.Get(forge.CreateRepo("acme/infra", sandbox.Files{".stategraph/config.yml": "engine: {name: tofu}\n"}))

			tab := w.as("carol", auth.Admin).visit()
			tab.See("Get started", "1 worker can run your plans")
			connect(tab, forge)
			tab.See("Get started", "acme on 127.0.0.1")
			tab.InPlace(func() {
				w.plan("Add a subnet", resource("network", "subnet", "a"))
				tab.See("Your first run is here")
			})
			tab.Go(w.at("/settings/deliveries?outcome=handled"))
			tab.See("acme/infra#1")
			tab.Go(w.url)
			equal(t, "the first page", tab.URL().Path, "/t/default/runs")
		})
	}
}

func makeApp(tab *browser.Tab, forge *sandbox.Forge) {
	tab.Follow("Connect GitHub")
	tab.See("cannot reach this server")
	tab.Fill("Organization", "acme")
	tab.Choose("Address", forge.URL())
	for _, step := range []string{"Continue", "Create the App on GitHub", "Create GitHub App for acme", "Install it on GitHub", "Install"} {
		tab.Follow(step)
	}
}

func pasteToken(tab *browser.Tab, forge *sandbox.Forge) {
	tab.Follow("Connect GitLab")
	tab.Fill("Group", "acme")
	tab.Fill("Access token", forge.Token())
	tab.Choose("Address", forge.URL())
	tab.Follow("Connect the group")
	tab.See("The webhook is on 1 project")
	tab.Follow("Continue")
}
