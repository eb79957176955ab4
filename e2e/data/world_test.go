//go:build system

package data

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

const config = `engine: {name: tofu}
access_control: {policies: [{tag_query: "", apply_autoapprove: ["*"]}]}
`

var firstKey = strings.Repeat("01", 32)

// world is a forge, which is connected as a stored installation, and an operator's shell.
type world struct {
	*stage.Shell
	forge *sandbox.Forge
	repo  *sandbox.Repo
	// database is empty for a private one.
	database, dataDir string
	// address is where webhooks and the shell go, whichever server is there.
	address string
	server  *stage.Process
}

func newWorld(t *testing.T, database string) *world {
	w := &world{database: database, dataDir: t.TempDir(), address: must.Get(stage.Address())}
	w.forge = must.Get(sandbox.Start(sandbox.Options{Dir: t.TempDir()}))
	t.Cleanup(func() { w.forge.Close() })
	w.forge.AddUser("acme")
	w.forge.SetWebhookURL("http://" + w.address + "/webhooks/github/acme")
	w.repo = must.Get(w.forge.CreateRepo("acme/infra", sandbox.Files{".stategraph/config.yml": config}))

	w.Shell = stage.NewShell(t, "http://"+w.address, "").With("STATEGRAPH_MASTER_KEY=" + firstKey)
	w.start()
	w.Shell = w.As(string(must.Get(os.ReadFile(filepath.Join(w.dataDir, "admin.key")))))
	w.Write("token", w.forge.Token())
	w.Write("secret", w.forge.WebhookSecret())
	w.admin("installations", "add", "acme", "--forge", "github", "--api-url", w.forge.APIURL(), "--owner", "acme",
		"--token-file", "token", "--webhook-secret-file", "secret")
	w.Until("the server has the installation", func() bool { return strings.Contains(w.Read("log-"+w.address), "installation=acme") })
	return w
}

// operator is the shell with the server's storage.
func (w *world) operator() *stage.Shell {
	return w.With("STATEGRAPH_DATA_DIR="+w.dataDir, "STATEGRAPH_DATABASE_URL="+w.database)
}

func (w *world) admin(args ...string) string {
	w.T.Helper()
	return w.operator().SG(append([]string{"admin"}, args...)...)
}

func (w *world) serve(address, dataDir string, flags ...string) *stage.Process {
	w.T.Helper()
	return stage.Serve(w.T, w.Path("log-"+address), stage.Environ(w.operator().Env...), address, append([]string{"--data-dir", dataDir}, flags...)...)
}

// start replaces the server.
func (w *world) start(flags ...string) {
	w.T.Helper()
	if w.server != nil {
		must.Do(w.server.Stop())
	}
	w.server = w.serve(w.address, w.dataDir, flags...)
}

// root is a module that adds a line to a file each time that it is applied.
func (w *world) root(name, input string) string {
	return fmt.Sprintf(`variable "input" { default = %q }
resource "terraform_data" "it" {
  triggers_replace = var.input
  provisioner "local-exec" { command = "echo %s >> %s" }
}
output "secret" {
  value     = "the secret of %[2]s"
  sensitive = true
}
`, input, name, w.Path("applied"))
}

// applied lists the roots that have really been applied, in order.
func (w *world) applied() []string { return strings.Fields(w.Read("applied")) }

// planned opens a pull request that changes a root without a backend, and waits for its plan.
func (w *world) planned(dir, input string) *sandbox.Pull {
	w.T.Helper()
	pull := must.Get(w.repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{dir + "/main.tf": w.root(dir, input)}}}))
	w.said(pull, 0, "1 to add")
	return pull
}

// ask comments, and waits for an answer.
func (w *world) ask(pull *sandbox.Pull, command, answer string) {
	w.T.Helper()
	w.said(pull, must.Get(pull.Comment(sandbox.Developer, "stategraph "+command)), answer)
}

func (w *world) said(pull *sandbox.Pull, after int64, pattern string) {
	w.T.Helper()
	matches := regexp.MustCompile("(?s)" + pattern).MatchString
	defer func() {
		if w.T.Failed() {
			w.T.Logf("the comments: %+v", pull.Comments())
		}
	}()
	w.Until("a comment says "+pattern, func() bool {
		return slices.ContainsFunc(pull.Comments(), func(c sandbox.Comment) bool { return c.ID > after && matches(c.Body) })
	})
}

// network makes a state of the graph, applies it, and returns the shell in its root.
func (w *world) network() *stage.Shell {
	network := w.In("network")
	network.Write("main.tf", w.root("network", "1"))
	network.SG("states", "create", "--name", "network")
	network.Apply()
	return network
}

// sql returns the texts that a query of the server's own tables gives.
func (w *world) sql(query string) []string {
	url := w.database
	if url == "" {
		url = must.Get(postgres.PrivateURL(w.dataDir))
	}
	conn := must.Get(pgx.Connect(w.T.Context(), url))
	defer conn.Close(w.T.Context())
	rows, _ := conn.Query(w.T.Context(), query)
	return must.Get(pgx.CollectRows(rows, pgx.RowTo[string]))
}

// rest waits until the server has acted on all that it has heard, and told the forge.
func (w *world) rest() {
	w.T.Helper()
	w.Until("the server is at rest", func() bool {
		return len(w.sql(`SELECT '' FROM wakeups UNION SELECT '' FROM outbox WHERE done_at IS NULL`)) == 0
	})
}
