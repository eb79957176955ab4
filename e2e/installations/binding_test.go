package installations_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/api"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

func TestAStateIsBoundToARepositoryThatHasSentNoWebhook(t *testing.T) {
	w := newWorld(t, masterKey)
	hub, lab := w.forge(sandbox.Options{}), w.forge(sandbox.Options{Kind: sandbox.GitLab})
	w.repo(hub, "acme/infra")
	w.repo(lab, "acme/infra")
	w.repo(hub, "acme/private")
	remote := strings.TrimSuffix(strings.TrimPrefix(w.repo(lab, "acme/app").Address().CloneURL, "http://"), ".git")
	w.env = append(append(w.env, stage.ForgeEnv(hub)...), stage.ForgeEnv(lab)...)
	dataDir := t.TempDir()
	s := w.serve("--repo-allowlist", "github:acme/infra,gitlab:acme/*", "--data-dir", dataDir)
	key := string(must.Get(os.ReadFile(filepath.Join(dataDir, "admin.key"))))
	w.env = append(w.env, "STATEGRAPH_API_BASE="+s.url, "STATEGRAPH_API_KEY="+key)
	must.Get(client.Post[graph.State](t.Context(), must.Get(client.New(s.url, key, "")), client.Call{Path: []string{"states"}}, api.StateRequest{Name: "net"}))

	bind := func(status int, repository string) string {
		return w.run(status, "states", "bind", "net", "--repo", repository, "--dir", "net")
	}
	stage.Matches(w, bind(1, "acme/absent"), "knows no repository")
	stage.Matches(w, bind(1, "acme/private"), "STATEGRAPH_REPO_ALLOWLIST")
	stage.Matches(w, bind(1, "acme/infra"), "github:acme/infra or gitlab:acme/infra")
	stage.Matches(w, bind(1, "example.com/acme/infra"), "if you mean github:acme/infra")
	stage.Matches(w, bind(0, "gitlab:acme/infra"), "Bound net to net in acme/infra")
	stage.Matches(w, w.run(1, "states", "bind", "net", "--unbind", "--dir", "net"), "or else --unbind")
	stage.Matches(w, w.run(0, "states", "bind", "net", "--unbind"), "bound to no directory")
	stage.Matches(w, bind(0, remote), "in acme/app")
	stage.Matches(w, w.run(0, "query", "SELECT name, repository, dir FROM states"), "net +acme/app +net")
}
