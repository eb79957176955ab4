package graph

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
)

func TestTheFirstKeyIsPrivateAndCanBeReplaced(t *testing.T) {
	w := newWorld(t)
	file := filepath.Join(w.dataDir, "admin.key")
	old := strings.TrimSpace(string(must.Get(os.ReadFile(file))))
	verify.Equal(t, must.Get(os.Stat(file)).Mode(), 0o600)
	stage.Matches(t, w.Run("stategraph", "info"), `User: +admin`, `Operator: +true`, `default +\S+ +admin`)
	if strings.Contains(string(must.Get(os.ReadFile(w.log))), old) {
		t.Error("the key is in the log")
	}

	w.Run("stategraph", "admin", "reset-key", "--data-dir", w.dataDir, "--database-url", w.database)
	w.fails("revoked", "stategraph", "info")
	w.as("\ufeff"+string(must.Get(os.ReadFile(file)))).Run("stategraph", "info")
	w.as("").fails("set STATEGRAPH_API_KEY", "stategraph", "info")
	w.with("STATEGRAPH_API_BASE=").fails("set STATEGRAPH_API_BASE", "stategraph", "info")
	w.with("STATEGRAPH_API_BASE="+w.url+"/elsewhere").fails("404 Not Found, and not as Stategraph does", "stategraph", "info")
	w.fails("that is the key itself", "stategraph", "keys", "revoke", old)
}

// As in a container, on a server that was not the first to start.
func TestANewKeyCanBePrinted(t *testing.T) {
	w := newWorld(t)
	other := t.TempDir()
	key := w.Run("stategraph", "admin", "reset-key", "--print", "--data-dir", other, "--database-url", w.database,
		"--master-key", strings.TrimSpace(string(must.Get(os.ReadFile(filepath.Join(w.dataDir, "master.key"))))))
	stage.Matches(t, key, `^sgk_\S+\n?$`)
	verify.Equal(t, len(must.Get(os.ReadDir(other))), 0)
	w.fails("revoked", "stategraph", "info")
	stage.Matches(t, w.as(key).Run("stategraph", "console"), `/sign-in/link`)
}

func TestAPersonInSeveralTenantsNamesOne(t *testing.T) {
	w := newWorld(t)
	w.Run("stategraph", "tenants", "create", "--name", "payments")
	for _, tenant := range []string{"default", "payments"} {
		w.Run("stategraph", "members", "add", "carol", "--role", "apply", "--tenant", tenant)
	}
	carol := w.as(w.Run("stategraph", "keys", "create", "--name", "laptop", "--user", "carol", "--capability", "apply", "--state", "*", "--also-tenant", "payments"))
	carol.fails(`several tenants \(default, payments\)`, "stategraph", "states", "list")
	verify.Equal(t, carol.List("name", "tenants", "list"), []string{"default", "payments"})

	inPayments := carol.with("STATEGRAPH_TENANT_ID=" + carol.List("id", "tenants", "list")[1])
	stage.Matches(t, inPayments.Run("stategraph", "states", "create", "--name", "ledger"), `/backend\?tenant=`)
	verify.Equal(t, inPayments.List("name", "query", "TABLE states"), []string{"ledger"})
	verify.Equal(t, inPayments.List("name", "query", "TABLE states", "--tenant", "default"), nil)
	verify.Equal(t, w.List("name", "states", "list"), nil)
	inPayments.fails("needs the capability admin", "stategraph", "states", "delete", "--state", "ledger")

	w.Run("stategraph", "keys", "revoke", "laptop", "--tenant", "payments")
	inPayments.fails("no tenant", "stategraph", "states", "list")
	verify.Equal(t, w.List("name status", "keys", "list"), []string{"admin.key active", "laptop active"})
}

