package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"

	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/throttle"
)

const (
	backendPath = "/states/{state}/backend"
	// maxLockInfo bounds what an engine says of itself.
	maxLockInfo = 64 << 10
)

var lockIDParam = param{name: "ID", doc: "The id of the engine's lock, if it has one."}

func (a *api) backendRoutes() []route {
	state := []param{stateParam}
	file, lockInfo := reflect.TypeFor[stateFile](), reflect.TypeFor[graph.LockInfo]()
	locking := map[int]reflect.Type{http.StatusOK: nil, http.StatusLocked: lockInfo, http.StatusConflict: lockInfo}
	lock, unlock := handler{handle: asLock(a.lock), body: lockInfo, answers: locking}, handler{handle: asLock(a.unlock), body: lockInfo, answers: locking}
	return []route{{
		method: http.MethodGet, path: backendPath, id: "backendGet", summary: "The http backend: read the state", needs: auth.Plan, params: state, lane: throttle.Files,
		handler: handler{handle: a.pull, answers: map[int]reflect.Type{http.StatusOK: file, http.StatusNoContent: nil}},
	}, {
		method: http.MethodPost, path: backendPath, id: "backendPut", summary: "The http backend: write the state", needs: auth.Apply,
		params: []param{stateParam, lockIDParam}, lane: throttle.Files,
		handler: handler{handle: a.push, body: file, answers: map[int]reflect.Type{http.StatusOK: nil}},
	},
		{method: methodLock, path: backendPath, id: "backendLock", summary: "The http backend: lock the state", needs: auth.Plan, params: state, handler: lock},
		{method: methodUnlock, path: backendPath, id: "backendUnlock", summary: "The http backend: unlock the state", needs: auth.Plan, params: state, handler: unlock},
		{method: http.MethodPost, path: backendPath + "/lock", id: "lockState", summary: "LOCK, for a proxy that refuses that method", needs: auth.Plan, params: state, handler: lock},
		{method: http.MethodDelete, path: backendPath + "/lock", id: "unlockState", summary: "UNLOCK, likewise", needs: auth.Plan, params: state, handler: unlock},
	}
}

// backendState finds the state of a backend's address, if the key has a capability on it. st is nil for a name that
// is new. Nothing else may look like that, since an engine would plan to make everything again.
func (a *api) backendState(ctx context.Context, c *call, do auth.Capability) (to graph.Target, st *graph.State, err error) {
	ref := c.text(stateParam)
	found, err := a.state(ctx, c, do)
	switch {
	case refusal.KindOf(err) != refusal.NotFound:
		return found.Target(), &found, err
	case isID(graph.ParseName(ref).Name):
		return to, nil, refusal.Forbidden.Errorf("the tenant %s has no state with the id %s", c.grant.Tenant.Name, ref)
	}
	to = graph.Target{Tenant: c.tenant(), Name: graph.ParseName(ref)}
	if err := cmp.Or(to.Name.Check(), c.may(do, to.Name)); err != nil {
		return to, nil, err
	}
	return to, nil, a.Graph.RefuseIfDeleted(ctx, to.Tenant, to.Name)
}

func (a *api) pull(ctx context.Context, c *call) error {
	_, st, err := a.backendState(ctx, c, auth.Plan)
	if err != nil {
		return err
	}
	if st == nil || !st.Written() && !st.Mirror {
		c.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return a.export(ctx, c, *st, uuid.Nil)
}

func (a *api) push(ctx context.Context, c *call) error {
	to, _, err := a.backendState(ctx, c, auth.Apply)
	if err != nil {
		return err
	}
	u := graph.Upload{Via: graph.ByBackend, LockID: c.text(lockIDParam), By: c.author()}
	if u.File, err = c.stateFile(); err == nil {
		_, err = a.Graph.Put(ctx, to, u)
	}
	if err == nil {
		return nil
	}
	return errors.Join(err, a.Graph.NoteFailure(context.WithoutCancel(ctx), to, u.LockID, u.By, shown(err)))
}

func (c *call) lockInfo() (info graph.LockInfo, err error) {
	data, err := c.body(maxMessage)
	if err == nil && (len(data) > maxLockInfo || len(bytes.TrimSpace(data)) > 0 && json.Unmarshal(data, &info) != nil) {
		return info, refusal.Invalid.Errorf("the body is not the lock that an engine sends, a JSON object with an ID")
	}
	return info, err
}

func (a *api) lock(ctx context.Context, c *call) error {
	info, err := c.lockInfo()
	if err != nil {
		return err
	}
	// A key that could not save an apply's state is stopped here, before the engine changes anything.
	do := auth.Apply
	if info.ForPlan() {
		do = auth.Plan
	}
	to, st, err := a.backendState(ctx, c, do)
	if err != nil || st == nil && info.ForPlan() {
		return err // A plan makes no state, and there is nothing to guard.
	}
	return a.Graph.Lock(ctx, to, info, c.author())
}

func (a *api) unlock(ctx context.Context, c *call) error {
	info, err := c.lockInfo()
	if err != nil {
		return err
	}
	_, st, err := a.backendState(ctx, c, auth.Plan)
	if err != nil || st == nil {
		return err
	}
	return a.Graph.Unlock(ctx, *st, info, c.may(auth.Apply, st.Name) == nil, c.author())
}

// asLock answers with a lock where the engines expect one, and would print nothing else: Terraform shows its ID, and
// OpenTofu its Info too.
func asLock(handle func(context.Context, *call) error) func(context.Context, *call) error {
	return func(ctx context.Context, c *call) error {
		err := handle(ctx, c)
		if locked, ok := errors.AsType[*graph.LockedError](err); ok {
			return writeJSON(c.w, http.StatusLocked, locked.Lock)
		} else if refusal.KindOf(err) == refusal.Conflict {
			return writeJSON(c.w, http.StatusConflict, graph.LockInfo{ID: "none: " + shown(err).Message})
		}
		return err
	}
}
