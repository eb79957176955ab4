//go:build system && linux

package faults

import (
	"bufio"
	"fmt"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"

	"stategraph/e2e/faults/history"
	"stategraph/e2e/stage"
	"stategraph/internal/protocol"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// One apply, of every kind of state, goes through each outage of all that it reports to. Each is longer than its lease.
func TestAnApplyOutlivesItsServers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	p := w.open(targets...)
	if p == nil {
		return
	}
	w.settle()
	held := w.shutGate()
	command := w.comment(p, history.Apply)
	w.must("every resource is being made", func() bool { return len(held()) == len(targets) })

	signal := func(sig syscall.Signal) {
		for _, s := range w.servers {
			s.signal(sig)
		}
	}
	restart := func() {
		for _, s := range w.servers {
			w.must(s.name+" has gone", s.gone)
		}
		w.must("the lease is over", func() bool { return w.holds(`SELECT lease_until < now() FROM runs WHERE kind = 'apply'`) })
		for _, s := range w.servers {
			s.restart()
			w.must(s.name+" is back", s.ready)
		}
	}
	survives := func(outage string) {
		// A server judges leases again once it has been up for the length of one.
		judged := w.now().Add(lease + lease/4)
		w.must("the worker has been heard for a whole lease", func() bool {
			return w.holds(`SELECT lease_until > $1 FROM runs WHERE kind = 'apply'`, judged.Add(lease))
		})
		if !w.holds(`SELECT state = 'running' FROM runs WHERE kind = 'apply'`) {
			t.Fatalf("the apply is not running after %s", outage)
		}
	}

	// A request that does not end keeps a stopping server alive, when no worker can reach it any more.
	hangUp := w.stall(w.servers[0])
	signal(syscall.SIGTERM)
	w.must("the lease is well over", func() bool {
		return w.holds(`SELECT lease_until + $1 < now() FROM runs WHERE kind = 'apply'`, lease/4)
	})
	hangUp()
	restart()
	survives("the servers were terminated")

	signal(syscall.SIGKILL)
	restart()
	survives("the servers were killed")

	w.ok(w.database.stop(immediateShutdown))
	pause(t.Context(), lease)
	w.ok(w.database.start())
	survives("the database was away")

	// The engines end while there is nobody to tell.
	signal(syscall.SIGKILL)
	w.openGate()
	w.must("the engines have ended", func() bool {
		ledger := w.ledger()
		return !slices.ContainsFunc(ledger.Changes(), func(c history.Change) bool { return c.End == len(ledger) })
	})
	restart()

	if answer := w.answer(t.Context(), p, command); !answer.Starts("## Apply succeeded") {
		t.Errorf("the answer is:\n%s", answer.Body)
	}
	w.settle()
	h := w.judge()
	verify.Equal(t, len(h.Ledger.Changes()), len(targets))
	if slices.ContainsFunc(h.Pulls[0].Comments, func(c history.Comment) bool { return c.LostWorker() != "" }) {
		t.Error("the apply was called lost")
	}
}

// stall leaves a server waiting for the body of a worker's claim.
func (w *world) stall(server *service) (hangUp func()) {
	address := strings.TrimPrefix(server.address, "http://")
	conn := must.Get(net.Dial("tcp", address))
	must.Get(fmt.Fprintf(conn, "POST %s/claim HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n",
		protocol.Prefix, address, workerToken))
	stage.Matches(w.t, must.Get(bufio.NewReader(conn).ReadString('\n')), "100 Continue")
	return func() { conn.Close() }
}
