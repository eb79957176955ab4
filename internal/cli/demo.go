package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"stategraph/internal/demo"
)

func newDemoCommand() *cobra.Command {
	var (
		once  bool
		forge string
	)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch five pull requests go through, then try it yourself",
		Long: `Run the real server against a stand-in for a forge, on a small sample repository. The demo narrates two
pull requests that meet at a lock and three that share a directory, and then gives you a prompt for comments of your own,
and a link to the web console.

It needs git, PostgreSQL's programs, and tofu or terraform. It needs no account and no network,
and removes its files when it ends.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Dying on the spot would leave PostgreSQL running. So a second Ctrl-C and a closed terminal are
			// held off until the clean-up ends, and a closed pipe becomes an error from the write.
			signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
			if !signal.Ignored(syscall.SIGHUP) { // as under nohup
				signals = append(signals, syscall.SIGHUP)
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), signals...)
			defer stop()
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

			stdout := int(os.Stdout.Fd())
			columns, _, _ := term.GetSize(stdout) // zero if it is no terminal
			return demo.Run(ctx, demo.Options{
				Forge: forge, Once: once, In: os.Stdin, Out: os.Stdout, Columns: columns,
				Interactive: term.IsTerminal(int(os.Stdin.Fd())),
				Colour:      term.IsTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
			})
		},
	}
	cmd.Flags().BoolVar(&once, "once", false, "exit after the story, with no prompt and no console")
	cmd.Flags().StringVar(&forge, "forge", "github", "the `forge` to stand in for: github or gitlab")
	return cmd
}
