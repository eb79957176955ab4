package scoped

import (
	"context"
	"strings"
	"testing"

	"stategraph/internal/engine"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestFlags(t *testing.T) {
	words := strings.Fields
	verify.Equal(t, ApplyFlags(words("-var a=-target -parallelism=2 -var-file=x")), words("-parallelism=2"))
	verify.Equal(t, must.Get(forcedSeeds(words("-var -target -replace module.m.a_b.c[0]"))), map[string]string{"module.m": "is named by -replace"})
	for _, arg := range words("-target=a_b.c --exclude=a_b.c -refresh-only -destroy") {
		if _, err := forcedSeeds([]string{arg}); err == nil {
			t.Errorf("%s was accepted", arg)
		}
	}
}

// environment is a shell whose programs only say which variables they were denied.
type environment struct {
	engine.Shell
	values map[string]string
}

func (e environment) Getenv(name string) string { return e.values[name] }

func (environment) Run(_ context.Context, cmd engine.Command) (string, error) {
	return strings.Join(cmd.Unset, " "), nil
}

func TestAFlagIsDroppedWhereverItIsGiven(t *testing.T) {
	const both = "TF_CLI_ARGS TF_CLI_ARGS_init"
	for _, c := range []struct{ common, own, args, want, unset string }{
		{args: "-backend-config key=x -upgrade --backend-config=a.hcl -lockfile=readonly", want: "-upgrade"},
		{own: "-var=a=secret", args: "-backend=false -upgrade", want: "-upgrade"},
		{own: "-backend-config 'path=a b' -get=true", common: "-no-color", args: "-upgrade", want: "-get=true -no-color -upgrade", unset: both},
		{common: "-lockfile=readonly", args: "-upgrade", want: "-upgrade", unset: both},
	} {
		env := environment{values: map[string]string{"TF_CLI_ARGS": c.common, "TF_CLI_ARGS_init": c.own}}
		sh, args := withoutFlags(env, "init", strings.Fields(c.args), backendFlags...)
		verify.Equal(t, strings.Join(args, " "), c.want)
		verify.Equal(t, must.Get(sh.Run(t.Context(), engine.Command{})), c.unset)
	}
}
