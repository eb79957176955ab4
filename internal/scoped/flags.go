package scoped

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
)

// backendFlags are meant for the backend that is overridden, and would move the slice's state. Under -lockfile=readonly,
// init fails once a provider's last user is pruned.
var backendFlags = []string{"backend", "backend-config", "lockfile", "migrate-state", "force-copy"}

// withoutFlags returns the shell and the arguments with which a subcommand gets none of some flags, not even through
// TF_CLI_ARGS.
func withoutFlags(sh engine.Shell, subcommand string, args []string, names ...string) (engine.Shell, []string) {
	keep := func(name string) bool { return !slices.Contains(names, name) }
	// Where it can, the environment keeps its arguments: they may be secrets, and anyone can read a command line.
	if inherited := engine.AllArgs(sh, subcommand, nil); len(engine.FilterFlags(inherited, keep)) < len(inherited) {
		sh, args = unsetting{sh, []string{"TF_CLI_ARGS", "TF_CLI_ARGS_" + subcommand}}, slices.Concat(inherited, args)
	}
	return sh, engine.FilterFlags(args, keep)
}

// unsetting is a shell whose programs lack some variables.
type unsetting struct {
	engine.Shell
	names []string
}

func (u unsetting) Run(ctx context.Context, cmd engine.Command) (string, error) {
	cmd.Unset = slices.Concat(cmd.Unset, u.names)
	return u.Shell.Run(ctx, cmd)
}

// lastingVariables returns the arguments that set variables, but for ephemeral values, which no saved plan may hold.
func lastingVariables(args, ephemeral []string) (kept []string) {
	for _, f := range engine.Flags(engine.FilterFlags(args, engine.IsVariableFlag)) {
		if name, _, _ := strings.Cut(f.Value, "="); f.Name != "var" || !slices.Contains(ephemeral, name) {
			kept = append(kept, f.Words...)
		}
	}
	return kept
}

// ApplyFlags drops the arguments that an apply takes only if it has no saved plan.
func ApplyFlags(args []string) []string {
	return engine.FilterFlags(args, func(name string) bool { return !engine.IsVariableFlag(name) && name != "replace" && name != "refresh" })
}

// forcedSeeds returns the seeds that a plan's arguments call for. It refuses those under which a plan would not do
// what is then recorded as applied.
func forcedSeeds(args []string) (map[string]string, error) {
	seeds := map[string]string{}
	for _, f := range engine.Flags(args) {
		switch f.Name {
		case "replace":
			seeds[scope.NodeAt(f.Value)] = "is named by -replace"
		case "target", "target-file", "exclude", "exclude-file", "refresh-only", "destroy":
			return nil, fmt.Errorf(`the engine "stategraph" chooses what to plan, and records all of that as applied: remove the flag -%s`, f.Name)
		}
	}
	return seeds, nil
}
