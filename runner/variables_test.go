package runner_test

import (
	"strings"
	"testing"

	"stategraph/internal/protocol"
)

// capture is an env step that gives a variable the output of a script.
func capture(name, text string, edits ...func(*step)) step {
	s := script(text, edits...)
	s.Type, s.Variable.Name = protocol.StepEnv, name
	return s
}

func sourced(file string, edits ...func(*step)) step {
	s := step{Type: protocol.StepEnv, Cmd: strings.Fields(file), Variable: protocol.Variable{Source: true}}
	for _, edit := range edits {
		edit(&s)
	}
	return s
}

func sensitive(s *step) { s.Variable.Sensitive = true }

func TestEnvStepsSetVariablesForLaterSteps(t *testing.T) {
	w := newWorld(t)
	source := w.commit("app/main.tf", "variable \"word\" {}\noutput \"o\" { value = var.word }",
		"app/vars.sh", "\uFEFFset -x\r\necho chatter\r\nexport TF_VAR_word=\"canary-$1\" FLAG=1\r\nunset GONE\r\nLOCAL=x\r\ntrap '' EXIT\r\nIFS=:\r\ncd /\r\n",
		"app/exits.sh", "export LINES_='a\nb'\nexit 0\n")
	task := taskWith(source, "app",
		capture("PLAIN", `printf '$HOME\n\n'`),
		capture("KEPT", `echo kept`, func(s *step) { s.Variable.KeepNewlines = true }),
		capture("HIDDEN", `echo canary-$(echo exec) | tee /dev/stderr`, sensitive),
		capture("API_TOKEN", `echo canary-$(echo name)`),
		capture("MARKED", `echo ::add-mask::canary-$(echo mark); echo at-canary-$(echo mark)`),
		sourced("vars.sh $STATEGRAPH_DIR", sensitive), sourced("./exits.sh"),
		step{Type: protocol.StepRun, Cmd: []string{"echo", "$PLAIN|$KEPT|$HIDDEN|$API_TOKEN|$MARKED"}, VisibleOn: protocol.Always, CaptureOutput: true},
		script(`echo "$FLAG ${GONE-unset} ${LOCAL-unset} ${PWD##*/} ${#TF_VAR_word} $LINES_"`, shown),
		planStep)
	task.Env = map[string]string{"GONE": "stack", "PLAIN": "stack"}
	run := w.startPlan(task)
	got := w.succeeded(run, 0)
	same(t, []string{"$HOME|kept\n|***|***|at-***", "1 unset unset app 10 a\nb"}, outputs(got.Findings))
	w.contains(got.Output, `o = "***"`)
	w.contains(run.log(), "] chatter\n")

	// The apply has no env step, and yet prints what one of the plan's gave.
	applied := w.startApply(run, withSteps(applyStep))
	w.contains(w.succeeded(applied, 0).Output, `o = "***"`)
	w.lacks(run.log()+applied.log(), "canary-exec", "canary-name", "canary-mark", "canary-app")
}

func TestAPreHooksVariablesReachEveryTaskButATasksStayInIt(t *testing.T) {
	w := newWorld(t)
	source := w.commit("a/main.tf", oneResource, "b/main.tf", oneResource, "vars.sh", "export SHARED=hook BOTH=hook STATEGRAPH_DIR=hook\n")
	show := script(`echo $SHARED $BOTH $HIDDEN ${OWN-none} $STATEGRAPH_DIR`, shown)
	w.setHooks(source, []step{sourced("vars.sh"), capture("HIDDEN", "echo canary-$(echo hook)", sensitive)}, []step{show})
	a := taskWith(source, "a", capture("OWN", "echo own"), show, planStep)
	a.Env = map[string]string{"BOTH": "stack"}
	run := w.startPlan(a, taskWith(source, "b", show, planStep))
	same(t, []string{"hook stack *** own a"}, outputs(w.succeeded(run, 0).Findings))
	same(t, []string{"hook hook *** none b"}, outputs(w.succeeded(run, 1).Findings))
	same(t, []string{"hook hook *** none hook"}, outputs(run.finish.Findings))
	w.lacks(run.log(), "canary-hook")
}

func TestEnvStepsThatFailSayWhy(t *testing.T) {
	w := newWorld(t)
	source := w.commit("main.tf", oneResource,
		"fails.sh", "set -x\nexport A=canary-fails\nfalse\nexport B=b\n", "execs.sh", "set -x\nexport A=canary-execs\nexec true\n")
	for _, c := range []struct {
		step          step
		error, output string
	}{
		{capture("A", "echo canary-$(echo half) | tee /dev/stderr; echo denied >&2; exit 3", sensitive), "exit status 3", "***\ndenied"},
		{capture("A", `printf 'a\0b'`), "NUL is not allowed", ""},
		{capture("A", "yes | head -c 200000"), "A is over 128 KiB", ""},
		{step{Type: protocol.StepEnv, Cmd: []string{"no-such-vault"}, Variable: protocol.Variable{Name: "A"}}, `no program "no-such-vault"`, ""},
		{sourced("$NOWHERE/vars.sh"), "the variable NOWHERE is not set", ""},
		{sourced("missing.sh"), `no file "missing.sh" to source`, ""},
		{sourced("fails.sh", sensitive), "exit status 1", "A=***"},
		{sourced("execs.sh", sensitive), "use `return`", "left out"},
	} {
		run := w.startPlan(taskWith(source, ".", c.step, planStep))
		got := w.failed(run, 0, c.error)
		w.contains(got.Output, c.output)
		w.lacks(run.log()+got.Output, "canary-half", "canary-fails", "canary-execs")
	}
}

func TestAnApplyKeepsTheVariablesOfItsPlan(t *testing.T) {
	w := newWorld(t)
	task := planTask(w.commit("main.tf", `
variable "file" { type = set(string) }
variable "flag" { default = "usual" }
variable "inherited" {}
variable "made" {}
variable "untouched" { default = true ? ["list"] : [] }
variable "token" { ephemeral = true }
resource "terraform_data" "a" { input = [var.file, var.flag, var.inherited, var.made, var.untouched] }
output "all" { value = jsonencode(terraform_data.a.output) }
`, "terraform.tfvars", "file = []\nflag = \"auto\"\ninherited = \"auto\"\n", "prod.tfvars", "file = [\"prod\"]\nmade = \"prod\"\n"), ".")
	task.Env = map[string]string{"TF_VAR_made": "ambient", "TF_VAR_token": "ambient"}
	plan := planStep
	plan.ExtraArgs = []string{"-var-file=prod.tfvars", "-var", "flag=usual", "-var-file=made.tfvars", "-var=token=fleeting"}
	plan.Env = map[string]string{"TF_CLI_ARGS_plan": "-var=inherited=given"}
	task.Steps = []step{task.Steps[0], script(`echo 'made = "by a step"' > made.tfvars`, shown), plan}

	planned := w.startPlan(task)
	w.lacks(string(w.succeeded(planned, 0).Plan), "fleeting")
	w.succeeded(w.startApply(planned), 0)
	w.contains(string(w.states[".:default"]), `[[\"prod\"],\"usual\",\"given\",\"by a step\",[\"list\"]]`)
}
