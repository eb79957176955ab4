//go:build system

package runpages_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"stategraph/e2e/browser"
	"stategraph/internal/console"
	"stategraph/internal/console/runpages"
	"stategraph/internal/console/signin"
	"stategraph/internal/protocol"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/throttle"
)

// proxy stands before the server, and answers in its place while that is down.
type proxy struct {
	server http.Handler
	url    string
	// down ends the paths that get the proxy's own page, unless it is nil.
	down atomic.Pointer[string]
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if down := p.down.Load(); down != nil && strings.HasSuffix(r.URL.Path, *down) {
		fmt.Fprint(w, "<!doctype html><title>Back soon</title>")
		return
	}
	p.server.ServeHTTP(w, r)
}

// browse serves the pages on loopback, and returns a tab that is signed in to them.
func (w *world) browse() (*browser.Tab, *proxy) {
	server := httptest.NewUnstartedServer(nil)
	url := "http://" + server.Listener.Addr().String()
	options := console.Options{PublicURL: url, Auth: w.Auth, Limits: throttle.New(), Log: w.Log}
	front := &proxy{url: url, server: must.Get(console.New(options, signin.Pages{Auth: w.Auth}, runpages.Pages{Pool: w.Pool, Log: w.Log}))}
	server.Config.Handler = front
	server.Start()
	w.t.Cleanup(server.Close)
	tab := browser.Open(w.t)
	tab.Go(signin.LinkURL(url, must.Get(w.Auth.NewLink(w.t.Context(), w.Operator))) + "&next=" + list)
	return tab, front
}

func numbered(from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, "line %d.\n", n)
	}
	return text.String()
}

// The cases share a browser, which can be started only once.
func TestSystemARunsPage(t *testing.T) {
	t.Cleanup(browser.Stop)
	t.Run("follows a log's tail until the reader leaves it", followsTheTail)
	t.Run("outlasts an outage and a lost attempt", outlastsInterruptions)
	t.Run("says that its session has ended", saysThatItIsSignedOut)
}

func followsTheTail(t *testing.T) {
	const (
		output   = `document.querySelector(".run-log pre")`
		atBottom = `() => ` + output + `.scrollHeight - ` + output + `.scrollTop - ` + output + `.clientHeight < 2`
	)
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, "One"), plan("ann", "app", "db"))
	a, step := w.claim(), stepOf(0, 0, "plan", "")
	a.log(step, numbered(1, 5000))
	tab, front := w.browse()
	tab.Go(front.url + page)
	tab.See("line 5000.")
	tab.SeeNo("line 4000.")
	tab.Until(atBottom)

	// More comes than the page may hold, but never so much at once that any is skipped.
	a.log(step, numbered(5001, 7500))
	tab.See("line 7499. line 7500.")
	tab.SeeNo("line 5000.")
	tab.Until(atBottom)

	tab.Until(`() => (` + output + `.scrollTop = 100) > 0`)
	a.log(step, numbered(7501, 7600))
	tab.See(fmt.Sprint("of ", console.Number(len(numbered(1, 7600)))))
	tab.SeeNo("line 7501.")
	verify.Equal(t, browser.Eval[int](tab, `() => `+output+`.scrollTop`), 100)
	tab.Click("Earlier")
	tab.See("line 5500. line 5501.")

	tab.Click("End")
	a.log(step, numbered(7601, 7700))
	tab.See("line 7600. line 7601.", "line 7700.")
	tab.Until(atBottom)

	// A dirspace that was folded as it waited unfolds when it fails.
	a.log(stepOf(1, 1, "init", protocol.Failed), "no such provider\n")
	a.finish(unchanged, broken)
	tab.See("tofu plan failed", "no such provider")
	verify.Equal(t, tab.Flaws(), []string{})
}

func outlastsInterruptions(t *testing.T) {
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, "One"), plan("ann", "app"))
	a, step := w.claim(), stepOf(0, 0, "plan", "")
	a.log(step, "first attempt\n")
	tab, front := w.browse()
	tab.Go(front.url + page)
	tab.See("first attempt")

	front.down.Store(new(""))
	tab.See("The server does not answer")
	must.Do(w.runs.Finish(t.Context(), a.Attempt, protocol.Finish{Requeue: true}))
	a = w.claim()
	a.log(step, "second attempt\n")
	front.down.Store(nil)
	tab.See("second attempt")
	tab.SeeNo("first attempt", "The server does not answer")

	// The page hears of the run's end, and so stops refreshing, while the end of the log is not to be had.
	front.down.Store(new("/window"))
	a.log(stepOf(0, 0, "plan", protocol.Failed), "last words\n")
	a.finish(broken)
	tab.See("tofu plan failed", "The output cannot be loaded")
	front.down.Store(nil)
	tab.See("last words")
	tab.SeeNo("The output cannot be loaded")
}

func saysThatItIsSignedOut(t *testing.T) {
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, "One"), plan("ann", "app"))
	w.claim().log(stepOf(0, 0, "plan", ""), numbered(1, 1000))
	tab, front := w.browse()
	tab.Go(front.url + page)
	tab.See("line 1000.")

	w.exec(`UPDATE sessions SET expires_at = now()`)
	tab.See("You are signed out, so this page is out of date")
	tab.Click("Earlier")
	tab.See("You are signed out. Reload the page")
}
