package scoped

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
)

// flag is one of an engine's arguments, with the word after it if that is its value.
type flag struct {
	name, value string
	words       []string
}

// valued lists the flags that matter here and whose values may be words of their own.
var valued = []string{"var", "var-file", "replace", "target", "exclude", "backend-config", "lockfile"}

func flags(args []string) (all []flag) {
	for len(args) > 0 {
		name, value, joined := engine.SplitFlag(args[0])
		f := flag{name, value, args[:1]}
		if !joined && slices.Contains(valued, name) && len(args) > 1 {
			f.value, f.words = args[1], args[:2]
		}
		all, args = append(all, f), args[len(f.words):]
	}
	return all
}

func filter(args []string, keep func(name string) bool) (kept []string) {
	for _, f := range flags(args) {
		if keep(f.name) {
			kept = append(kept, f.words...)
		}
	}
	return kept
}

// backendFlags are meant for the backend that is overridden, and would move the slice's state. Under -lockfile=readonly,
// init fails once a provider's last user is pruned.
var backendFlags = []string{"backend", "backend-config", "lockfile", "migrate-state", "force-copy"}

// withoutFlags returns the shell and the arguments with which a subcommand gets none of some flags, not even through
// TF_CLI_ARGS.
func withoutFlags(sh engine.Shell, subcommand string, args []string, names ...string) (engine.Shell, []string) {
	keep := func(name string) bool { return !slices.Contains(names, name) }
	// Where it can, the environment keeps its arguments: they may be secrets, and anyone can read a command line.
	if inherited := engine.AllArgs(sh, subcommand, nil); len(filter(inherited, keep)) < len(inherited) {
		sh, args = unsetting{sh, []string{"TF_CLI_ARGS", "TF_CLI_ARGS_" + subcommand}}, slices.Concat(inherited, args)
	}
	return sh, filter(args, keep)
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

func isVariable(name string) bool { return name == "var" || name == "var-file" }

// lastingVariables returns the arguments that set variables, but for ephemeral values, which no saved plan may hold.
func lastingVariables(args, ephemeral []string) (kept []string) {
	for _, f := range flags(filter(args, isVariable)) {
		if name, _, _ := strings.Cut(f.value, "="); f.name != "var" || !slices.Contains(ephemeral, name) {
			kept = append(kept, f.words...)
		}
	}
	return kept
}

// ApplyFlags drops the arguments that an apply takes only if it has no saved plan.
func ApplyFlags(args []string) []string {
	return filter(args, func(name string) bool { return !isVariable(name) && name != "replace" && name != "refresh" })
}

// forcedSeeds returns the seeds that a plan's arguments call for. It refuses those under which a plan would not do
// what is then recorded as applied.
func forcedSeeds(args []string) (map[string]string, error) {
	seeds := map[string]string{}
	for _, f := range flags(args) {
		switch f.name {
		case "replace":
			seeds[scope.NodeAt(f.value)] = "is named by -replace"
		case "target", "target-file", "exclude", "exclude-file", "refresh-only", "destroy":
			return nil, fmt.Errorf(`the engine "stategraph" chooses what to plan, and records all of that as applied: remove the flag -%s`, f.name)
		}
	}
	return seeds, nil
}
