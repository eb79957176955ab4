package api

import (
	"context"
	"math"
	"net/http"
	"reflect"

	"stategraph/internal/auth"
	"stategraph/internal/locks"
	"stategraph/internal/page"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/throttle"
)

var (
	runParam         = param{name: "run", doc: "The run's id, as `stategraph runs list` shows it.", isID: true}
	repositoryParam  = param{name: "repository", doc: "Only this repository's, as OWNER/NAME."}
	pullParam        = param{name: "pull", doc: "Only those of the pull request with this number.", most: math.MaxInt32}
	runKindParam     = param{name: "kind", doc: "Only this kind.", choices: texts(run.Kinds)}
	runStatusParam   = param{name: "status", doc: "Only those with this status.", choices: run.Statuses}
	runUserParam     = param{name: "user", doc: "Only those that this user asked for, in any case."}
	runScheduleParam = param{name: "schedule", doc: "Only those of the drift schedule with this name."}
	runTagsParam     = param{name: "tags", doc: "Only those with a dirspace that matches this tag query. A page may then be short, or empty, and yet have a next."}
)

func (a *api) runRoutes() []route {
	return []route{{
		method: http.MethodGet, path: "/runs", id: "listRuns", summary: "List the runs, the newest first", needs: auth.Read,
		params: []param{repositoryParam, pullParam, runKindParam, runStatusParam, runUserParam, runScheduleParam, runTagsParam}, lane: throttle.Reads,
		handler: listing(a.runs),
	}, {
		method: http.MethodGet, path: "/runs/{run}", id: "getRun", summary: "Describe a run and its dirspaces", needs: auth.Read, params: []param{runParam},
		handler: answering(http.StatusOK, a.run),
	}, {
		method: http.MethodGet, path: "/runs/{run}/log", id: "getRunLog", summary: "Get the log of a run's latest attempt, so far", needs: auth.Read,
		params: []param{runParam}, lane: throttle.Unlimited,
		handler: handler{handle: a.log, answers: map[int]reflect.Type{http.StatusOK: reflect.TypeFor[plainText]()}},
	}, {
		method: http.MethodGet, path: "/locks", id: "listLocks", summary: "List the locks on dirspaces and states, the oldest first", needs: auth.Read,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[locks.Lock], error) {
			return locks.List(ctx, a.Pool, c.tenant(), p)
		}),
	}}
}

func (a *api) runs(ctx context.Context, c *call, p page.Request) (page.Page[run.Overview], error) {
	tags, err := run.ParseTags(c.text(runTagsParam))
	if err != nil {
		return page.Page[run.Overview]{}, err
	}
	return run.List(ctx, a.Pool, c.tenant(), run.Filter{
		Repository: c.text(repositoryParam), Pull: c.number(pullParam), Schedule: c.text(runScheduleParam), User: c.text(runUserParam),
		Kind: protocol.Kind(c.text(runKindParam)), Status: c.text(runStatusParam), Tags: tags,
	}, p)
}

func (a *api) run(ctx context.Context, c *call) (run.Detail, error) {
	return run.Describe(ctx, a.Pool, c.tenant(), c.id(runParam))
}

func (a *api) log(ctx context.Context, c *call) error {
	r, err := run.Find(ctx, a.Pool, c.tenant(), c.id(runParam))
	if err != nil {
		return err
	}
	if err := r.CheckLog(); err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", textType)
	if err := run.CopyLog(ctx, a.Pool, c.w, r.ID, r.Attempt); err != nil {
		// It may be too late for a status. A broken connection tells the caller that the log is not whole.
		a.Log.Warn("sending a log failed", "run", r.ID, "error", err)
		panic(http.ErrAbortHandler)
	}
	return nil
}
