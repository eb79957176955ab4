package workerapi_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/workers"
)

func (w *world) demands() []run.Demand {
	return must.Get(w.Demands(w.ctx, []run.Lane{{Tenant: w.pull.Repo.TenantName}}, 10))
}

// issue makes the ticket of the one run that wants one.
func (w *world) issue() run.Ticket {
	w.t.Helper()
	demands := w.demands()
	tickets := must.Get(w.Issue(w.ctx, func([]run.Ticket) []run.Demand { return demands }))
	if len(tickets) != 1 {
		w.t.Fatalf("issued %d tickets, want 1", len(tickets))
	}
	return tickets[0]
}

// now reads a ticket again.
func (w *world) now(t run.Ticket) run.Ticket {
	for _, out := range must.Get(run.Tickets(w.ctx, w.Pool)) {
		if out.Job == t.Job {
			return out
		}
	}
	return run.Ticket{}
}

func (w *world) redeem(t run.Ticket, token string) (worker, error) {
	pod := must.Get(protocol.NewClient(strings.TrimSuffix(w.url, protocol.Prefix), t.Token))
	defer pod.Close()
	a, err := pod.Redeem(w.ctx, t.Run.String(), protocol.RedeemRequest{Token: token}, 0)
	return worker{w.client.Attempt(a, 0), a, t.Run}, err
}

func TestOnlyOnePodRedeemsATicket(t *testing.T) {
	w := newWorld(t)
	must.Do(w.queueApply(w.planned("app")))
	ticket := w.issue()
	verify.Equal(t, len(w.demands()), 0)
	verify.Equal(t, w.read(ticket.Run).State, run.Queued)

	var pods sync.WaitGroup
	winners := make(chan worker, 8)
	for range cap(winners) {
		pods.Go(func() {
			if pod, err := w.redeem(ticket, rand.Text()); err == nil {
				winners <- pod
			} else {
				wantStatus(t, err, http.StatusGone)
			}
		})
	}
	pods.Wait()
	verify.Equal(t, len(winners), 1)
	winner := <-winners
	w.shutOut(winner.RunID, ticket.Token)

	// A repeat that comes late must not put the apply back to before its start.
	must.Do(winner.Start(w.ctx))
	verify.Equal(t, must.Get(w.redeem(ticket, winner.Token)).Assignment, winner.Assignment)
	verify.Equal(t, w.read(ticket.Run).State, run.Running)
	verify.Equal(t, w.read(ticket.Run).Worker, ticket.Job)
	verify.Equal(t, must.Get(workers.List(w.ctx, w.Pool, w.pull.Repo.Tenant))[0].Name, ticket.Job)
}

func TestATicketIsGoodForOneAttemptAtOneRun(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	first := w.issue()
	other := first
	other.Run = w.queueIn(placement.Place{Pool: "elsewhere"})
	wantStatus(t, verify.ErrOf(w.redeem(other, rand.Text())), http.StatusGone)
	wantStatus(t, verify.ErrOf(w.redeem(first, first.Token)), http.StatusBadRequest)
	wantStatus(t, verify.ErrOf(w.redeem(first, "short")), http.StatusBadRequest)
	verify.Equal(t, w.call(http.MethodPost, "/claim", first.Token, "{}"), http.StatusUnauthorized)

	pod := must.Get(w.redeem(first, rand.Text()))
	w.vanish()
	verify.Equal(t, w.now(first).Stage, run.Returned)
	wantStatus(t, verify.ErrOf(w.redeem(first, pod.Token)), http.StatusGone)

	second := w.issue()
	verify.Equal(t, must.Get(w.Rule(w.ctx, second, run.Ruling{Upshot: run.Withdraw})), true)
	wantStatus(t, verify.ErrOf(w.redeem(second, rand.Text())), http.StatusGone)

	third := w.issue()
	must.Do(w.edit(run.Edits{Abort: []*run.Run{w.read(third.Run)}}))
	verify.Equal(t, w.now(third).Stage, run.Spent)
	wantStatus(t, verify.ErrOf(w.redeem(third, rand.Text())), http.StatusGone)
}

