//go:build system && linux

package faults

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"stategraph/e2e/stage"
)

// service keeps a server or a worker running, as a service manager would.
type service struct {
	*world
	name string
	// address is a server's own URL.
	address string

	mu      sync.Mutex
	process *stage.Process
	// life names the process. No two have the same.
	life string
	// mayExit is true once it has been signalled, and until a server is first ready: it exits if the database is away.
	mayExit bool
	// down keeps the next process from starting.
	down bool
}

var crashed = regexp.MustCompile(`(?m)^panic: .*|^fatal error: .*|.*(panic serving|panic recovery|DATA RACE).*`)

func (w *world) startService(name, address string, command func(life string) (env, argv []string)) *service {
	s := &service{world: w, name: name, address: address}
	ctx, stop := context.WithCancel(context.Background())
	var manager sync.WaitGroup
	manager.Go(func() {
		for n := 1; ctx.Err() == nil; pause(ctx, 3*pollEvery) {
			if s.live(ctx, fmt.Sprintf("%s.%d", name, n), command) {
				n++
			}
		}
	})
	w.t.Cleanup(func() {
		stop()
		manager.Wait()
		log, _ := os.ReadFile(w.path(name + ".log"))
		if line := crashed.Find(log); line != nil {
			w.t.Errorf("%s crashed: %s", name, line)
		}
	})
	return s
}

// live runs one process to its end, unless the service is kept down.
func (s *service) live(ctx context.Context, life string, command func(string) (env, argv []string)) bool {
	env, argv := command(life)
	s.mu.Lock()
	if s.down {
		s.mu.Unlock()
		return false
	}
	p, err := stage.Start(s.path(s.name+".log"), env, argv...)
	s.process, s.life, s.mayExit = p, life, s.address != ""
	s.mu.Unlock()
	if !s.ok(err) {
		return false
	}

	if s.address != "" && p.AwaitReady(s.address) == nil {
		s.locked(func() { s.mayExit = s.down })
	}
	select {
	case <-p.Done():
	case <-ctx.Done():
		s.signal(syscall.SIGKILL)
		<-p.Done()
	}
	s.locked(func() {
		if s.process = nil; !s.mayExit {
			s.t.Errorf("%s ended by itself: %v", life, p.Wait())
		}
	})
	return true
}

func (s *service) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// signal sends a signal and keeps the service down until [service.restart].
func (s *service) signal(sig syscall.Signal) {
	s.locked(func() {
		if s.down, s.mayExit = true, true; s.process != nil {
			s.process.Signal(sig)
		}
	})
}

// gone reports whether no process is running.
func (s *service) gone() (yes bool) {
	s.locked(func() { yes = s.process == nil })
	return yes
}

func (s *service) restart() { s.locked(func() { s.down = false }) }

// ready reports whether a process is running that has started up and has not been signalled.
func (s *service) ready() (yes bool) {
	s.locked(func() { yes = s.process != nil && !s.mayExit })
	return yes
}

// runs reports whether a process of some name is still there.
func (s *service) runs(life string) (yes bool) {
	s.locked(func() { yes = s.process != nil && s.life == life })
	return yes
}

// startBalancer sends each request to the next server that takes a connection, and answers 502 if that breaks.
func startBalancer(t *testing.T, servers []string) (url string) {
	var turn atomic.Int64
	dial := func(ctx context.Context, network, _ string) (conn net.Conn, err error) {
		first := int(turn.Add(1))
		for i := range servers {
			if conn, err = (&net.Dialer{Timeout: time.Minute}).DialContext(ctx, network, servers[(first+i)%len(servers)]); err == nil {
				break
			}
		}
		return conn, err
	}
	balancer := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", servers[0] },
		Transport:    &http.Transport{DialContext: dial, DisableKeepAlives: true},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		ErrorLog:     slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	})
	balancer.Start()
	t.Cleanup(balancer.Close)
	return balancer.URL
}
