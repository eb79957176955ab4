//go:build system

package runpages_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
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

// browse serves the pages on loopback, and returns a tab that is signed in to them, and their address.
func (w *world) browse() (*browser.Tab, string) {
	server := httptest.NewUnstartedServer(nil)
	url := "http://" + server.Listener.Addr().String()
	options := console.Options{PublicURL: url, Auth: w.Auth, Limits: throttle.New(), Log: w.Log}
	server.Config.Handler = must.Get(console.New(options, signin.Pages{Auth: w.Auth}, runpages.Pages{Pool: w.Pool, Log: w.Log}))
	server.Start()
	w.t.Cleanup(server.Close)
	w.t.Cleanup(browser.Stop)
	tab := browser.Open(w.t)
	tab.Go(signin.LinkURL(url, must.Get(w.Auth.NewLink(w.t.Context(), w.Operator))) + "&next=" + list)
	return tab, url
}

func numbered(from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, "line %d.\n", n)
	}
	return text.String()
}

func TestSystemALogFollowsItsTailUntilTheReaderLeavesIt(t *testing.T) {
	const (
		output   = `document.querySelector(".run-log pre")`
		atBottom = `() => ` + output + `.scrollHeight - ` + output + `.scrollTop - ` + output + `.clientHeight < 2`
	)
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, "One"), plan("ann", "app", "db"))
	a, step := w.claim(), stepOf(0, 0, "plan", "")
	a.log(step, numbered(1, 5000))
	tab, url := w.browse()
	tab.Go(url + page)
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
