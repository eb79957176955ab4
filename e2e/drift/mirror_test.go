package drift_test

import (
	"fmt"
	"testing"
	"time"

	"stategraph/internal/sandbox"
)

func TestDriftRunsFillTheGraphFromStatesWrittenElsewhere(t *testing.T) {
	w := newWorld(t)
	writeState := func(serial int, name string) {
		w.write("app.tfstate", fmt.Sprintf(`{"version": 4, "terraform_version": "1.6.0", "serial": %d, "lineage": "by-hand", "resources": [{"mode": "managed",
			"type": "terraform_data", "name": %q, "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "1"}}]}]}`, serial, name))
	}
	mirrored := func() []string {
		return w.column(`SELECT s.name || ' ' || address FROM instances JOIN states s ON s.id = state_id WHERE until IS NULL`)
	}
	writeState(1, "it")
	w.serve()
	w.push(sandbox.Files{
		configPath:    w.config(watchHourly),
		"app/main.tf": fmt.Sprintf("terraform {\n  backend \"local\" { path = %q }\n}\nresource \"terraform_data\" \"it\" {}\n", w.path("app.tfstate")),
		"new/main.tf": unbuilt("v1"),
	})
	w.cycle("all", 1, "app: no drift", "new: drifted")
	w.equal("the graph", mirrored(), "acme/infra//app terraform_data.it")

	writeState(2, "other")
	w.advance(time.Hour)
	w.cycle("all", 2, "app: drifted", "new: drifted")
	w.equal("the graph", mirrored(), "acme/infra//app terraform_data.other")
	w.equal("the transactions", w.column(`SELECT t.actor || ' ' || r.route FROM transactions t JOIN runs r ON r.id = run_id`), "schedule all drift", "schedule all drift")
}
