package outbox_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/jobs"
	"stategraph/internal/outbox"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/sandbox"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/github"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world is a sender, the real client, and a sandbox with one pull request.
type world struct {
	*outbox.Sender
	ctx   context.Context
	forge *sandbox.Forge
	repo  *sandbox.Repo
	pull  *sandbox.Pull
	ref   pull.Ref
}

func newWorld(t *testing.T) world {
	ctx, pool, log := t.Context(), pgtest.New(t), slog.New(slog.NewTextHandler(t.Output(), nil))
	w := world{ctx: ctx, forge: must.Get(sandbox.Start(sandbox.Options{Dir: t.TempDir()}))}
	t.Cleanup(func() { must.Do(w.forge.Close()) })
	w.repo = must.Get(w.forge.CreateRepo("acme/infra", sandbox.Files{"main.tf": ""}))
	w.pull = must.Get(w.repo.OpenPull(sandbox.PullOptions{}))
	adopted := must.Get(repo.Adopt(ctx, pool, must.Get(tenant.Operator(ctx, pool)), "github", w.repo.Address()))
	w.ref = must.Get(pull.Ensure(ctx, pool, adopted, w.pull.Number())).Ref
	client := must.Get(github.New(github.Options{APIURL: w.forge.APIURL(), Token: w.forge.Token()}))
	w.Sender = &outbox.Sender{Pool: pool, Queue: must.Get(jobs.New(pool, log)), Forge: client, Log: log}
	return w
}

func (w world) add(writes outbox.Writes) {
	must.Do(pgx.BeginFunc(w.ctx, w.Pool, func(tx pgx.Tx) error { return outbox.Add(w.ctx, tx, w.Queue, w.ref, writes) }))
}

// send runs one job with every retry due, and returns how long it asks to wait for the next.
func (w world) send() time.Duration {
	must.Get(w.Pool.Exec(w.ctx, `UPDATE outbox SET due_at = now() WHERE due_at > now()`))
	err := w.Send(w.ctx, w.ref.ID, false)
	if later, ok := errors.AsType[jobs.Later](err); ok {
		return time.Duration(later)
	}
	must.Do(err)
	return 0
}

// posted lists what people can read of our comments.
func (w world) posted() (texts []string) {
	for _, c := range w.pull.Comments() {
		if _, text, _ := strings.Cut(c.Body, "\n"); outbox.IsOurs(c.Body) && !c.Hidden {
			texts = append(texts, text)
		}
	}
	return texts
}

func (w world) posting(key string) outbox.Posting {
	return must.Get(outbox.Load(w.ctx, w.Pool, w.ref.ID)).Comments[key]
}

func (w world) status(name string, state vcs.StatusState) vcs.Status {
	return vcs.Status{Commit: w.pull.Head(), Name: name, State: state}
}

func (w world) statusHistory() (all []vcs.Status) {
	for _, s := range w.repo.StatusHistory(w.pull.Head()) {
		all = append(all, w.status(s.Name, s.State))
	}
	return all
}

func comments(texts ...string) (all []outbox.Comment) {
	for _, text := range texts {
		all = append(all, outbox.Comment{Key: text, Versions: []string{text}})
	}
	return all
}

func TestManySendersPostEachKeyOnceAndInOrder(t *testing.T) {
	w := newWorld(t)
	var texts []string
	for i := range 20 {
		texts = append(texts, strconv.Itoa(i))
	}
	w.add(outbox.Writes{Comments: comments(texts...)})
	w.add(outbox.Writes{Comments: comments(texts[3])})
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() { w.send() })
	}
	wg.Wait()
	verify.Equal(t, w.posted(), texts)

	first := w.pull.Comments()[0]
	verify.Equal(t, len(first.Body)-len(texts[0]) <= outbox.MarkerRoom, true)
	verify.Equal(t, []bool{w.posting("0").Before(first.ID + 1), w.posting("1").Before(first.ID), w.posting("none").Before(first.ID)}, []bool{true, false, false})
}

func TestAFailingCommentHoldsUpOnlyWhatMustFollowIt(t *testing.T) {
	w := newWorld(t)
	w.add(outbox.Writes{Comments: comments("to hide", "to delete")})
	w.send()

	fault := w.forge.Inject(sandbox.OpCreateComment, sandbox.Fail(http.StatusBadGateway).Containing("first"))
	status := w.status("plan", vcs.StatusSuccess)
	w.add(outbox.Writes{
		Comments: comments("first", "second"), Statuses: []vcs.Status{status}, Hide: []string{"to hide"}, Delete: []string{"to delete"},
	})
	verify.Equal(t, w.send() > 0, true)
	verify.Equal(t, w.posted(), []string{"to hide", "to delete"})
	verify.Equal(t, w.statusHistory(), []vcs.Status{status})
	verify.Equal(t, w.posting("second"), outbox.Posting{Pending: true})
	verify.Equal(t, must.Get(outbox.Overdue(w.ctx, w.Pool, 0)), []int64{w.ref.ID})

	fault.Clear()
	verify.Equal(t, w.send(), 0)
	verify.Equal(t, w.posted(), []string{"first", "second"})
	verify.Equal(t, len(w.pull.Comments()), 3)
}

