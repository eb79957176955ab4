package api

import (
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/drift"
	"stategraph/internal/locks"
	"stategraph/internal/orchestrator"
	"stategraph/internal/pull"
)

var (
	interventionParam = param{name: "intervention", doc: "The id with which a cancel, a re-plan or an unlock answered.", isID: true}
	holderParam       = param{name: "pull", doc: "The pull request's number.", most: math.MaxInt32}
	holderRepoParam   = param{name: "repository", doc: "Its repository, as [INSTALLATION:]OWNER/NAME.", required: true}
)

func (a *api) interventionRoutes() []route {
	return []route{{
		method: http.MethodPost, path: "/runs/{run}/cancel", id: "cancelRun", needs: auth.Plan, params: []param{runParam},
		summary: "Cancel a run. For an apply it needs apply, and one that has started saves its state first",
		handler: answering(http.StatusOK, a.cancelRun),
	}, {
		method: http.MethodPost, path: "/runs/{run}/replan", id: "replanRun", needs: auth.Plan, params: []param{runParam},
		summary: "Plan a run's dirspaces again, if its pull request still has the same head and destination",
		handler: answering(http.StatusOK, a.replanRun),
	}, {
		method: http.MethodPost, path: "/pulls/{pull}/unlock", id: "unlockPull", needs: auth.Apply, params: []param{holderParam, holderRepoParam},
		summary: "Release the locks that a pull request holds now on dirspaces and resources",
		handler: answering(http.StatusOK, a.unlockPull),
	}, {
		method: http.MethodGet, path: "/interventions/{intervention}", id: "getIntervention", needs: auth.Read, params: []param{interventionParam},
		summary: "See what became of a cancel, a re-plan or an unlock that was pending",
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (pull.Intervention, error) {
			return pull.FindIntervention(ctx, a.Pool, c.tenant(), c.id(interventionParam))
		}),
	}}
}

func (c *call) member() pull.Caller {
	return pull.Caller{Member: pull.Member{Name: c.principal.User, Door: pull.API}, Grant: c.grant}
}

// unlessRefused makes a failure of a refusal, so that no script takes it for a success.
func unlessRefused(i pull.Intervention, err error) (pull.Intervention, error) {
	if err != nil {
		return i, err
	}
	return i, i.Err()
}

func (a *api) cancelRun(ctx context.Context, c *call) (pull.Intervention, error) {
	by, id := c.member(), c.id(runParam)
	i, err := a.Desk.ActOn(ctx, by, pull.Cancel, id)
	if !errors.Is(err, orchestrator.ErrDriftRun) {
		return unlessRefused(i, err)
	}
	done := pull.Outcome{Status: pull.Done, Answer: "The run is being cancelled. Its schedule starts nothing more until it next runs."}
	return pull.Intervention{Act: pull.Cancel, By: by.Member, Run: id, CreatedAt: time.Now(), Outcome: done},
		drift.Controls{Pool: a.Pool}.Cancel(ctx, by, id)
}

func (a *api) replanRun(ctx context.Context, c *call) (pull.Intervention, error) {
	return unlessRefused(a.Desk.ActOn(ctx, c.member(), pull.Replan, c.id(runParam)))
}

func (a *api) unlockPull(ctx context.Context, c *call) (pull.Intervention, error) {
	holder, err := pull.Named(ctx, a.Pool, c.tenant(), c.text(holderRepoParam), c.number(holderParam))
	if err != nil {
		return pull.Intervention{}, err
	}
	version, err := locks.Version(ctx, a.Pool, holder.Ref)
	if err != nil {
		return pull.Intervention{}, err
	}
	return unlessRefused(a.Desk.Unlock(ctx, c.member(), holder.Ref, version))
}
