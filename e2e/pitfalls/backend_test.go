//go:build system

package pitfalls

import (
	"fmt"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestASavedPlanIsAppliedOnce(t *testing.T) {
	r := applied(t, bystander)
	r.Write("once.tf", block("once", `provisioner "local-exec" { command = "echo made >> $GATES/$WHO" }`))
	made := func(who string) int { return strings.Count(r.readOutside(who), "made") }

	s := r.with("WHO=stock").stock()
	snapshot := s.Read(stateFile)
	s.plan("-out=tfplan")
	for range 2 {
		s.Write(stateFile, snapshot)
		s.do("apply", "tfplan")
	}
	verify.Equal(t, made("stock"), 2)

	p := r.with("WHO=stategraph").plan().does("create once")
	p.apply()
	p.isRefused("has already been used")
	verify.Equal(t, made("stategraph"), 1)
}

func TestAPlanStaysWithItsEngine(t *testing.T) {
	r := newRoot(t, "tofu", block("a"))

	s := r.stock()
	s.plan("-out=tfplan")
	stock{s.Shell, "terraform"}.fails("plan file", "apply", "tfplan")

	p := r.plan()
	r.with("TF_CMD=terraform").Refuses("made by tofu", "apply", p.file)
	stage.Matches(t, p.apply(), "1 added")
}

func TestBackendSettingsStayOutOfThePlan(t *testing.T) {
	r := applied(t, block("a", "input = 1"))
	r.edit("= 1", "= 2")
	r.Write("backend.tf", "terraform {\n  backend \"local\" {}\n}\n")
	elsewhere := r.writeOutside("elsewhere.tfstate", r.export())
	r = r.with("TF_CLI_ARGS_init=-backend-config=path=" + elsewhere)
	input := func() any { return parseState(r.readOutside("elsewhere.tfstate")).rows["a"].input() }

	r.plan().does("update a").apply()
	verify.Equal(t, []any{r.stored().rows["a"].input(), input()}, []any{2.0, 1.0})

	// The plan alone tells a directory that was never initialised where the state is.
	planning, applying := r.stock(), r.stock()
	planning.without(stateFile).do("init")
	planning.plan("-out=tfplan").does("update a")
	applying.do("apply", planning.Path("tfplan"))
	verify.Equal(t, input(), 2.0)
}

// httpBackend is a backend block for a state on a server.
func httpBackend(url, state string) string {
	return fmt.Sprintf("terraform {\n  backend \"http\" { address = \"%s/api/v1/states/%s/backend\" }\n}\n", url, state)
}

func TestWorkspacesWorkWhateverTheBackend(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, block("a", `input = "${terraform.workspace} 0"`)+bystander)
		url, _ := stage.SharedServer(t)
		http := httpBackend(url, r.state)

		s := r.stock().without(stateFile)
		s.Write("backend.tf", http)
		s.do("init")
		stock{s.With("TF_WORKSPACE=prod"), engine}.fails("workspaces not supported", "plan")
		s.Write(".terraform/environment", "prod")
		s.fails("workspaces not supported", "plan")

		r.workspace = "prod"
		r.SG("states", "create", "--name", r.state, "--workspace", "prod")
		r.Apply("--workspace", "prod")
		// The cloud block names a server that is no such thing, so any use of it fails.
		cloud := fmt.Sprintf("terraform {\n  cloud {\n    hostname = %q\n    organization = \"acme\"\n    workspaces { name = \"app\" }\n  }\n}\n",
			strings.TrimPrefix(url, "http://"))
		for i, backend := range []string{http, cloud} {
			r.Write("backend.tf", backend)
			r.edit(fmt.Sprint("} ", i), fmt.Sprint("} ", i+1))
			// The apply has only the plan to tell it the workspace.
			p := r.with("TF_WORKSPACE=prod").plan().does("update a")
			r.SG("apply", p.file)
			verify.Equal(t, r.stored().rows["a"].input(), any(fmt.Sprint("prod ", i+1)))
		}
		r.workspace = "default"
		verify.Equal(t, r.stored().objects(), nil)
	})
}