func TestARulingOnAPodThatHasSinceStartedIsVoid(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	ticket := w.issue()
	must.Get(w.Rule(w.ctx, ticket, run.Ruling{Delay: "no node"}))
	must.Get(w.Rule(w.ctx, ticket, run.Ruling{Delay: "no node"}))
	verify.Equal(t, w.wakeups(), 1)

	must.Get(w.redeem(ticket, rand.Text()))
	verify.Equal(t, w.wakeups(), 2)
	for _, upshot := range []run.Upshot{run.Withdraw, run.Vanish, run.Fail} {
		verify.Equal(t, must.Get(w.Rule(w.ctx, ticket, run.Ruling{Upshot: upshot, Mishap: "too slow"})), false)
	}
	r := w.read(ticket.Run)
	verify.Equal(t, []string{string(r.State), r.Delay, r.Mishap, r.Error}, []string{"running", "", "", ""})
}

func TestAnApplyWhosePodNeverStartsKeepsItsPlan(t *testing.T) {
	for name, upshots := range map[string][]run.Upshot{"refused": {run.Fail}, "evicted thrice": {run.Vanish, run.Vanish, run.Vanish}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			plan := w.planned("app")
			must.Do(w.queueApply(plan))
			var id uuid.UUID
			for _, upshot := range upshots {
				ticket := w.issue()
				id = ticket.Run
				must.Get(w.Rule(w.ctx, ticket, run.Ruling{Upshot: upshot, Mishap: "it did not start"}))
			}
			r := w.read(id)
			verify.Equal(t, r.State, run.Finished)
			verify.Equal(t, r.Tasks[0].Result.Outcome, protocol.Skipped)
			verify.Equal(t, r.Tasks[0].EndTick, 0)
			verify.Equal(t, w.read(plan.ID).Tasks[0].HasPlan, true)
			must.Do(w.queueApply(plan))
		})
	}
}

func TestAnApplyWhosePodDiesIsLostAndGetsNoOther(t *testing.T) {
	w := newWorld(t)
	must.Do(w.queueApply(w.planned("app")))
	ticket := w.issue()
	must.Do(must.Get(w.redeem(ticket, rand.Text())).Start(w.ctx))

	must.Get(w.Rule(w.ctx, w.now(ticket), run.Ruling{Upshot: run.Vanish, Mishap: "it was evicted"}))
	verify.Equal(t, w.read(ticket.Run).State, run.Lost)
	verify.Equal(t, w.read(ticket.Run).Mishap, "it was evicted")
	verify.Equal(t, w.now(ticket).Stage, run.Stranded)
	verify.Equal(t, len(w.demands()), 0)

	must.Do(run.Resolve(w.ctx, w.Pool, w.Jobs, ticket.Run))
	verify.Equal(t, w.now(ticket).Stage, run.Spent)
}

func TestServersIssueTicketsInTurn(t *testing.T) {
	w := newWorld(t)
	for range 8 {
		w.queuePlan("app")
	}
	var (
		servers sync.WaitGroup
		issued  atomic.Int32
	)
	for _, d := range w.demands() {
		servers.Go(func() {
			issued.Add(int32(len(must.Get(w.Issue(w.ctx, func(out []run.Ticket) []run.Demand {
				if len(out) >= 3 {
					return nil
				}
				return []run.Demand{d}
			})))))
		})
	}
	servers.Wait()
	verify.Equal(t, issued.Load(), 3)
}

func TestRedeemingChecksTheBindingsAgain(t *testing.T) {
	w := newWorld(t)
	w.queueIn(placement.Place{Environment: "since-removed"})
	ticket := w.issue()
	wantStatus(t, verify.ErrOf(w.redeem(ticket, rand.Text())), http.StatusGone)
	verify.Equal(t, strings.Contains(w.read(ticket.Run).Error, "bindings changed"), true)
}

func TestAPodFromAnotherTemplateGetsNoRun(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	demands := w.demands()
	demands[0].Template = "environment"
	ticket := must.Get(w.Issue(w.ctx, func([]run.Ticket) []run.Demand { return demands }))[0]
	wantStatus(t, verify.ErrOf(w.redeem(ticket, rand.Text())), http.StatusGone)
	verify.Equal(t, strings.Contains(w.read(ticket.Run).Error, "another template"), true)
}

func TestATicketHasNoSayOverAnotherWorkersAttempt(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	ticket := w.issue()
	w.claim()
	verify.Equal(t, w.now(ticket).Stage, run.Spent)
	wantStatus(t, verify.ErrOf(w.redeem(ticket, rand.Text())), http.StatusGone)
}
