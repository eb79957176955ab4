//go:build system

package data

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// newCluster starts a PostgreSQL that has none of the tenants' roles.
func newCluster(t *testing.T) (url string) {
	cluster := must.Get(postgres.StartPrivate(t.Context(), t.TempDir(), slog.New(slog.DiscardHandler), postgres.Disposable()))
	t.Cleanup(func() { must.Do(cluster.Stop()) })
	return cluster.URL()
}

// backUp and restore run the commands of docs/data.md.
func (w *world) backUp() {
	if w.database == "" {
		w.admin("backup", "stategraph.dump")
	} else {
		w.Run("pg_dump", "--format=custom", "--file=stategraph.dump", "--dbname="+w.database)
	}
}

// restore leaves the server stopped, with an empty disk.
func (w *world) restore() {
	must.Do(w.server.Stop())
	if w.dataDir = w.T.TempDir(); w.database == "" {
		w.admin("restore", "stategraph.dump")
		return
	}
	// Its user is no superuser, and is not the one who made the tables.
	admin := newCluster(w.T)
	w.Run("psql", "--dbname="+admin, "-c", "CREATE ROLE restored LOGIN CREATEROLE", "-c", "CREATE DATABASE restored OWNER restored")
	w.database = strings.NewReplacer("/postgres?", "/restored?", "user=stategraph", "user=restored").Replace(admin)
	w.Run("pg_restore", "--no-owner", "--no-acl", "--single-transaction", "--dbname="+w.database, "stategraph.dump")
}

func TestAllIsThereAfterAMove(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"external": pgtest.URL, "private": func(testing.TB) string { return "" }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, database(t))
			network, applied, saved := w.network(), w.planned("app", "1"), w.planned("db", "1")
			w.ask(applied, "apply", "Apply complete")
			network.SG("plan", "--var", "input=2", "--out", "saved.plan")
			reader := w.As(strings.TrimSpace(w.SG("keys", "create", "--name", "reader")))
			facts := func() []string {
				return []string{
					network.SG("states", "export"), w.admin("state", "acme/infra", "app"), w.admin("installations", "list"),
					reader.SG("query", "SELECT state_name, address, attributes FROM instances ORDER BY 1"),
					reader.SG("query", "SELECT dir, pull_number FROM locks"),
				}
			}
			before := facts()
			stage.Matches(t, strings.Join(before, ""), "the secret of network.*the secret of app.*acme.*network +terraform_data.it.*app +1")
			w.rest()

			w.backUp()
			w.restore()
			stage.Matches(t, w.admin("resume", "--nothing-lost"), "saved plans 0")
			w.start()

			verify.Equal(t, facts(), before)
			w.ask(saved, "apply", "Apply complete")
			network.SG("apply", "saved.plan")
			w.ask(w.planned("app", "2"), "apply", "locked by #1")
			verify.Equal(t, w.applied(), []string{"network", "app", "db", "network"})
		})
	}
}

