//go:build system

package console

import (
	"fmt"
	"strings"
	"testing"

	"stategraph/e2e/browser"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

// markup is a valid name for a branch too. If it were taken for HTML, it would not show as it is.
const markup = `<b>bold</b><img/src=x>`

func TestMarkupStaysText(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("unbroken", 20)
	pull := must.Get(w.repo.OpenPull(sandbox.PullOptions{
		Title: "title" + markup + long, Source: "branch" + markup + long,
		Change: sandbox.Change{Write: sandbox.Files{long + "/main.tf": fmt.Sprintf(`resource "terraform_data" "it" {
  input = "attribute%[1]s%[2]s"
  provisioner "local-exec" { command = "echo 'log%[1]s'" }
}`, markup, long)}},
	}))
	w.said(pull, "Plan: 1 to add")
	w.apply(pull, "Apply succeeded")

	// The texts are long as well, so the tour's checks find what they push out of the window.
	tr := w.tour("markup")
	tab := tr.tab
	shows := func(page string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			tab.See(text + markup)
		}
		equal(t, "the number of elements made from text", browser.Eval[int](tab, `() => document.querySelectorAll("img[src=x]").length`), 0)
		tr.inspect(page)
	}
	tab.Go(w.link())
	shows("runs", "title")
	tab.Follow("plan title")
	shows("plan", "title", "attribute")
	tab.Follow("Runs")
	tab.Follow("apply title")
	tab.Click("apply")
	shows("apply", "log")
	tab.Follow("acme/infra #1")
	shows("pull", "title", "branch")
	tab.Follow("Locks")
	shows("locks", "title")
	tab.Follow("States")
	tab.Fill("Search every state", markup)
	tab.Submit()
	shows("search", "attribute")
	tab.Follow("terraform_data.it")
	shows("instance", "attribute")
	tab.Follow("SQL")
	tab.Fill("Query", "SELECT attributes #>> '{input,value}' FROM instances")
	tab.Click("Run")
	shows("sql", "attribute")
}
