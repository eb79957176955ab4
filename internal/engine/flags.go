package engine

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Flag is one of an engine's arguments, with the word after it if that is its value.
type Flag struct {
	Name, Value string
	Words       []string
}

// valued lists the flags that are ever looked for, and whose values may be words of their own.
var valued = []string{"var", "var-file", "replace", "target", "exclude", "backend-config", "lockfile"}

// Flags reads a command line.
func Flags(args []string) (all []Flag) {
	for len(args) > 0 {
		name, value, joined := SplitFlag(args[0])
		f := Flag{name, value, args[:1]}
		if !joined && slices.Contains(valued, name) && len(args) > 1 {
			f.Value, f.Words = args[1], args[:2]
		}
		all, args = append(all, f), args[len(f.Words):]
	}
	return all
}

// FilterFlags returns the words of the flags to keep.
func FilterFlags(args []string, keep func(name string) bool) (kept []string) {
	for _, f := range Flags(args) {
		if keep(f.Name) {
			kept = append(kept, f.Words...)
		}
	}
	return kept
}

// IsVariableFlag is true of the names of the flags that set variables.
func IsVariableFlag(name string) bool { return name == "var" || name == "var-file" }

// AllArgs adds the arguments that the engine takes from its environment.
func AllArgs(sh Shell, subcommand string, args []string) []string {
	// The engines split them with the same library, put the subcommand's first, and refuse what it cannot split.
	own, _ := shellwords.Parse(sh.Getenv("TF_CLI_ARGS_" + subcommand))
	common, _ := shellwords.Parse(sh.Getenv("TF_CLI_ARGS"))
	return slices.Concat(own, common, args)
}

// SplitFlag reads -name or -name=value. The name is empty for any other word.
func SplitFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimLeft(arg, "-"), "=")
}
