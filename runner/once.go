package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"

	"stategraph/internal/protocol"
)

// runOnce does the one run that the worker has a ticket for.
func (w *Worker) runOnce(ctx context.Context, disk *disk) error {
	assignment, err := w.client.Redeem(ctx, w.runID, protocol.RedeemRequest{Token: rand.Text()}, planPatience)
	switch {
	case err == nil:
		newRun(w, disk, assignment).execute(ctx)
		// A pod's disk goes with its worker.
		if disk.holdsState() {
			w.logger.Error("staying, as a state could not be delivered: copy it from this disk, then stop the worker", "run", w.runID, "path", disk.dir)
			<-ctx.Done()
		}
	case protocol.HasStatus(err, http.StatusGone):
		w.logger.Info("nothing to do: the run has ended, or another worker has it", "run", w.runID)
	case ctx.Err() == nil:
		return fmt.Errorf("cannot get the run from the server: %s", w.masker.String(err.Error()))
	}
	return nil
}
