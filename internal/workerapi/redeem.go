package workerapi

import (
	"fmt"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// minToken refuses a token that could be guessed.
const minToken = 24

// redeem is the claim of a worker that was started for one run.
func (api *API) redeem(w http.ResponseWriter, r *http.Request) error {
	id, err := uuid.Parse(chi.URLParam(r, "run"))
	if err != nil {
		return run.ErrNotFound
	}
	if err := api.Queue.CheckTicket(r.Context(), id, bearer(r)); err != nil {
		return err
	}
	var req protocol.RedeemRequest
	if err := readJSON(w, r, maxMessage, &req); err != nil {
		return err
	}
	// The ticket stays readable in its Secret, so it must open nothing once it is used.
	if len(req.Token) < minToken || !protocol.IsToken(req.Token) || req.Token == bearer(r) {
		return fmt.Errorf("%w: the token must be a new one, of %d printable characters or more", errBadRequest, minToken)
	}
	a, in, err := api.Queue.Redeem(r.Context(), id, bearer(r), req.Token)
	if err != nil {
		return err
	}
	if err := api.release(r.Context(), a, in); err != nil {
		return err
	}
	return writeJSON(w, a)
}
