package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stategraph/internal/executor"
	"stategraph/internal/git"
	"stategraph/internal/placement"
	"stategraph/internal/query"
	"stategraph/internal/server"
)

const variablesHelp = `Every flag has a variable: --data-dir is STATEGRAPH_DATA_DIR, and so on. Give secrets as
variables, since other users of the machine can read a command line.`

func newServeCommand() *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server, with a worker",
		Long: `Run the server. It takes webhooks at /webhooks/github and /webhooks/gitlab, and plans and applies on a built-in
worker. Without --database-url it runs its own PostgreSQL in the data directory.

` + variablesHelp,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := settings.load()
			if err != nil {
				return err
			}
			if cfg.Log, err = settings.logs.logger(cmd.ErrOrStderr(), cfg.Secrets()); err != nil {
				return err
			}
			slog.SetDefault(cfg.Log) // so that no library's line escapes the format and the masking
			cfg.Hide, cfg.Version = settings.logs.hide, version()
			if err := errors.Join(keepPrivate(), git.CheckVersion(cmd.Context())); err != nil {
				return err
			}
			if settings.greets() {
				cfg.Greet = func(link string) { greet(cmd.OutOrStdout(), link) }
			}
			return server.Run(cmd.Context(), cfg, func(string) {})
		},
	}
	settings.add(cmd.Flags())
	return cmd
}

// serveSettings are the server's flags, which doctor takes too.
type serveSettings struct {
	cfg          server.Config
	logs         logFlags
	key, keyFile string
	bindings     string
	podTemplate  string
	noLink       bool
}

// load reads the files that the flags name.
func (s *serveSettings) load() (cfg server.Config, err error) {
	cfg = s.cfg
	if cfg.GitHub.PrivateKey, err = readKey(s.key, s.keyFile); err == nil && s.bindings != "" {
		cfg.Bindings, err = placement.Load(s.bindings)
	}
	if err != nil {
		return cfg, err
	}
	cfg.Bindings.PodTemplate = s.podTemplate
	cfg.Jobs.Templates, err = executor.LoadTemplates(cfg.Bindings)
	return cfg, err
}

func (s *serveSettings) add(f *pflag.FlagSet) {
	cfg := &s.cfg
	f.SortFlags = false
	f.StringVar(&cfg.Listen, "listen", ":8080", "the `address` to listen on")
	f.StringVar(&cfg.MetricsListen, "metrics-listen", "", "the `address` at which to serve Prometheus metrics, under /metrics (default: none)")
	f.DurationVar(&cfg.DrainDelay, "drain-delay", 0, "how long to go on serving after SIGTERM, while /readyz answers 503")
	f.StringVar(&cfg.PublicURL, "public-url", "", "the `URL` at which people reach this server, for links (default: the listening address)")
	storageFlags(f, &cfg.Storage)
	f.StringVar(&cfg.GitHub.APIURL, "github-api-url", "https://api.github.com", "GitHub's API `URL`; on Enterprise Server it ends in /api/v3")
	f.StringVar(&cfg.GitHub.Token, "github-token", "", "a GitHub access `token`, to run without an App")
	f.Int64Var(&cfg.GitHub.AppID, "github-app-id", 0, "the GitHub App's `id`")
	f.StringVar(&s.keyFile, "github-app-key-file", "", "the `file` with the App's private key")
	f.StringVar(&s.key, "github-app-key", "", "the App's private key itself, as `PEM`")
	f.StringVar(&cfg.GitLab.APIURL, "gitlab-api-url", "https://gitlab.com/api/v4", "GitLab's API `URL`")
	f.StringVar(&cfg.GitLab.Token, "gitlab-token", "", "a GitLab access `token` with the api scope")
	f.StringSliceVar(&cfg.Allowlist, "repo-allowlist", nil, "act only on these `repositories`, as in acme/tf-*,gitlab:acme/** (default: any that sends a signed webhook)")
	f.StringSliceVar(&cfg.ForgeURLs, "forge-urls", nil, "the self-hosted forges, by `URL`, that tenants' admins may connect in the console, besides github.com and gitlab.com")
	f.BoolVar(&cfg.AllowForks, "allow-forks", false, "let someone with write access plan a pull request from a fork")
	f.StringSliceVar(&cfg.CentralConfig, "central-config", nil, "the `repository`, as OWNER/NAME and one for each forge, whose config/ folder merges under and over each repository's config")
	signInFlags(f, &cfg.SignIn)
	f.BoolVar(&s.noLink, "no-sign-in-link", false, "print no one-time link to the console at the start, as when the output is collected")
	concurrencyFlag(f, &cfg.Concurrency)
	downloadFlags(f, &cfg.Downloads)
	f.StringVar(&cfg.WorkerToken, "worker-token", "", "the `token` that separate workers enrol with (default: none can)")
	f.BoolVar(&cfg.NoWorker, "no-worker", false, "leave all runs to separate workers")
	f.StringVar(&s.bindings, "bindings", "", "the `file` that names worker pools and environments, and says who may use each")
	jobFlags(f, &cfg.Jobs, &s.podTemplate)
	f.BoolVar(&cfg.NoMirror, "no-mirror", false, "keep no masked copies of the states that applies and drift runs work on")
	f.DurationVar(&cfg.RunTimeout, "run-timeout", server.DefaultRunTimeout, "how long a run may work before it is interrupted; 0 for no limit")
	f.DurationVar(&cfg.QueryTimeout, "query-timeout", query.DefaultTimeout, "how long a user's SQL may run")
	f.DurationVar(&cfg.Lease, "lease", server.DefaultLease, "how long a worker may be silent before its run counts as lost")
	f.DurationVar(&cfg.SweepInterval, "sweep-interval", server.DefaultSweepInterval, "how often to ask the forge for changes whose webhooks never came")
	retentionFlags(f, &cfg.Keep)
	s.logs.add(f)
}

func storageFlags(f *pflag.FlagSet, s *server.Storage) {
	f.StringVar(&s.DataDir, "data-dir", defaultDataDir("server"), "the `directory` for the private database, its key, and caches")
	f.StringVar(&s.DatabaseURL, "database-url", "", "a PostgreSQL `URL` (default: a private server in the data directory)")
	f.StringVar(&s.MasterKey, "master-key", "", "the `key` that plans and states are encrypted under: 32 bytes in base64 (default: made in the data directory)")
	f.StringVar(&s.OldMasterKey, "old-master-key", "", "the master `key` before this one, while the servers change over to it")
	f.StringVar(&s.WebhookSecret, "github-webhook-secret", "", "the `secret` that GitHub signs webhooks with")
	f.StringVar(&s.GitLabWebhookSecret, "gitlab-webhook-secret", "", "the `secret` token that GitLab sends with webhooks")
}

func concurrencyFlag(f *pflag.FlagSet, n *int) {
	f.IntVar(n, "concurrency", 0, "the most engine `processes` at once (default: the number of CPUs, at least 2)")
}

func defaultDataDir(role string) string {
	base := os.Getenv("XDG_DATA_HOME")
	if base == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(base, "stategraph", role)
}

func readKey(key, file string) ([]byte, error) {
	switch {
	case file == "":
		return []byte(key), nil
	case key != "":
		return nil, errors.New("both --github-app-key and --github-app-key-file are set; give one")
	}
	pem, err := os.ReadFile(file)
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		// Not the path: it may be the key itself, given to the wrong flag.
		return nil, fmt.Errorf("cannot read the file that --github-app-key-file names: %w", pathErr.Err)
	}
	return pem, err
}
