package api

import (
	"context"
	"net/http"

	"stategraph/internal/audit"
	"stategraph/internal/auth"
	"stategraph/internal/drift"
	"stategraph/internal/page"
	"stategraph/internal/throttle"
)

// DriftOrder asks for a schedule to run now.
type DriftOrder struct {
	Repository string `json:"repository"`
	Schedule   string `json:"schedule"`
	Apply      bool   `json:"apply,omitempty" jsonschema_description:"Must be true for a schedule that reconciles, whose run may apply. That needs the capability apply."`
	Cycle      *int   `json:"cycle,omitempty" jsonschema_description:"The schedule's cycle as it was listed. Nothing starts if it has run since, so the call is safe to repeat."`
}

// DriftReceipt answers a [DriftOrder].
type DriftReceipt struct {
	Accepted bool `json:"accepted" jsonschema_description:"False if a run was already asked for, or has begun since the cycle given."`
}

var (
	actorParam   = param{name: "actor", doc: "Only what this user did, in any case. NAME also finds console:NAME and api:NAME."}
	actionParam  = param{name: "action", doc: "Only this action, such as apply-force or key-create."}
	outcomeParam = param{name: "outcome", doc: "Only this outcome.", choices: texts(audit.Outcomes)}
	fromParam    = param{name: "from", doc: "Only from this day in UTC, or this moment in RFC 3339."}
	toParam      = param{name: "to", doc: "Only up to and including this day or moment."}
)

func (a *api) driftRoutes() []route {
	return []route{{
		method: http.MethodGet, path: "/drift", id: "listDriftSchedules", summary: "List the drift schedules, with counts of what they found",
		needs: auth.Read, lane: throttle.Reads,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[drift.Overview], error) {
			return drift.Overviews(ctx, a.Pool, c.tenant(), p)
		}),
	}, {
		method: http.MethodPost, path: "/drift/runs", id: "runDriftSchedule", summary: "Run a drift schedule now", needs: auth.Plan,
		handler: taking(http.StatusAccepted, a.runSchedule),
	}, {
		method: http.MethodGet, path: "/audit", id: "listAudit", summary: "List the audit record, the newest first", needs: auth.Read,
		params: []param{repositoryParam, pullParam, actorParam, actionParam, outcomeParam, fromParam, toParam}, lane: throttle.Reads,
		handler: listing(a.auditRecord),
	}}
}

func (a *api) runSchedule(ctx context.Context, c *call, o DriftOrder) (DriftReceipt, error) {
	id, err := drift.Named(ctx, a.Pool, c.tenant(), o.Repository, o.Schedule)
	if err != nil {
		return DriftReceipt{}, err
	}
	accepted, err := drift.Controls{Pool: a.Pool}.RunNow(ctx, c.member(), drift.Order{Schedule: id, MayApply: o.Apply, Seen: o.Cycle})
	return DriftReceipt{Accepted: accepted}, err
}

func (a *api) auditRecord(ctx context.Context, c *call, p page.Request) (page.Page[audit.Record], error) {
	return audit.List(ctx, a.Pool, audit.Reader{Tenant: c.tenant(), Admin: c.grant.Capability.Includes(auth.Admin)}, audit.Search{
		Repository: c.text(repositoryParam), Pull: c.number(pullParam), Actor: c.text(actorParam), Action: c.text(actionParam),
		Outcome: audit.Outcome(c.text(outcomeParam)), From: c.text(fromParam), To: c.text(toParam),
	}, p)
}