func TestNothingIsAppliedTwiceAfterAnOlderBackup(t *testing.T) {
	t.Parallel()
	for name, startFirst := range map[string]bool{"the server starts first": true, "the operator resumes first": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, pgtest.URL(t))
			network, saved, queued, asked := w.network(), w.planned("saved", "1"), w.planned("queued", "1"), w.planned("asked", "1")
			network.SG("plan", "--var", "input=2", "--out", "saved.plan")
			w.Write("copy.plan", network.Read("saved.plan"))

			// The backup has a saved plan of each kind, a queued apply, and a command that awaits its answer.
			w.start("--no-worker", "--worker-token", "nobody-has-this-token")
			must.Get(queued.Comment(sandbox.Developer, "stategraph apply"))
			w.Until("the apply is queued", func() bool { return len(w.sql(`SELECT '' FROM runs WHERE state = 'queued'`)) == 1 })
			w.rest()
			slow := w.forge.Inject(sandbox.OpGetPull, sandbox.Block())
			must.Get(asked.Comment(sandbox.Developer, "stategraph apply-autoapprove"))
			w.backUp()
			slow.Clear()

			w.start()
			w.said(queued, 0, "Apply complete")
			w.said(asked, 0, "Apply complete")
			w.ask(saved, "apply", "Apply complete")
			network.SG("apply", "saved.plan")
			once := w.applied()
			verify.Equal(t, len(once), 5)
			w.Write("saved.tfstate", w.admin("state", "acme/infra", "saved"))
			w.Write("network.tfstate", network.SG("states", "export"))
			since := queued.Comments()[len(queued.Comments())-1].ID

			w.restore()
			if startFirst {
				w.start()
				w.said(queued, since, "Applies are on hold")
				w.said(asked, since, "Applies are on hold")
				w.ask(saved, "apply", "Applies are on hold")
				network.Refuses("applies are on hold", "apply", "../copy.plan")
				w.refusesTheHTTPBackend()
				doctor, _ := w.operator().Exits(1, "stategraph", "doctor", "--listen", w.address)
				stage.Matches(t, doctor, "applies are on hold")
				w.admin("resume")
			} else {
				stage.Matches(t, w.admin("resume"), "saved plans 4, waiting applies 1, unanswered commands 1")
				w.start()
				w.said(queued, since, "It may have run since")
			}
			for _, pull := range []*sandbox.Pull{saved, queued, asked} {
				w.ask(pull, "apply", "restored from a backup, and it may have been applied since.*stategraph plan")
			}
			network.Refuses("restored from a backup.*plan again", "apply", "../copy.plan")
			verify.Equal(t, w.applied(), once)

			// With their states brought up to date, the roots have nothing left to do, and new work goes through.
			w.admin("state", "acme/infra", "saved", "--load", "saved.tfstate")
			w.ask(saved, "plan", "(?i)no changes")
			network.SG("import", "tf", "--name", "network", "../network.tfstate")
			stage.Matches(t, network.SG("plan", "--var", "input=2"), "No changes")
			w.ask(w.planned("fresh", "1"), "apply", "Apply complete")
			verify.Equal(t, w.applied(), append(once, "fresh"))
		})
	}
}

func (w *world) refusesTheHTTPBackend() {
	backend := w.In("backend").With("TF_HTTP_ADDRESS=http://"+w.address+"/api/v1/states/other/backend", "TF_HTTP_LOCK_ADDRESS=http://"+w.address+"/api/v1/states/other/backend")
	backend.Write("main.tf", w.root("other", "1")+"terraform {\n  backend \"http\" {}\n}\n")
	backend.Run("tofu", "init")
	_, said := backend.Exits(1, "tofu", "apply", "-auto-approve", "-no-color")
	stage.Matches(w.T, said, `applies\s+are\s+on\s+hold`)
}

func TestTheCommandsRefuseToDoHarm(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.operator().Refuses("not on hold", "admin", "resume")
	w.operator().Refuses("is not a file", "admin", "backup", ".")
	w.operator().Refuses("use pg_dump", "admin", "backup", "x", "--database-url", "postgres:///elsewhere")
	w.operator().Refuses("another Stategraph server is using", "admin", "restore", "token")

	// A copy of the files is not noticed, so the operator says so.
	must.Do(w.server.Stop())
	w.backUp()
	w.operator().Refuses("holds a database already", "admin", "restore", "stategraph.dump")
	w.admin("hold")
	w.admin("resume")
	stage.Matches(t, w.admin("audit"), "applies-hold", "applies-resume")

	whole := w.Read("stategraph.dump")
	w.dataDir = t.TempDir()
	w.operator().Refuses("holds no database", "admin", "backup", "stategraph.dump")
	verify.Equal(t, w.Read("stategraph.dump") == whole, true)
	verify.Equal(t, must.Get(filepath.Glob(w.Path("*.part"))), nil)
	verify.Equal(t, must.Get(os.Stat(w.Path("stategraph.dump"))).Mode().Perm(), 0o600)
	w.Write("cut.dump", whole[:len(whole)-200])
	w.operator().Refuses("pg_restore", "admin", "restore", "cut.dump")
	w.admin("restore", "stategraph.dump")
	stage.Matches(t, w.admin("installations", "list"), "acme")
}
