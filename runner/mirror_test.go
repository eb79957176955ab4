package runner_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/providercache/providertest"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
)

// mirroredApply plans a task, and applies it in a run that asks for a mirror.
func (w *world) mirroredApply(task protocol.Task) *attempt {
	planned := w.wait(w.startPlan(task))
	verify.Equal(w.T, len(planned.mirrors), 0)
	w.amend = func(a *protocol.Assignment) { a.Mirror = a.Kind == protocol.Apply }
	return w.wait(w.startApply(planned))
}

func TestRemoteStateIsPulledAndMirroredBeforeTheResult(t *testing.T) {
	w := newWorld(t)
	var stored atomic.Value
	stored.Store([]byte(nil))
	backend := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			stored.Store(body)
		} else {
			_, _ = rw.Write(stored.Load().([]byte))
		}
	}))
	defer backend.Close()
	address := backend.URL + "/api/v1/states/app/backend"
	root := func(version int) protocol.Task {
		return planTask(w.commit("app/main.tf", fmt.Sprintf(`terraform {
  backend "http" {
    address  = %q
    username = "me"
    password = "backend-canary"
  }
}
resource "terraform_data" "it" { triggers_replace = [%d, sensitive("marked-canary")] }
`, address, version)), "app")
	}

	a := w.mirroredApply(root(1))
	w.succeeded(a, 0)
	verify.Equal(t, a.calls[len(a.calls)-3:], []string{"PUT mirror", "PUT result", "POST finish"})
	where := tfstate.Backend{Type: "http", Config: fmt.Appendf(nil, `{"address":%q}`, address), Workspace: "default"}
	verify.Equal(t, a.mirrors[0].Backend, where)
	w.contains(string(a.mirrors[0].State), `"name":"it"`, "(sensitive)")
	w.lacks(string(a.mirrors[0].State), "canary")
	w.lacks(a.log()+w.workerLog.String(), "lineage", "canary")

	// The backend's address is that of a Stategraph server, so a plan that replaces something says which state it read.
	basis := w.succeeded(w.startPlan(root(2)), 0).Basis
	verify.Equal(t, basis.Backend, where)
	w.contains(string(a.mirrors[0].State), fmt.Sprintf(`"lineage":%q`, basis.Lineage))
}

func TestFailedApplyMirrorsWhatItMade(t *testing.T) {
	w := newWorld(t)
	task := planTask(w.commit("app/main.tf", `resource "terraform_data" "it" {
  provisioner "local-exec" { command = "false" }
}`), "app")
	task.Workspace = "prod"
	a := w.mirroredApply(task)
	w.failed(a, 0, "apply failed")
	w.contains(string(a.mirrors[0].State), `"status":"tainted"`)
	verify.Equal(t, a.mirrors[0].Backend, tfstate.Backend{Type: "local", Config: []byte(`{"path":"terraform.tfstate.d/prod/terraform.tfstate"}`)})
}

// cancelledApply is an apply with a mirror that was interrupted after it made terraform_data.first.
func (w *world) cancelledApply() *attempt {
	g := w.newGate()
	w.amend = func(a *protocol.Assignment) { a.Mirror = a.Kind == protocol.Apply }
	a := w.startApply(w.startPlan(planTask(w.commit("app/main.tf", g.resource()), "app")))
	g.reached()
	w.cancelAll()
	w.outcome(a, 0, protocol.Interrupted)
	return a
}

func TestCancelledApplyMirrorsWhatItMade(t *testing.T) {
	w := newWorld(t)
	w.contains(string(w.cancelledApply().mirrors[0].State), `"name":"first"`)
}

func TestSilentServerDoesNotKeepTheResultWaitingForTheMirror(t *testing.T) {
	w := newWorld(t)
	w.setIntercept(func(call string) int {
		if call != "mirror" {
			return 0
		}
		w.mu.Unlock()
		defer w.mu.Lock()
		<-t.Context().Done()
		return http.StatusServiceUnavailable
	})
	w.contains(w.cancelledApply().log(), "The state was not mirrored: that took over 5s.")
}

func TestEncryptedStateIsNotMirrored(t *testing.T) {
	w := newWorld(t)
	a := w.mirroredApply(planTask(w.commit("app/main.tf", `terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = "long-enough-for-the-engine"
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
  }
}
resource "terraform_data" "it" {}
`), "app"))
	w.succeeded(a, 0)
	verify.Equal(t, len(a.mirrors), 0)
	w.contains(a.log(), "The state was not mirrored: it is encrypted")
}

func TestNothingIsMirroredWithoutTheSchema(t *testing.T) {
	w := newWorld(t)
	task := planTask(w.commit("app/main.tf", providertest.Root), "app")
	task.Env, task.Engine.Command = providertest.NewMirror(t, "").Env, filepath.Join(t.TempDir(), "engine")
	writeFile(t, task.Engine.Command, "#!/bin/sh\nif [ $1 = providers ]; then printf 'Error: No schema\\n\\ndetail-canary\\n' >&2; exit 1; fi\nexec tofu \"$@\"\n")
	a := w.mirroredApply(task)
	w.succeeded(a, 0)
	verify.Equal(t, len(a.mirrors), 0)
	w.contains(a.log(), "The state was not mirrored: it cannot be masked without its providers' schemas", "(Error: No schema)")
	w.lacks(a.log(), "detail-canary")
}
