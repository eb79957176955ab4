package workerapi

import (
	"fmt"
	"net/http"

	"stategraph/internal/graph"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/tfstate"
)

// mirror takes only the state and its backend from the worker. Whose they are is the run's own record.
func (api *API) mirror(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	if api.NoMirror {
		return fmt.Errorf("%w by a server that runs with --no-mirror", run.ErrNoMirror)
	}
	task, err := taskNumber(r)
	if err != nil {
		return err
	}
	subject, err := api.Queue.Witness(r.Context(), a, task)
	if err != nil {
		return err
	} else if subject.Engine == scopedEngine {
		return fmt.Errorf("%w for a dirspace whose state is here", run.ErrNoMirror)
	}
	var m protocol.Mirror
	if err := readJSON(w, r, protocol.MaxState, &m); err != nil {
		return err
	}
	file, err := tfstate.Parse(m.State)
	if err != nil {
		return fmt.Errorf("%w: %w", errBadRequest, err)
	}
	return noContent(w, api.Graph.Mirror(r.Context(), graph.Reflection{
		Place: placeOf(subject, m.Backend), File: file, NotBefore: subject.AsOf, Passive: a.Kind == protocol.Plan,
		By: graph.Author{Name: subject.RequestedBy, Run: a.Run},
	}))
}

func placeOf(s run.Subject, b tfstate.Backend) graph.Place {
	return graph.Place{Repo: s.Repo, Key: s.Key, Backend: b}
}
