package api

import (
	"net/http"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestCancellingAnApplyNeedsApply(t *testing.T) {
	w := newWorld(t)
	acme := w.team("acme")
	cancel := "POST /runs/" + acme.run + "/cancel"
	w.expect(http.StatusConflict, "already ended", acme.admin, cancel, "")

	must.Get(w.Pool.Exec(t.Context(), `UPDATE runs SET kind = 'apply', state = 'running'`))
	w.expect(http.StatusForbidden, "the capability apply", w.key("acme", `"capability": "plan"`), cancel, "")
	w.expect(http.StatusConflict, "an apply of this pull request is under way", acme.admin, "POST /pulls/7/unlock?repository=acme/infra", "")
	first := w.expect(http.StatusOK, `"status":"done"`, acme.admin, cancel, "")
	verify.Equal(t, first.get("by"), `{"name":"acme-admin","door":"api"}`)
	verify.Equal(t, w.expect(http.StatusOK, "", acme.admin, cancel, "").get("id"), first.get("id"))

	must.Get(w.Pool.Exec(t.Context(), `UPDATE interventions SET answered_at = now() - interval '1 minute'`))
	w.expect(http.StatusConflict, "already been told to stop", acme.admin, cancel, "")
}

func TestAReplanThatIsNotDecidedYetIsPending(t *testing.T) {
	w := newWorld(t)
	acme := w.team("acme")
	asked := w.expect(http.StatusOK, `"status":"pending"`, acme.admin, "POST /runs/"+acme.run+"/replan", "")
	verify.Equal(t, w.call(acme.admin, "GET /interventions/"+asked.get("id"), "").body, asked.body)
}

func TestADriftRunIsCancelledByItsSchedule(t *testing.T) {
	w := newWorld(t)
	acme := w.team("acme")
	must.Get(w.Pool.Exec(t.Context(), `UPDATE runs SET kind = 'apply', state = 'running', pull_id = NULL, drift_id = (SELECT min(id) FROM drift_schedules)`))
	w.expect(http.StatusConflict, "run the schedule again", acme.admin, "POST /runs/"+acme.run+"/replan", "")
	w.expect(http.StatusForbidden, "the capability apply", w.key("acme", `"capability": "plan"`), "POST /runs/"+acme.run+"/cancel", "")
	w.expect(http.StatusOK, `"status":"done"`, acme.admin, "POST /runs/"+acme.run+"/cancel", "")
	var cancelled bool
	must.Do(w.Pool.QueryRow(t.Context(), `SELECT cancelled FROM runs`).Scan(&cancelled))
	verify.Equal(t, cancelled, true)
}
