package demo

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/client"
	"stategraph/internal/engine"
	"stategraph/internal/git"
	"stategraph/internal/postgres"
	"stategraph/internal/sandbox"
	"stategraph/internal/server"
	"stategraph/internal/vcs/github"
	"stategraph/internal/vcs/gitlab"
)

// logTail is how many lines of the server's log go with a failure.
const logTail = 20

// world is what the demo runs on. All of it is in one temporary directory.
type world struct {
	dir    string
	engine string
	site   sandbox.Kind
	log    *slog.Logger

	// serverURL and keyFile let the CLI in.
	serverURL, keyFile string
	api                *client.Client
	databaseURL        string
	db                 *pgxpool.Pool
	forge              *sandbox.Forge
	// serverGone is closed once the server has returned.
	serverGone chan struct{}

	// undo holds what close must do, in the order of starting.
	undo []func() error
}

// start brings everything up. Whether or not it fails, close must follow.
func (w *world) start(ctx context.Context) (err error) {
	if w.dir, err = os.MkdirTemp("", "stategraph-demo-"); err != nil {
		return fmt.Errorf("%w; set TMPDIR to a directory that you can write to", err)
	}
	w.undo = append(w.undo, func() error { return os.RemoveAll(w.dir) })
	if w.dir, err = filepath.Abs(w.dir); err != nil {
		return err
	}
	logFile, err := os.Create(w.logPath())
	if err != nil {
		return err
	}
	w.undo = append(w.undo, logFile.Close)
	w.log = slog.New(slog.NewTextHandler(logFile, nil))

	// All three are tried, so that one run names everything that is missing.
	if err := errors.Join(git.CheckVersion(ctx), w.findEngine(), w.startDatabase(ctx)); err != nil {
		return fmt.Errorf("the demo cannot start:\n%w\nIn a checkout of Stategraph, `make demo` installs what is missing", err)
	}
	if err := w.startForge(); err != nil {
		return fmt.Errorf("start the sandbox forge: %w", err)
	}
	return w.withLog(w.startServer(ctx))
}

func (w *world) close() error {
	var errs []error
	for _, undo := range slices.Backward(w.undo) {
		errs = append(errs, undo())
	}
	return errors.Join(errs...)
}

func (w *world) findEngine() error {
	for _, name := range []string{engine.Tofu, engine.Terraform} {
		if _, err := exec.LookPath(name); err == nil {
			w.engine = name
			return nil
		}
	}
	return errors.New("neither tofu nor terraform is on PATH: install OpenTofu (brew install opentofu, or see https://opentofu.org/docs/intro/install/)")
}

// startDatabase does what the server would do for itself, but with no care for a power cut, which is quicker.
func (w *world) startDatabase(ctx context.Context) error {
	private, err := postgres.StartPrivate(ctx, filepath.Join(w.dir, "database"), w.log, postgres.Disposable())
	if err != nil {
		return err
	}
	w.undo = append(w.undo, private.Stop)
	w.databaseURL = private.URL()
	if w.db, err = postgres.Connect(ctx, w.databaseURL, 1); err != nil {
		return err
	}
	w.undo = append(w.undo, func() error { w.db.Close(); return nil })
	return nil
}

func (w *world) startForge() (err error) {
	if w.forge, err = sandbox.Start(sandbox.Options{Kind: w.site, Dir: filepath.Join(w.dir, "forge"), App: true}); err != nil {
		return err
	}
	w.undo = append(w.undo, w.forge.Close)
	return nil
}

// connect gives the server its credentials: an App's on GitHub, a token on GitLab.
func (w *world) connect(cfg *server.Config) error {
	if w.site == sandbox.GitLab {
		cfg.GitLab, cfg.GitLabWebhookSecret = gitlab.Options{APIURL: w.forge.APIURL(), Token: w.forge.Token()}, w.forge.WebhookSecret()
		return nil
	}
	key, err := w.forge.AppPrivateKey()
	cfg.GitHub, cfg.WebhookSecret = github.Options{APIURL: w.forge.APIURL(), AppID: w.forge.AppID(), PrivateKey: key}, w.forge.WebhookSecret()
	return err
}

func (w *world) startServer(ctx context.Context) error {
	var masterKey [32]byte
	rand.Read(masterKey[:])
	cfg := server.Config{
		Storage: server.Storage{
			DataDir: filepath.Join(w.dir, "server"), DatabaseURL: w.databaseURL,
			MasterKey: base64.StdEncoding.EncodeToString(masterKey[:]),
		},
		Listen: "127.0.0.1:0",
		Lease:  server.DefaultLease, SweepInterval: server.DefaultSweepInterval, Log: w.log,
	}
	if err := w.connect(&cfg); err != nil {
		return err
	}

	// Only close stops the server, so that it goes before the forge and the database that it needs.
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	ready := make(chan string, 1)
	w.serverGone = make(chan struct{})
	var failure error
	go func() {
		defer close(w.serverGone)
		failure = server.Run(serving, cfg, func(url string) { ready <- url })
	}()
	w.undo = append(w.undo, func() error {
		stop()
		<-w.serverGone
		if errors.Is(failure, context.Canceled) {
			return nil
		}
		return failure
	})

	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the server did not start within %s", patience))
	defer cancel()
	select {
	case url := <-ready:
		w.serverURL, w.keyFile = url, cfg.AdminKeyFile()
		w.forge.SetWebhookURL(url + "/webhooks/" + string(w.site))
		return w.signIn()
	case <-w.serverGone:
		return errors.New("the server did not start")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (w *world) signIn() error {
	key, err := os.ReadFile(w.keyFile)
	if err == nil {
		w.api, err = client.New(w.serverURL, string(key), "")
	}
	return err
}

// idle reports whether the server has done all that it has been asked. The forge cannot tell: some events rightly
// get no answer, and others get several. Each piece of work commits together with the next, so there is no gap.
func (w *world) idle(ctx context.Context) (idle bool, err error) {
	err = w.db.QueryRow(ctx, `
		SELECT NOT EXISTS (SELECT FROM wakeups)
		   AND NOT EXISTS (SELECT FROM outbox WHERE done_at IS NULL)
		   AND NOT EXISTS (SELECT FROM runs WHERE state IN ('queued', 'claimed', 'running'))`).Scan(&idle)
	if err != nil {
		return false, fmt.Errorf("ask the database whether work is left: %w", err)
	}
	return idle, nil
}

func (w *world) logPath() string { return filepath.Join(w.dir, "server.log") }

// withLog adds the end of the server's log to a failure, since the log is about to be removed.
func (w *world) withLog(err error) error {
	if err == nil {
		return nil
	}
	log, _ := os.ReadFile(w.logPath())
	if len(log) == 0 {
		return err
	}
	lines := strings.Split(strings.TrimSpace(printable(string(log))), "\n")
	return fmt.Errorf("%w\n\nThe server's log ends:\n%s", err, strings.Join(lines[max(0, len(lines)-logTail):], "\n"))
}
