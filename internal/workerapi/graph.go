package workerapi

import (
	"encoding/json"
	"errors"
	"net/http"

	"stategraph/internal/graph"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
	"stategraph/internal/txn"
)

// scopedEngine is the one whose state is in the graph store.
const scopedEngine = "stategraph"

// scopedTask is a task that may call the graph store.
type scopedTask struct {
	run.Subject
	attempt run.Attempt
}

// scoped serves a call of [txn.Store]. Which state the task has is the server's own record.
func (api *API) scoped(h func(http.ResponseWriter, *http.Request, scopedTask) error) attemptHandler {
	return func(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
		task, err := taskNumber(r)
		if err != nil {
			return err
		}
		subject, err := api.Queue.Subject(r.Context(), a, task)
		if err != nil {
			return err
		}
		if subject.Engine == scopedEngine {
			err = h(w, r, scopedTask{subject, a})
		} else {
			err = refusal.Forbidden.Errorf("%s does not use the engine %s, so it has no state here", subject.Key, scopedEngine)
		}
		why, refused := errors.AsType[*refusal.Error](err)
		if !refused {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(protocol.StatusRefused)
		return json.NewEncoder(w).Encode(why)
	}
}

func (t scopedTask) caller() graph.Caller {
	return graph.Caller{Author: graph.Author{Name: t.RequestedBy, Run: t.attempt.Run}, Tenant: t.Repo.Tenant, May: func(st graph.State) error {
		if !st.BoundTo(t.Repo, t.Key) {
			return refusal.Forbidden.Errorf("the state %s is not the one that is bound to %s: plan again", st.ID, t.Key)
		}
		return nil
	}}
}

func (api *API) outline(w http.ResponseWriter, r *http.Request, t scopedTask) error {
	st, err := api.Graph.Provide(r.Context(), t.Repo, t.Key, t.caller().Author)
	if err != nil {
		return err
	}
	outline, err := api.Graph.Outline(r.Context(), st)
	if err != nil {
		return err
	}
	return writeJSON(w, outline)
}

func (api *API) snapshot(w http.ResponseWriter, r *http.Request, t scopedTask) error {
	var selection txn.Selection
	if err := readJSON(w, r, graph.MaxProposal, &selection); err != nil {
		return err
	}
	data, err := api.Graph.Snapshot(r.Context(), t.caller(), selection)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, err = w.Write(data)
	return err
}

func (api *API) propose(w http.ResponseWriter, r *http.Request, t scopedTask) error {
	var p txn.Proposal
	if err := readJSON(w, r, graph.MaxProposal, &p); err != nil {
		return err
	}
	return noContent(w, api.Graph.Propose(r.Context(), t.caller(), p))
}

func (api *API) admit(w http.ResponseWriter, r *http.Request, t scopedTask) error {
	if !t.attempt.Applying() || !t.Applying {
		return refusal.Forbidden.Errorf("%v, and only until it has reported on %s", run.ErrForbidden, t.Key)
	}
	var a txn.Admission
	if err := readJSON(w, r, maxMessage, &a); err != nil {
		return err
	}
	return noContent(w, api.Graph.Admit(r.Context(), t.caller(), a))
}

// deliver works for as long as the token does, so that the state of an apply that was given up for lost is kept.
func (api *API) deliver(w http.ResponseWriter, r *http.Request, t scopedTask) error {
	if !t.attempt.Applying() {
		return refusal.Forbidden.Errorf("%v", run.ErrForbidden)
	}
	var d txn.Delivery
	if err := readJSON(w, r, graph.MaxDelivery, &d); err != nil {
		return err
	}
	return noContent(w, api.Graph.Deliver(r.Context(), t.caller(), d))
}
