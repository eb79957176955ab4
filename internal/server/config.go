package server

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"stategraph/internal/executor"
	"stategraph/internal/installation"
	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/repo"
	"stategraph/internal/retention"
	"stategraph/internal/toolchain"
	"stategraph/internal/vcs/github"
	"stategraph/internal/vcs/gitlab"
)

// Defaults.
const (
	// DefaultLease is short enough that a plan whose server was killed is posted within 30 s of the restart. A
	// longer one rides out longer network faults before an apply is called lost.
	DefaultLease = 15 * time.Second
	// DefaultSweepInterval costs two API calls per repository each time, up to repo.SweepBudget of them.
	DefaultSweepInterval = 5 * time.Minute
	// DefaultRunTimeout is above the longest that providers wait for a resource, such as a database's upgrade.
	DefaultRunTimeout = 6 * time.Hour
)

// minWorkerToken refuses tokens that could be guessed. A worker can read the code and plans of its pool's runs.
const minWorkerToken = 16

// Storage says where a server's data is, and what opens it.
type Storage struct {
	DataDir string
	// DatabaseURL is empty for a private PostgreSQL in DataDir.
	DatabaseURL string
	MasterKey   string
	// OldMasterKey opens the data keys too, while MasterKey is new.
	OldMasterKey string
	// WebhookSecret is GitHub's. It, or else GitLab's, also opens the data key, as long as there is no MasterKey.
	WebhookSecret       string
	GitLabWebhookSecret string
}

// Config is all that a server needs.
type Config struct {
	Storage
	Listen string
	// MetricsListen is where /metrics is served. Empty means nowhere.
	MetricsListen string
	// DrainDelay is how long a server that is to stop serves on, unready, for a load balancer to notice.
	DrainDelay time.Duration
	// PublicURL is the base of links. It defaults to the listening address.
	PublicURL string
	SignIn    SignIn

	GitHub     github.Options
	GitLab     gitlab.Options
	Allowlist  []string
	AllowForks bool
	// ForgeURLs are the forges, besides the public ones, that someone who is no operator may connect.
	ForgeURLs []string
	// CentralConfig names, for GitHub and for GitLab, the repository whose config merges under and over every other's.
	CentralConfig []string

	// NoWorker leaves all runs to separate workers, which enrol with WorkerToken. Like the built-in one, those
	// serve only the operator's tenant.
	NoWorker    bool
	WorkerToken string
	Concurrency int
	Downloads   toolchain.Sources
	// Bindings holds the named pools and environments.
	Bindings placement.Bindings
	Jobs     executor.Settings
	// RunTimeout is how long a run may work. Zero means for ever.
	RunTimeout time.Duration
	// NoMirror keeps the states of applies and drift runs out of the graph.
	NoMirror bool

	// Keep says when logs, plans and deliveries are pruned.
	Keep retention.Policy

	// QueryTimeout is how long a tenant's SQL may run. Zero means the default.
	QueryTimeout time.Duration
	// Version is the program's, for the API to report.
	Version string

	Lease         time.Duration
	SweepInterval time.Duration
	Log           *slog.Logger
	// Hide, if set, is told of the stored installations' secrets, to keep them out of Log.
	Hide func(secrets ...string)
	// Greet, if set, is given a one-time link for the operator's key at the start, or "" if that key is revoked.
	Greet func(link string)
	// Now is the clock of drift schedules. Nil means time.Now.
	Now func() time.Time
}

// Check finds the mistakes in the settings, without asking a forge or the database.
func (c Config) Check() error {
	_, _, err := c.resolve()
	return err
}

// resolve checks the settings, and ties the repositories that they name to installations.
func (c Config) resolve() ([]installation.Installation, repo.Allowlist, error) {
	if err := c.checkValues(); err != nil {
		return nil, repo.Allowlist{}, err
	}
	allowlist, err := c.ParseAllowlist()
	if err != nil {
		return nil, allowlist, fmt.Errorf("--repo-allowlist: %w", err)
	}
	if err := c.Bindings.Qualify(c.implied()); err != nil {
		return nil, allowlist, fmt.Errorf("--bindings: %w", err)
	}
	configured, err := c.Installations()
	return configured, allowlist, err
}

// ParseAllowlist ties the allowlist's patterns to installations.
func (c Config) ParseAllowlist() (repo.Allowlist, error) {
	return repo.ParseAllowlist(c.Allowlist, c.implied())
}

