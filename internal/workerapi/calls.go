package workerapi

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"stategraph/internal/builder"
	"stategraph/internal/keptstate"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// A JSON string takes up to six bytes for one, and base64 four for three.
const (
	maxLogBody    = 6*protocol.MaxLogChunk + maxMessage
	maxResultBody = protocol.MaxPlan/3*4 + 6*protocol.MaxOutput + maxFindings + protocol.MaxState/4
	maxFindings   = 16 * maxMessage
)

func (api *API) heartbeat(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	beat, err := api.Queue.Heartbeat(r.Context(), a)
	if err != nil {
		return err
	}
	api.Workers.Beat(r.Context(), a.Run)
	return writeJSON(w, beat)
}

func (api *API) source(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	var req protocol.SourceRequest
	if err := readJSON(w, r, maxMessage, &req); err != nil {
		return err
	}
	snapshot, in, err := api.Queue.Source(r.Context(), a, req.Want)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-git-packed-objects")
	counted := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
	err = api.Sources.Pack(r.Context(), counted, in, snapshot, req.Have)
	if err != nil && counted.BytesWritten() > 0 {
		// Too late for a status. A broken connection tells the worker that the pack is not whole.
		api.Log.Warn("sending a pack failed", "run", a.Run, "error", err)
		panic(http.ErrAbortHandler)
	}
	return err
}

func (api *API) start(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	if a.State == run.Claimed {
		if err := api.Gate.Admit(r.Context(), a); err != nil {
			return err
		}
	}
	// The row is the answer, whoever decided.
	a, err := api.Queue.Authenticate(r.Context(), a.Run, bearer(r))
	if err != nil {
		return err
	}
	if a.State == run.Claimed {
		return fmt.Errorf("run %s was neither started nor refused", a.Run)
	}
	return noContent(w, nil)
}

func (api *API) log(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	var chunks []protocol.LogChunk
	if err := readJSON(w, r, maxLogBody, &chunks); err != nil {
		return err
	}
	for _, chunk := range chunks {
		if err := chunk.Check(); err != nil {
			return fmt.Errorf("%w: %w", errBadRequest, err)
		}
	}
	return noContent(w, api.Queue.AppendLog(r.Context(), a, chunks))
}

func (api *API) finish(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	var f protocol.Finish
	limit := int64(maxFindings)
	if a.Kind == protocol.Build {
		limit = builder.MaxOutput/3*4 + maxMessage
	}
	if err := readJSON(w, r, limit, &f); err != nil {
		return err
	}
	return noContent(w, api.Queue.Finish(r.Context(), a, f))
}

func (api *API) result(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
	task, err := taskNumber(r)
	if err != nil {
		return err
	}
	var result protocol.Result
	if err := readJSON(w, r, maxResultBody, &result); err != nil {
		return err
	}
	if !slices.Contains([]protocol.Outcome{protocol.Succeeded, protocol.Failed, protocol.Interrupted, protocol.Skipped}, result.Outcome) {
		return fmt.Errorf("%w: unknown outcome %.20q", errBadRequest, result.Outcome)
	}
	result.Radius = api.radius(r.Context(), a, task, result)
	result.Basis = nil
	return noContent(w, api.Queue.Report(r.Context(), a, task, result))
}

func (api *API) keep(kind keptstate.Kind) attemptHandler {
	return func(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
		task, err := taskNumber(r)
		if err != nil {
			return err
		}
		state, err := io.ReadAll(http.MaxBytesReader(w, r.Body, protocol.MaxState))
		if err != nil {
			return err
		}
		if kind == keptstate.Current && !json.Valid(state) {
			// An engine that was killed mid-write leaves half a file. The next plan must not start from it.
			return fmt.Errorf("%w: the state is not whole JSON", errBadRequest)
		}
		return noContent(w, api.Queue.KeepState(r.Context(), a, task, kind, state))
	}
}

func download(get func(context.Context, run.Attempt, int) ([]byte, error)) attemptHandler {
	return func(w http.ResponseWriter, r *http.Request, a run.Attempt) error {
		task, err := taskNumber(r)
		if err != nil {
			return err
		}
		data, err := get(r.Context(), a, task)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		_, err = w.Write(data)
		return err
	}
}

func taskNumber(r *http.Request) (int, error) {
	n, err := strconv.ParseUint(chi.URLParam(r, "task"), 10, 31)
	if err != nil {
		return 0, run.ErrNotFound
	}
	return int(n), nil
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
