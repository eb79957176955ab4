//go:build system

package console

import (
	"net/http"
	"path/filepath"
	"testing"
)

func TestQuerying(t *testing.T) {
	w := newWorld(t)
	w.apply(w.plan("Add a formula", resource("network", "sum", "=1+2")), "Apply succeeded")
	tab := w.visit()
	tab.Follow("SQL")

	const mistaken = "SELECT location FROM instances"
	tab.Fill("Query", mistaken)
	tab.Refused(http.StatusBadRequest, func() {
		tab.Click("Run")
		tab.See(`"location" does not exist`)
	})
	equal(t, "the query", tab.Value("Query"), mistaken)
	equal(t, "the focus", tab.Focused(), "Query")

	const query = "SELECT address, attributes #>> '{input,value}' AS input FROM instances"
	tab.InPlace(func() {
		tab.Fill("Query", query)
		tab.Click("Run")
		tab.See("1 row", "terraform_data.sum", "=1+2")
		tab.SeeNo("does not exist")
	})
	equal(t, "the query in the address", tab.URL().Query().Get("q"), query)

	name, rows := tab.Download("Download CSV")
	equal(t, "the kind of file", filepath.Ext(name), ".csv")
	equal(t, "the file", rows, "address,input\nterraform_data.sum,'=1+2\n")
}