func TestALostResponsePostsNoDuplicate(t *testing.T) {
	w := newWorld(t)
	w.forge.Inject(sandbox.OpCreateComment, sandbox.LoseResponse().Times(1))
	// Not being able to look must not be taken for not having landed.
	w.forge.Inject(sandbox.OpListComments, sandbox.Fail(http.StatusBadGateway).Times(1))
	w.add(outbox.Writes{Comments: comments("result", "next")})
	for range 3 {
		w.send()
	}
	verify.Equal(t, w.posted(), []string{"result", "next"})
	verify.Equal(t, w.posting("result"), outbox.Posting{ID: w.pull.Comments()[0].ID})
}

func TestARejectedCommentFallsToAShorterVersion(t *testing.T) {
	w := newWorld(t)
	w.forge.SetCommentLimit(100)
	long := strings.Repeat("x", 101)
	w.add(outbox.Writes{Comments: []outbox.Comment{
		{Key: "hopeless", Versions: []string{long}},
		{Key: "result", Versions: []string{long + long, long, "short", "s"}},
	}})
	verify.Equal(t, w.send(), 0)
	verify.Equal(t, w.posted(), []string{"short"})
	if p := w.posting("hopeless"); p.Pending || p.ID != 0 || !strings.Contains(p.Failure, "too long") {
		t.Errorf("a comment with no version that fits must be given up, with the reason: %+v", p)
	}
}

func TestReplacedStatusesAreSkipped(t *testing.T) {
	w := newWorld(t)
	w.forge.Inject(sandbox.OpSetStatus, sandbox.Fail(http.StatusBadGateway).Times(1))
	w.add(outbox.Writes{Statuses: []vcs.Status{w.status("plan", vcs.StatusPending)}})
	latest := []vcs.Status{w.status("apply", vcs.StatusPending), w.status("plan", vcs.StatusSuccess)}
	w.add(outbox.Writes{Statuses: latest})
	w.send()
	verify.Equal(t, w.send(), 0)
	verify.Equal(t, w.statusHistory(), latest)
	verify.Equal(t, must.Get(outbox.Load(w.ctx, w.Pool, w.ref.ID)).Statuses, latest)
}

func TestAFailingReactionHoldsUpNothingAndIsGivenUp(t *testing.T) {
	w := newWorld(t)
	w.forge.Inject(sandbox.OpReact, sandbox.Fail(http.StatusInternalServerError))
	w.add(outbox.Writes{Acknowledge: []int64{must.Get(w.pull.Comment("", "stategraph plan"))}})
	w.send()
	w.add(outbox.Writes{Comments: comments("result")})
	w.send()
	verify.Equal(t, w.posted(), []string{"result"})
	w.send()
	verify.Equal(t, w.send(), 0)
	verify.Equal(t, len(must.Get(outbox.Overdue(w.ctx, w.Pool, 0))), 0)
}

func TestAHangingReactionHoldsUpNothing(t *testing.T) {
	w := newWorld(t)
	hang := w.forge.Inject(sandbox.OpReact, sandbox.Block())
	w.add(outbox.Writes{Acknowledge: []int64{must.Get(w.pull.Comment("", "stategraph plan"))}})
	var wg sync.WaitGroup
	wg.Go(func() { w.send() })
	must.Do(w.forge.Wait(w.ctx, func() bool { return hang.Hits() > 0 }))

	statuses := []vcs.Status{w.status("plan", vcs.StatusSuccess)}
	w.add(outbox.Writes{Comments: comments("result"), Statuses: statuses})
	w.send()
	verify.Equal(t, w.posted(), []string{"result"})
	verify.Equal(t, w.statusHistory(), statuses)

	hang.Clear()
	wg.Wait()
	w.send()
	verify.Equal(t, len(w.pull.Comments()[0].Reactions), 1)
}

func TestWaitingForCredentialsUsesUpNoTries(t *testing.T) {
	w := newWorld(t)
	revoked := w.forge.Inject(sandbox.OpReact, sandbox.Fail(http.StatusUnauthorized))
	w.add(outbox.Writes{Acknowledge: []int64{must.Get(w.pull.Comment("", "stategraph plan"))}})
	for range 10 {
		w.send()
	}
	revoked.Clear()
	w.forge.Inject(sandbox.OpReact, sandbox.Fail(http.StatusBadGateway).Times(1))
	w.send()
	w.send()
	verify.Equal(t, len(w.pull.Comments()[0].Reactions), 1)
}

func TestWaitingForARateLimitWarnsOfNoTry(t *testing.T) {
	w := newWorld(t)
	var logged strings.Builder
	w.Log = slog.New(slog.NewTextHandler(&logged, nil))
	w.forge.Inject(sandbox.OpReact, sandbox.RateLimit(time.Minute).Times(1))
	w.add(outbox.Writes{Acknowledge: []int64{must.Get(w.pull.Comment("", "stategraph plan"))}})
	w.send()
	verify.Equal(t, logged.String(), "")
	w.forge.Inject(sandbox.OpReact, sandbox.Fail(http.StatusBadGateway).Times(1))
	w.send()
	verify.Equal(t, strings.Count(logged.String(), "level=WARN"), 1)
}
