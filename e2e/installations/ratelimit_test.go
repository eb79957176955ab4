package installations_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/verify"
)

var longWait = regexp.MustCompile(`calls to a forge wait for its rate limit.* wait=(1h|59m)`)

// apiCalls leaves out git's requests, which no limit on the API counts.
func apiCalls(forge *sandbox.Forge) []sandbox.Call {
	return slices.DeleteFunc(forge.Calls(), func(c sandbox.Call) bool { return c.Op == sandbox.OpGitFetch })
}

func TestNoServerCallsAForgeThatToldOneToWait(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind sandbox.Kind) {
		w := newWorld(t, masterKey)
		limited, other := w.forge(sandbox.Options{Kind: kind}), w.forge(sandbox.Options{Kind: kind})
		w.env = append(w.env, stage.ForgeEnv(limited)...)
		apps := w.repo(other, "acme/apps")
		w.add(0, other, "other", "acme", other.WebhookSecret())
		servers := []*server{w.serve("--sweep-interval", "1s"), w.serve("--sweep-interval", "1s")}
		limited.SetWebhookURL(servers[0].url + "/webhooks/" + string(kind))
		infra := w.repo(limited, "acme/infra")
		pool := pgtest.Connect(t, w.database)
		count := func(query string) (n int) {
			w.check(pool.QueryRow(t.Context(), query).Scan(&n))
			return n
		}

		// Short waits, in a decision and in a send, end by themselves.
		short := []*sandbox.Injection{
			limited.Inject(sandbox.OpGetPull, sandbox.RateLimit(2*time.Second).Times(1)),
			limited.Inject(sandbox.OpCreateComment, sandbox.RateLimit(2*time.Second).Times(1)),
		}
		first := w.open(infra, "first")
		w.said(first, "1 to add")
		w.until("all is sent", func() bool {
			return count(`SELECT (SELECT count(*) FROM wakeups) + (SELECT count(*) FROM outbox WHERE done_at IS NULL)`) == 0
		})
		verify.Equal(t, []int{short[0].Hits(), short[1].Hits(), len(first.Comments())}, []int{1, 1, 1})

		limited.Inject(sandbox.OpListPulls, sandbox.RateLimit(time.Hour).Times(1))
		for _, s := range servers {
			w.until("the long wait is known", func() bool { return longWait.MatchString(s.log()) })
		}
		before := apiCalls(limited)

		// Each server takes work, as does one that starts during the wait, and all go on sweeping.
		w.say(first, "stategraph apply")
		servers = append(servers, w.serve("--sweep-interval", "1s"))
		for _, s := range servers {
			limited.SetWebhookURL(s.url + "/webhooks/" + string(kind))
			w.open(infra, s.url)
		}
		w.until("every job has been tried", func() bool {
			return count(`SELECT count(DISTINCT args) FROM river_job WHERE queue = 'reconcile' AND scheduled_at > now() + '30 minutes'`) == 1+len(servers)
		})
		other.SetWebhookURL(servers[0].url + route(kind, "other"))
		w.said(w.open(apps, "goes on"), "1 to add")
		verify.Equal(t, apiCalls(limited)[len(before):], []sandbox.Call{})
	})
}
