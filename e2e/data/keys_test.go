//go:build system

package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// sealedWith lists the columns that hold a value which a data key sealed. It knows nothing of which columns should.
func (w *world) sealedWith(key int) (found []string) {
	for _, column := range w.sql(`
		SELECT table_name || '.' || column_name FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND data_type = 'bytea' AND table_name <> 'key_wraps' ORDER BY 1`) {
		table, _, _ := strings.Cut(column, ".")
		found = append(found, w.sql(fmt.Sprintf(`SELECT DISTINCT '%[1]s' FROM %[2]s WHERE substring(%[1]s FOR 5) = '\x01%08[3]x'`, column, table, key))...)
	}
	return found
}

func TestTwoServersChangeTheirKeysWithoutStopping(t *testing.T) {
	t.Parallel()
	secondKey := strings.Repeat("02", 32)
	w := newWorld(t, newCluster(t))
	network, applied, saved := w.network(), w.planned("app", "1"), w.planned("db", "1")
	w.ask(applied, "apply", "Apply complete")
	w.admin("signing-key", "replace")
	network.SG("plan", "--var", "input=2", "--out", "saved.plan")
	exported, kept := network.SG("states", "export"), w.admin("state", "acme/infra", "app")
	names := func(s *stage.Shell) []string {
		return strings.Fields(s.SG("query", "SELECT name FROM states WHERE NOT mirror", "--format", "csv"))
	}
	verify.Equal(t, names(w.Shell), []string{"name", "network"})
	const passwords = `SELECT coalesce(rolpassword, 'none') FROM pg_authid WHERE rolname LIKE 'stategraph_query_%'`
	before := w.sealedWith(1)
	for _, column := range []string{"installations.sealed", "instances.sealed", "kept_states.sealed", "nodes.hash", "plan_parts.sealed", "tasks.plan"} {
		verify.Equal(t, slices.Contains(before, column), true)
	}

	// One server has the new key, and the other restarts with only the old one.
	changing, otherAddress := []string{"--master-key", secondKey, "--old-master-key", firstKey}, must.Get(stage.Address())
	w.serve(otherAddress, t.TempDir(), changing...)
	w.start()
	w.Shell = w.With("STATEGRAPH_MASTER_KEY=" + secondKey)
	w.operator().Refuses("runs with another master key", "admin", "rotate-key")

	w.start(changing...)
	stage.Matches(t, w.admin("rotate-key"), `Data key 2 is in use. Master keys retired: 1`, `again: [1-9]`)
	verify.Equal(t, w.sealedWith(1), nil)
	verify.Equal(t, w.sealedWith(2), before)
	verify.Equal(t, w.sql(passwords), []string{"none"})
	w.operator().Refuses("different master key", "serve", "--listen", "127.0.0.1:0", "--master-key", firstKey)

	// Neither server has restarted since.
	verify.Equal(t, w.admin("state", "acme/infra", "app"), kept)
	for _, s := range []*stage.Shell{network, network.With("STATEGRAPH_API_BASE=http://" + otherAddress)} {
		verify.Equal(t, s.SG("states", "export"), exported)
		verify.Equal(t, names(s), []string{"name", "network"})
	}
	w.forge.SetWebhookURL("http://" + otherAddress + "/webhooks/github/acme")
	w.ask(saved, "apply", "Apply complete")
	network.SG("apply", "saved.plan")
	verify.Equal(t, w.applied(), []string{"network", "app", "db", "network"})
	verify.Equal(t, w.sealedWith(1), nil)

	w.start()
	stage.Matches(t, w.admin("audit"), "data-key-rotate")
	stage.Matches(t, network.SG("plan", "--var", "input=2"), "No changes")
}
