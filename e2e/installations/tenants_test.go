package installations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

const (
	labsToken = "the-token-of-the-labs-pool"
	// building needs a build before anything else, and then has its drift checked.
	building = `engine: {name: tofu}
config_builder: {enabled: true, script: "echo '{}'"}
drift: {enabled: true, schedules: {nightly: {schedule: daily, tag_query: ""}}}
`
)

func (w *world) work(s *server, name, token string) {
	env := stage.Environ("STATEGRAPH_WORKER_TOKEN=" + token)
	worker, err := stage.Start(s.logFile, env, stage.Binary(w), "worker", "--server-url", s.url, "--worker-name", name, "--data-dir", w.TempDir())
	w.check(err)
	w.Cleanup(func() { w.check(worker.Stop()) })
}

func (w *world) column(query string) []string {
	w.Helper()
	rows, _ := pgtest.Connect(w.T, w.database).Query(w.Context(), query)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	w.check(err)
	return values
}

func TestEachTenantRunsOnItsOwnWorkers(t *testing.T) {
	w := newWorld(t, masterKey, "STATEGRAPH_TENANT=nobody")
	home, away := w.forge(sandbox.Options{}), w.forge(sandbox.Options{Kind: sandbox.GitLab})
	ours := w.repo(home, "acme/infra")
	theirs := must.Get(away.CreateRepo("acme/lab", sandbox.Files{".stategraph/config.yml": building, "base/main.tf": "\n"}))
	s := w.serve("--bindings", w.file(fmt.Sprintf(`
pools: {labs-main: {tenant: labs, default: true, token_file: %s, allow: &all [{repos: ["*:**"]}]}}
environments: {production: {allow: *all}}`, w.file(labsToken))))
	stage.Matches(w, s.log(), "a tenant that does not exist.*tenant=labs")
	w.work(s, "of-labs", labsToken)

	db := pgtest.Connect(t, w.database)
	labs := must.Get(tenant.Create(t.Context(), db, "labs"))
	w.add(0, home, "home", "acme", home.WebhookSecret())
	w.add(0, away, "away", "acme", otherSecret, "--tenant", labs.ID.String())
	w.admin(0, "update", "away", "--webhook-secret-file", w.file(away.WebhookSecret()))
	home.SetWebhookURL(s.url + route(sandbox.GitHub, "home"))
	away.SetWebhookURL(s.url + route(sandbox.GitLab, "away"))

	own, pull := w.open(ours, "ours"), w.open(theirs, "theirs")
	w.said(own, "1 to add")
	w.said(pull, "1 to add")
	w.say(pull, "stategraph apply")
	w.said(pull, "Apply complete")
	w.until("the drift check", func() bool { return strings.Contains(w.run(0, "admin", "drift"), "without drift: 1") })
	stage.Matches(w, w.run(0, "admin", "state", "acme/lab", "app"), "theirs")
	stage.Matches(w, w.run(0, "admin", "audit"), "acme/infra", "acme/lab")

	w.said(must.Get(theirs.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{
		".stategraph/config.yml": building + "workflows: [{tag_query: '', environment: production}]\n", "db/main.tf": "\n",
	}}})), "no environment .{1,6}production.{1,6} may plan")

	verify.Equal(t, w.column(`
		SELECT DISTINCT concat_ws(' ', t.name, CASE WHEN drift_id IS NOT NULL THEN 'drift' END, kind, CASE worker WHEN 'of-labs' THEN worker END)
		FROM runs r JOIN tenants t ON t.id = r.tenant_id WHERE attempt > 0 ORDER BY 1`),
		[]string{"default plan", "labs apply of-labs", "labs build of-labs", "labs drift plan of-labs", "labs plan of-labs"})
	owners := []string{"SELECT id, tenant_id FROM repositories"}
	for _, table := range w.column(`
		SELECT table_name::text FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND column_name = 'repository_id'`) {
		owners = append(owners, "SELECT repository_id, tenant_id FROM "+table)
	}
	verify.Equal(t, w.column(`
		SELECT r.path || ' ' || t.name FROM (`+strings.Join(owners, " UNION ")+`) o
		JOIN repositories r ON r.id = o.id JOIN tenants t ON t.id = o.tenant_id ORDER BY 1`), []string{"acme/infra default", "acme/lab labs"})
}

func TestInstallationsOfTwoTenants(t *testing.T) {
	w := newWorld(t, masterKey)
	forge := w.forge(sandbox.Options{})
	forge.AddUser("shop")
	plain := w.repo(forge, "acme/infra")
	built := must.Get(forge.CreateRepo("acme/built", sandbox.Files{".stategraph/config.yml": building}))
	s := w.serve()
	db := pgtest.Connect(t, w.database)
	must.Get(tenant.Create(t.Context(), db, "labs"))

	stage.Matches(w, w.add(1, forge, "lab", "acme", otherSecret, "--tenant", "lbas"), `--tenant: there is no tenant "lbas"`)
	stage.Matches(w, w.add(0, forge, "lab", "acme", forge.WebhookSecret(), "--tenant", "labs"), "only to the pools that have `tenant: labs`")
	stage.Matches(w, w.add(1, forge, "shop", "shop", forge.WebhookSecret()), "lab has the same webhook secret")
	stage.Matches(w, w.add(1, forge, "again", "acme", otherSecret), "connected already, as lab")
	w.add(0, forge, "shop", "shop", otherSecret)
	stage.Matches(w, w.admin(0, "list"), "^lab: .*tenant: labs\n.*shop: .*tenant: default\n")
	stage.Matches(w, w.admin(0, "list", "--tenant", "labs"), "^lab: .*/webhooks/github/lab\n$")

	// The built-in worker is idle, and still gets neither a plan nor a build.
	forge.SetWebhookURL(s.url + route(sandbox.GitHub, "lab"))
	const remedy = "has no default pool.*operator must add a pool to the bindings file, with tenant: labs and default: true"
	w.said(w.open(plain, "x"), remedy)
	pull := w.open(built, "x")
	w.said(pull, "builder has no pool to run in.*"+remedy)
	w.say(pull, "stategraph plan")
	w.until("the answer", func() bool { return len(pull.Comments()) == 3 })
	stage.Matches(w, pull.Comments()[2].Body, remedy)
	w.until("the drift problem", func() bool { return strings.Contains(w.run(0, "admin", "drift"), "has no default pool") })
	verify.Equal(t, w.column(`SELECT kind FROM runs`), []string{})
	stage.Matches(w, w.run(0, "doctor"), "labs has no default pool", "lab:acme/infra")

	// Neither the name nor the repositories pass to another tenant.
	w.admin(0, "remove", "lab")
	stage.Matches(w, w.add(1, forge, "lab", "acme", forge.WebhookSecret()), "once stood for another tenant")
	w.add(0, forge, "heir", "acme", forge.WebhookSecret())
	forge.SetWebhookURL(s.url + route(sandbox.GitHub, "heir"))
	w.open(plain, "y")
	w.answered(forge, "^403 .*acme/infra: it belongs to another tenant")

	must.Get(db.Exec(t.Context(), `UPDATE installations SET tenant_id = (SELECT id FROM tenants WHERE name = 'labs') WHERE name = 'shop'`))
	stage.Matches(w, w.admin(0, "list"), "shop: .*cannot be decrypted")
}
