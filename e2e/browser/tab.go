package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

const pollInterval = 50 * time.Millisecond

// Tab is one person's browser, with cookies of its own. Its methods end the test when they fail.
type Tab struct {
	t     testing.TB
	ctx   context.Context
	watch *watch
	// near narrows the search for a control.
	near string
}

// Open returns an empty tab, which closes when the test ends. A test that has failed leaves a screenshot.
func Open(t testing.TB) *Tab {
	t.Helper()
	shared, err := started()
	if err != nil {
		t.Fatal(err)
	}
	tab := &Tab{t: t, watch: &watch{requests: map[network.RequestID]string{}}}
	ctx, closeTab := chromedp.NewContext(shared, chromedp.WithNewBrowserContext(), chromedp.WithListener(tab.watch.note))
	tab.ctx = ctx
	t.Cleanup(closeTab)
	// With no deadline, since the tab lives as long as the context of its first action.
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("open a tab: %v", err)
	}
	t.Cleanup(tab.report)
	// Every tab acts as the one in front, however many tests are running.
	call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	tab.Wear(Looks[0])
	return tab
}

func (tab *Tab) report() {
	// The answer comes after every event so far.
	_, _ = try(tab, chromedp.Evaluate[bool]("true"))
	for _, fault := range tab.watch.all() {
		tab.t.Error(fault)
	}
	if !tab.t.Failed() {
		return
	}
	picture, err := try(tab, screenshot)
	if err != nil {
		tab.t.Logf("take a screenshot: %v", err)
		return
	}
	file := must.Get(os.CreateTemp("", strings.ReplaceAll(tab.t.Name(), "/", "-")+"-*.png"))
	defer file.Close()
	must.Get(file.Write(picture))
	tab.t.Logf("the last page is pictured in %s", file.Name())
}

// try runs an action, for as long as any wait may take.
func try[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, stage.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](tab *Tab, what string, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := try(tab, action)
	if err != nil {
		tab.fail(what, err)
	}
	return result
}

func command[P, R any](cmd cdp.Command[P, R], params P) chromedp.Action[R] {
	return func(ctx context.Context, t *chromedp.Target) (R, error) { return cdp.Call(ctx, t, cmd, params) }
}

func call[P, R any](tab *Tab, cmd cdp.Command[P, R], params P) R {
	tab.t.Helper()
	return run(tab, cmd.Method, command(cmd, params))
}

func (tab *Tab) fail(what string, err error) {
	tab.t.Helper()
	page, _ := try(tab, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText.slice(0, 4000)`))
	tab.t.Fatalf("%s: %v\non the page %s", what, err, page)
}

// until waits for a check to pass. Any error means "not yet", since the page may be changing under it.
func (tab *Tab) until(what string, check func() error) {
	tab.t.Helper()
	tick, timeout := time.NewTicker(pollInterval), time.After(stage.Patience)
	defer tick.Stop()
	for err := check(); err != nil; err = check() {
		select {
		case <-tick.C:
		case <-timeout:
			tab.fail(what, err)
		}
	}
}

// Eval returns what a JavaScript function makes of some texts. It is for what a person sees, but has no name for.
func Eval[T any](tab *Tab, function string, args ...string) T {
	tab.t.Helper()
	return run(tab, "run a script", script[T](function, args...))
}

func script[T any](function string, args ...string) chromedp.Action[T] {
	list := must.Get(json.Marshal(append([]string{}, args...)))
	return chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list), chromedp.EvalAwaitPromise)
}

// Go loads an address.
func (tab *Tab) Go(address string) {
	tab.t.Helper()
	run(tab, "go to "+address, chromedp.Navigate(address))
}

// URL is the address of the page.
func (tab *Tab) URL() *url.URL {
	tab.t.Helper()
	return must.Get(url.Parse(Eval[string](tab, "() => location.href")))
}

// Refused does something that must get an answer with a status of 400 or more, which otherwise fails the test.
func (tab *Tab) Refused(status int, act func()) {
	tab.t.Helper()
	tab.watch.expect(status)
	act()
	if tab.watch.expect(0) != 0 {
		tab.fail("be refused", fmt.Errorf("no answer came with the status %d", status))
	}
}

// InPlace does something during which no page may load.
func (tab *Tab) InPlace(act func()) {
	tab.t.Helper()
	const loaded = "() => performance.timeOrigin"
	before := Eval[float64](tab, loaded)
	act()
	if Eval[float64](tab, loaded) != before {
		tab.t.Fatalf("%s was loaded, where the page should have changed in place", tab.URL())
	}
}