func (c Config) checkValues() error {
	_, signIn := c.providers()
	errs := []error{c.Downloads.Check(), signIn, c.checkJobs()}
	require := func(ok bool, message string) {
		if !ok {
			errs = append(errs, errors.New(message))
		}
	}
	onGitHub := c.GitHub.Token != "" || c.GitHub.AppID != 0 || len(c.GitHub.PrivateKey) > 0
	require(!onGitHub || strings.TrimSpace(c.WebhookSecret) != "", "no webhook secret is set, so anyone could give commands: set STATEGRAPH_GITHUB_WEBHOOK_SECRET "+
		"to the secret of the GitHub webhook (make one with `openssl rand -hex 32`)")
	require(onGitHub || c.WebhookSecret == "",
		"no GitHub credentials are set: set STATEGRAPH_GITHUB_TOKEN, or STATEGRAPH_GITHUB_APP_ID and STATEGRAPH_GITHUB_APP_KEY_FILE")
	require(c.GitLab.Token == "" || strings.TrimSpace(c.GitLabWebhookSecret) != "", "no webhook secret is set, so anyone could give commands: "+
		"set STATEGRAPH_GITLAB_WEBHOOK_SECRET to the secret token of the GitLab webhook (make one with `openssl rand -hex 32`)")
	require(c.GitLab.Token != "" || c.GitLabWebhookSecret == "", "no GitLab credentials are set: set STATEGRAPH_GITLAB_TOKEN to an access token with the api scope")
	require(c.WebhookSecret == "" || c.WebhookSecret != c.GitLabWebhookSecret,
		"GitHub and GitLab have the same webhook secret, so each could speak for the other: give each its own")
	_, err := installation.ParseAddresses(c.ForgeURLs)
	require(err == nil, fmt.Sprintf("--forge-urls: %v", err))
	require(c.DataDir != "", "no data directory is set: give --data-dir")
	require(!c.NoWorker || c.WorkerToken != "" || len(c.Bindings.Pools) > 0 || c.Bindings.HasJobs(""), "--no-worker leaves nothing to run plans: set STATEGRAPH_WORKER_TOKEN, and start `stategraph worker` with it")
	require(c.WorkerToken == "" || len(c.WorkerToken) >= minWorkerToken,
		fmt.Sprintf("the worker token is shorter than %d characters: make one with `openssl rand -hex 32`", minWorkerToken))
	owners := map[string]string{c.WorkerToken: "the default pool"}
	for _, name := range slices.Sorted(maps.Keys(c.Bindings.Pools)) {
		token := c.Bindings.Pools[name].Token
		require(len(token) >= minWorkerToken || c.Bindings.HasJobs(name),
			fmt.Sprintf("the token of the pool %s is shorter than %d characters: make one with `openssl rand -hex 32`", name, minWorkerToken))
		require(token == "" || owners[token] == "", fmt.Sprintf("the pool %s has the same token as %s: give each its own", name, owners[token]))
		owners[token] = "the pool " + name
	}
	require(c.RunTimeout == 0 || c.RunTimeout >= time.Second, "--run-timeout must be at least 1s, or 0 for no limit")
	require(c.DrainDelay >= 0, "--drain-delay must not be negative")
	require(c.QueryTimeout >= 0, "--query-timeout must not be negative")
	require(c.Concurrency >= 0, "--concurrency must not be negative")
	require(c.Lease >= time.Second, "--lease must be at least 1s")
	require(c.SweepInterval >= time.Second, "--sweep-interval must be at least 1s")
	require(c.PublicURL == "" || protocol.IsServerURL(c.PublicURL), "--public-url must look like https://stategraph.example.com")
	return errors.Join(errs...)
}

// Secrets lists the values that must reach no log, comment or step.
func (c Config) Secrets() []string {
	secrets := []string{c.DatabaseURL, c.MasterKey, c.OldMasterKey, c.WebhookSecret, c.GitHub.Token, string(c.GitHub.PrivateKey), c.WorkerToken,
		c.GitLabWebhookSecret, c.GitLab.Token, c.SignIn.OIDC.Client.Secret, c.SignIn.GitHub.Secret, c.SignIn.GitLab.Secret}
	for _, pool := range c.Bindings.Pools {
		secrets = append(secrets, pool.Token)
	}
	// A password that is only the user's or the database's name, as on a trial set-up, would blank that word everywhere.
	if db, err := pgconn.ParseConfig(c.DatabaseURL); err == nil && c.DatabaseURL != "" && db.Password != db.User && db.Password != db.Database {
		secrets = append(secrets, db.Password)
	}
	return slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
}
