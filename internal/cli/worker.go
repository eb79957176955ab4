package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"stategraph/internal/toolchain"
	"stategraph/runner"
)

func newWorkerCommand() *cobra.Command {
	var (
		opts   runner.Options
		logs   logFlags
		ticket string
	)
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run plans and applies for a server",
		Long: `Run plans and applies for a server. A worker speaks only HTTP to it, and needs no access to the database or
the forge. Engines get the worker's environment, so cloud credentials go here.

` + variablesHelp,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if (opts.RunID == "") != (ticket == "") {
				return errors.New("--run and --run-token go together; the server sets both in the Jobs that it starts")
			} else if ticket != "" {
				opts.Secrets, opts.Token = []string{opts.Token}, ticket
			}
			if opts.ServerURL == "" || opts.Token == "" {
				return errors.New("a worker needs --server-url, and the server's STATEGRAPH_WORKER_TOKEN")
			}
			if opts.Logger, err = logs.logger(cmd.ErrOrStderr(), append([]string{opts.Token}, opts.Secrets...)); err != nil {
				return err
			}
			if err := keepPrivate(); err != nil {
				return err
			}
			worker, err := runner.New(opts)
			if err != nil {
				return err
			}
			return worker.Run(cmd.Context())
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&opts.ServerURL, "server-url", "", "the server's `URL`")
	f.StringVar(&opts.Token, "worker-token", "", "the server's worker `token`")
	f.StringVar(&opts.DataDir, "data-dir", defaultDataDir("worker"), "the `directory` for checkouts and caches; one per worker")
	f.StringVar(&opts.Name, "worker-name", "", "the worker's `name` in logs and comments (default: the host's)")
	f.DurationVar(&opts.StopTimeout, "stop-timeout", 0, "how long after SIGTERM a running apply is interrupted, so that it saves its state before a kill (default: never)")
	f.StringVar(&opts.RunID, "run", "", "do only the run with this `id`, and exit; the server sets it in its Kubernetes Jobs")
	f.StringVar(&ticket, "run-token", "", "the `token` for that run")
	concurrencyFlag(f, &opts.Concurrency)
	downloadFlags(f, (*toolchain.Sources)(&opts.Downloads))
	logs.add(f)
	return cmd
}
