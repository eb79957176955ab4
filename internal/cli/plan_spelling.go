package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// engineFlags are those that the engines spell with one dash.
var engineFlags = []string{"auto-approve", "chdir", "destroy", "detailed-exitcode", "input", "json", "no-color", "out", "var", "var-file"}

const (
	noTargets = "a plan already covers only what the change can affect, so leave it out"
	noLocks   = "a plan takes no lock, and an apply locks its resources or is refused at once, so leave it out"
)

// refusedFlags are the engines' flags that plan and apply do not take, with what to do instead.
var refusedFlags = map[string]string{
	"target": noTargets, "exclude": noTargets, "lock": noLocks, "lock-timeout": noLocks,
	"refresh-only": "--full finds drift",
	"refresh":      "set TF_CLI_ARGS_plan=-refresh=false",
	"replace":      "set TF_CLI_ARGS_plan=-replace=ADDRESS",
	"parallelism":  "put -parallelism=N in TF_CLI_ARGS_plan or TF_CLI_ARGS_apply",
}

// withEngineSpelling accepts -auto-approve and the like. The flag parser would read that as -a -u -t and so on, and
// quote the rest, which may be a secret.
func withEngineSpelling(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		flag, _, _ := strings.Cut(arg, "=")
		if name, isFlag := strings.CutPrefix(flag, "-"); isFlag && (slices.Contains(engineFlags, name) || refusedFlags[name] != "") {
			args[i] = "-" + arg
		}
	}
	return args
}

// explainEngineFlag is the flag error of a command that runs an engine.
func explainEngineFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && refusedFlags[unknown.GetSpecifiedName()] != "" {
		return fmt.Errorf("%w; %s", err, refusedFlags[unknown.GetSpecifiedName()])
	}
	return cmd.Root().FlagErrorFunc()(cmd, err)
}