func TestADirectoryStaysTiedToItsState(t *testing.T) {
	w := newWorld(t)
	w.Write("a.tfstate", string(tf.File(1, nil, tf.Node("t.a"))))
	group := func() string { return string(w.read("stategraph.json")) }
	w.fails("say which state", "stategraph", "states", "summary")
	w.Write("cut.tfstate", `{"version": 4, "serial"`)
	w.fails("cut.tfstate was not imported: the state is truncated", "stategraph", "import", "tf", "--name", "app", "cut.tfstate")
	verify.Equal(t, len(must.Get(os.ReadDir(w.Dir))), 2)

	w.Run("stategraph", "import", "tf", "--name", "app", "a.tfstate")
	stage.Matches(t, group(), `^\{\n  "group_id": "`+w.List("group_id", "states", "list")[0]+`"\n\}\n$`)
	first := group()
	w.Run("stategraph", "states", "create", "--name", "app", "--workspace", "prod")
	_, notes := w.Exits(0, "stategraph", "import", "tf", "--name", "other", "a.tfstate")
	stage.Matches(t, notes, "names another state")
	verify.Equal(t, group(), first)

	// A variable that a step was given must not pick the workspace.
	w.Write("stategraph.json", "\ufeff"+strings.ReplaceAll(first, "\n", "\r\n"))
	stage.Matches(t, w.with("STATEGRAPH_WORKSPACE=prod").Run("stategraph", "states", "summary"), `State: +app\n`, `Instances: +1`)
	stage.Matches(t, w.Run("stategraph", "states", "summary", "--workspace", "prod"), `State: +app:prod\n`)
	w.fails("--state is empty", "stategraph", "states", "export", "--state", "")
	w.with("STATEGRAPH_FORCE=true").fails("give --force", "stategraph", "states", "delete", "--state", "app")

	w.Write("stategraph.json", "<<<<<<< HEAD")
	w.fails("stategraph.json must look like", "stategraph", "import", "tf", "--name", "other", "a.tfstate")
	w.Run("stategraph", "import", "tf", "--name", "other", "a.tfstate", "--relink")
	stage.Matches(t, w.Run("stategraph", "states", "summary"), `State: +other\n`)
}

func TestQueriesPrintInEachFormatAndSayWhenTheyHitALimit(t *testing.T) {
	w := newWorld(t, "--query-timeout", "3s")
	const sql = `SELECT 12345678901234567890.10 AS n, '=cmd' || chr(27) || '[2J' AS n, NULL AS z, '{"a": [1]}'::jsonb AS j`
	for format, want := range map[string]string{
		"table": "N                        N_2       Z  J\n12345678901234567890.10  =cmd [2J  -  {\"a\":[1]}\n",
		"csv":   "n,n_2,z,j\n12345678901234567890.10,'=cmd\x1b[2J,,\"{\"\"a\"\":[1]}\"\n",
		"json":  "[\n  {\n    \"n\": 12345678901234567890.10,\n    \"n_2\": \"=cmd\\u001b[2J\",\n    \"z\": null,\n    \"j\": {\n      \"a\": [\n        1\n      ]\n    }\n  }\n]\n",
	} {
		verify.Equal(t, w.Run("stategraph", "query", sql, "--format", format), want)
	}
	rows, notes := w.Exits(0, "stategraph", "query", "SELECT generate_series(1, 9) AS n", "--limit", "2", "--format", "csv")
	verify.Equal(t, rows, "n\n1\n2\n")
	stage.Matches(t, notes, "row limit of 2")
	w.fails("3s", "stategraph", "query", "WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT 1 FROM r) SELECT count(*) FROM r")
	w.fails("write it as `stategraph query SQL`", "stategraph", "query", "SELECT", "1")
	stage.Matches(t, w.Run("stategraph", "sql", "schema"), `dependencies +dependent_id +uuid`)
	for _, listing := range []string{"states", "tx", "runs", "locks"} {
		verify.Equal(t, w.Run("stategraph", listing, "list", "--format", "json"), "[]\n")
	}
}
