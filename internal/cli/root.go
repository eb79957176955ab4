// Package cli is the command line: flags in, one call to another package, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// errReported ends a command with status 1 when it has already said what is wrong.
var errReported = errors.New("already reported")

// errChanges ends a plan with status 2, as --detailed-exitcode asks.
var errChanges = errors.New("the plan has changes")

// Main runs the command line and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop. Giving up the handler lets a second one end the process.
	context.AfterFunc(ctx, stop)

	root := newRoot()
	root.SetArgs(withEngineSpelling(os.Args[1:]))
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, errChanges) {
		return 2
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "stategraph:", err)
	}
	return 1
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "stategraph",
		Short:         "Plan and apply Terraform and OpenTofu from pull requests",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return flagsFromEnv(cmd.Flags(), os.LookupEnv)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(newDemoCommand(), newServeCommand(), newConsoleCommand(), newDoctorCommand(), newWorkerCommand(), newAdminCommand(), newDirspacesCommand(), newConfigCommand())
	root.AddCommand(newVersionCommand())
	root.AddCommand(newPlanCommands()...)
	root.AddCommand(newRemoteCommands()...)
	return root
}

// envName is the variable that stands in for a flag.
func envName(flag string) string {
	return "STATEGRAPH_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// flagsFromEnv sets each flag that the command line left out from its variable.
func flagsFromEnv(flags *pflag.FlagSet, lookup func(string) (string, bool)) error {
	var errs []error
	flags.VisitAll(func(f *pflag.Flag) {
		// Steps run with STATEGRAPH_VERSION set, and may call this binary.
		if f.Changed || f.Name == "help" || f.Name == "version" {
			return
		}
		value, _ := lookup(envName(f.Name))
		if value == "" {
			return
		}
		// The parser's own message would quote the value, which may be a secret.
		if flags.Set(f.Name, value) != nil {
			errs = append(errs, fmt.Errorf("%s is not a valid %s", envName(f.Name), f.Value.Type()))
		}
	})
	return errors.Join(errs...)
}

// release is set by the linker, in scripts/dist and the Dockerfile.
var release string

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print this program's version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "stategraph version", version()) },
	}
}

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
