//go:build system

package console

import (
	"testing"

	"stategraph/e2e/browser"
	"stategraph/internal/sandbox"
)

const network = `
resource "terraform_data" "vpc" { input = "10.0.0.0/16" }
resource "terraform_data" "subnet" { input = terraform_data.vpc.id }
resource "terraform_data" "server" { input = terraform_data.subnet.id }
resource "terraform_data" "bucket" { input = "logs" }
`

// inRadius names the nodes that are drawn as part of the blast radius.
const inRadius = `() => [...document.querySelectorAll("svg [data-role=affected] .name")].map((name) => name.textContent).sort().join(" ")`

func TestExploringAGraph(t *testing.T) {
	w := newWorld(t)
	w.apply(w.plan("Add a network", sandbox.Files{"network/main.tf": network}), "Apply succeeded")
	tab := w.visit()
	tab.Follow("States")
	tab.Follow("acme/infra//network")
	tab.Follow("Graph")

	const width = `() => document.querySelector("main svg").getBoundingClientRect().width`
	before := browser.Eval[float64](tab, width)
	tab.Click("Zoom in")
	if after := browser.Eval[float64](tab, width); after <= before {
		t.Errorf("zooming in took the drawing from %v px to %v px", before, after)
	}

	tab.Follow("terraform_data.vpc")
	tab.See("A change can reach 2 instances")
	equal(t, "the blast radius of the VPC", browser.Eval[string](tab, inRadius), "server subnet")

	tab.TabTo("terraform_data.subnet")
	tab.Submit()
	tab.See("A change can reach 1 instance")
	equal(t, "the blast radius of the subnet", browser.Eval[string](tab, inRadius), "server")

	tab.Fill("Find a resource", "bucket")
	tab.Submit()
	tab.See("nothing that depends on it")
	tab.Follow("Details")
	tab.See("terraform_data.bucket", "logs", "added by developer")
}
