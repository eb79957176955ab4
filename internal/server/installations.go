package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"stategraph/internal/installation"
	"stategraph/internal/metrics"
	"stategraph/internal/repo"
	"stategraph/internal/vcs/ratelimit"
	"stategraph/webhook"
)

const (
	// webhookTime is how long a webhook's body may take to arrive. The forges themselves give up sooner.
	webhookTime = time.Minute
	// installationPoll is how soon a change to the stored installations is noticed.
	installationPoll = time.Second
	// releasePoll is how often the forge is asked again about held webhooks.
	releasePoll = 2 * time.Second
	// journalPoll is how soon what became of a webhook can be read.
	journalPoll = 500 * time.Millisecond
	journalTime = 10 * time.Second
)

// Installations lists those of the settings, each with its central config.
func (c Config) Installations() ([]installation.Installation, error) {
	list := c.forges()
	for _, name := range c.CentralConfig {
		qualified, err := repo.Qualify(strings.Trim(strings.TrimSpace(name), "/"), c.implied())
		if err != nil {
			return nil, fmt.Errorf("--central-config: %w", err)
		}
		via, path := repo.Split(qualified)
		switch i := slices.IndexFunc(list, func(in installation.Installation) bool { return in.Name == via }); {
		case !repo.IsPath(path):
			return nil, fmt.Errorf("--central-config must name a repository as OWNER/NAME, not %q", name)
		case i < 0:
			return nil, fmt.Errorf("--central-config names %s, which is not in the server's settings; "+
				"a stored installation gets its own from `stategraph admin installations update`", via)
		case list[i].CentralConfig != "":
			return nil, fmt.Errorf("--central-config names two repositories of %s: give one", via)
		default:
			list[i].CentralConfig = path
		}
	}
	for _, in := range list {
		if _, err := in.Connect(); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// forges lists the forges of which any credential or secret is set.
func (c Config) forges() []installation.Installation {
	return slices.DeleteFunc([]installation.Installation{{
		Name: string(installation.GitHub), Forge: installation.GitHub, APIURL: c.GitHub.APIURL,
		Credentials: installation.Credentials{
			Token: c.GitHub.Token, AppID: c.GitHub.AppID, AppKey: string(c.GitHub.PrivateKey), WebhookSecret: c.WebhookSecret,
		},
	}, {
		Name: string(installation.GitLab), Forge: installation.GitLab, APIURL: c.GitLab.APIURL,
		Credentials: installation.Credentials{Token: c.GitLab.Token, WebhookSecret: c.GitLabWebhookSecret},
	}}, func(in installation.Installation) bool { return in.Credentials == installation.Credentials{} })
}

// implied is the installation that a bare path belongs to, or empty if the settings leave that open.
func (c Config) implied() string {
	if list := c.forges(); len(list) == 1 {
		return list[0].Name
	}
	return ""
}

func (s *server) webhooks() (http.HandlerFunc, error) {
	stores := func(c *installation.Connection) webhook.Store { return metrics.Store(s.inbox.From(c)) }
	hooks, err := s.installations.Webhooks(stores, s.inbox.Journal.Unverified)
	hooks = s.metrics.Webhooks(hooks)
	return func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(webhookTime)) // net/http's own writer supports it
		hooks.ServeHTTP(w, r)
	}, err
}

// followInstallations takes up other processes' changes, and ends the back-off of work that waited for them.
func (s *server) followInstallations(ctx context.Context) {
	s.repeat(ctx, "read the installations", installationPoll, func() (time.Duration, error) {
		if err := s.installations.Refresh(ctx); err != nil || !s.installations.Resumed() {
			return installationPoll, err
		}
		if err := repo.SweepAllNow(ctx, s.store.Pool); err != nil {
			return installationPoll, err
		}
		return installationPoll, s.orchestrator.Requeue(ctx, 0)
	})
}

func (s *server) shareLimits(ctx context.Context) {
	s.repeat(ctx, "share rate limits", ratelimit.SyncEvery, func() (time.Duration, error) {
		if err := s.installations.ShareLimits(ctx); err != nil {
			return installationPoll, err
		}
		return ratelimit.SyncEvery, nil
	})
}

func (s *server) releaseWebhooks(ctx context.Context) {
	s.repeat(ctx, "store held webhooks", 0, func() (time.Duration, error) { return releasePoll, s.inbox.Release(ctx) })
}

func (s *server) writeJournal(ctx context.Context) {
	s.repeat(ctx, "record what became of webhooks", journalPoll, func() (time.Duration, error) { return journalPoll, s.flushJournal(ctx) })
}

// flushJournal is not cut short by a stop, since what it has taken is nowhere else.
func (s *server) flushJournal(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), journalTime)
	defer cancel()
	return s.inbox.Journal.Flush(ctx, s.store.Pool)
}
