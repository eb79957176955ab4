//go:build system

package console

import (
	"net/http"
	"regexp"
	"testing"

	"stategraph/e2e/browser"
	"stategraph/internal/auth"
	"stategraph/internal/sandbox"
)

// contend has #1 hold the lock on network, and returns #2, which waits for that.
func (w *world) contend() (waiter *sandbox.Pull) {
	w.t.Helper()
	w.apply(w.plan("Add a private subnet", resource("network", "private", "a")), "Apply succeeded")
	waiter = w.plan("Add a public subnet", resource("network", "public", "a"))
	w.apply(waiter, "locked by #1")
	return waiter
}

func TestUnlockingFreesTheWaiter(t *testing.T) {
	w := newWorld(t)
	waiter := w.contend()
	tab := w.visit()
	tab.Follow("Locks")
	tab.Follow("#2")
	tab.See("Add a public subnet", "locked by #1")

	tab.Follow("Locks")
	tab.Follow("Unlock acme/infra #1")
	tab.See("Unlock acme/infra #1?", "planned again, and not applied: #2")
	tab.Follow("Go back")
	tab.Follow("Unlock acme/infra #1")
	tab.Follow("Release 1 lock")
	w.said(waiter, "#1 no longer blocks")

	tab.Follow("Locks")
	tab.See("Nothing is locked")
	tab.Follow("Audit")
	tab.See("unlock")
	tab.Follow("Pull requests")
	tab.Follow("Add a public subnet")
	tab.See("ready to apply")
	tab.SeeNo("locked by #1")
}

func TestAnIncidentByKeyboardAlone(t *testing.T) {
	w := newWorld(t)
	waiter := w.contend()
	tab := w.visit()
	follow := func(name string) {
		t.Helper()
		tab.TabTo(name)
		tab.Submit()
	}

	tab.Press(browser.TabKey)
	equal(t, "the first stop", tab.Focused(), "Skip to the content")
	tab.Press(browser.Enter + browser.TabKey)
	equal(t, "the first stop in the content", tab.Focused(), "All")
	tab.TabTo("Pull request")
	tab.Press("2")
	tab.Submit()
	tab.SeeNo("Add a private subnet")

	follow("plan Add a public subnet")
	tab.TabTo("init")
	tab.Press(browser.Enter)
	tab.See("successfully initialized")

	follow("Locks")
	follow("Unlock acme/infra #1")
	follow("Release 1 lock")
	w.said(waiter, "#1 no longer blocks")

	tab.TabTo("admin")
	tab.Press(browser.Enter)
	tab.See("Signed in as")
	tab.Press(browser.Escape)
	tab.SeeNo("Signed in as")
	tab.Press(browser.Enter)
	follow("Sign out")
	tab.See("You are signed out.")
}

var actions = regexp.MustCompile(`^(Unlock|Cancel|Plan again|Check|Add (a )?member|Remove|Revoke|Connect|Make|Create)`)

func TestAReaderCannotAct(t *testing.T) {
	w := newWorld(t)
	run := w.runLink(w.contend())
	held := w.runLink(w.propose("Take it slowly", resource("slow", "snail", "a")))
	kim := w.as("kim", auth.Admin)
	tab := kim.visit()
	offered := func(address string) (names []string) {
		tab.Go(address)
		for _, name := range tab.Controls() {
			if actions.MatchString(name) {
				names = append(names, name)
			}
		}
		return names
	}
	pages := []string{w.at("/locks"), w.at("/pulls/1?repository=acme/infra"), run, held, w.at("/settings")}
	for _, page := range pages {
		if len(offered(page)) == 0 {
			t.Errorf("%s offers an admin no action", page)
		}
	}

	// A form that was opened before the role was lowered is the one way in which a reader can post it.
	for _, action := range []struct{ page, link, button string }{
		{w.at("/locks"), "Unlock acme/infra #1", "Release 1 lock"}, {run, "Plan again", "Plan again"}, {held, "Cancel", "Cancel the plan"},
	} {
		w.admit("kim", auth.Admin)
		tab.Go(action.page)
		tab.Follow(action.link)
		w.admit("kim", auth.Read)
		tab.Refused(http.StatusForbidden, func() { tab.Follow(action.button) })
		tab.See("Not allowed")
	}

	for _, page := range pages {
		if names := offered(page); len(names) > 0 {
			t.Errorf("%s offers a reader %q", page, names)
		}
	}
	tab.Go(w.at("/locks"))
	tab.See("Add a private subnet")
	tab.Go(held)
	tab.See("running", "waiting at the first gate")
}
