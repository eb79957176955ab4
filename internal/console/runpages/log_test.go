package runpages_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/console/consoletest"
	"stategraph/internal/protocol"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

type window struct {
	From, To, Size int
	Text           string
}

func (w *world) window(step, query string) (got window) {
	w.t.Helper()
	must.Do(json.Unmarshal([]byte(w.reader.Get(step+"/window?"+query).Expect(http.StatusOK).Body), &got))
	if len(got.Text) > 32<<10 || strings.Count(got.Text, "\n") > 500 {
		w.t.Errorf("the window at %s has %d bytes in %d lines", query, len(got.Text), strings.Count(got.Text, "\n"))
	}
	return got
}

func TestWindowsAreSmallAndAddUpToTheOutputEitherWay(t *testing.T) {
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, "One"), plan("ann", "app"))
	a := w.claim()
	for number, output := range []string{
		"", "one line", strings.Repeat("\n", 1200), strings.Repeat("a line of €s, "+strings.Repeat("€", 50)+"\n", 500), "first\n" + strings.Repeat("€", 30_000) + "\nlast\n",
	} {
		step := stepOf(0, number, "plan", "")
		a.log(step, "")
		for chunk := range slices.Chunk([]rune(output), 7001) {
			a.log(step, string(chunk))
		}
		address := fmt.Sprint(page, "/steps/1/", number)
		var forward, backward string
		for len(forward) < len(output) {
			got := w.window(address, fmt.Sprint("from=", len(forward)))
			if forward += got.Text; got.Text == "" || got.To != len(forward) {
				t.Fatalf("step %d: the window from %d ends at %d", number, got.From, got.To)
			}
		}
		for got := w.window(address, ""); got.Text != ""; got = w.window(address, fmt.Sprint("before=", got.From)) {
			backward = got.Text + backward
		}
		if forward != output || backward != output {
			t.Errorf("step %d has %d bytes, of which %d come forwards and %d backwards", number, len(output), len(forward), len(backward))
		}
	}
	verify.Equal(t, w.window(page+"/steps/1/1", "from=99"), window{From: 8, To: 8, Size: 8})
	w.reader.Get(page+"/steps/1/1?from=-1").Expect(http.StatusBadRequest, "in bytes")
	w.reader.Get(page+"/steps/1/1?before=x").Expect(http.StatusBadRequest, "in bytes")
	w.reader.Get(page + "/steps/2/1").Expect(http.StatusNotFound)
	w.follow(w.reader.Get(page+"/steps/1/4").Expect(http.StatusOK, "last").Lacks("first"), "Start").Expect(http.StatusOK, "first")
}

func TestTheDownloadLabelsEachLineOfStepsThatInterleave(t *testing.T) {
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, "One"), plan("ann", "app"))
	a := w.claim()
	step := stepOf(0, 0, "plan", "")
	a.log(step, consoletest.Markup+"\nhalf ", "a ")
	a.log(protocol.LogStep{Number: 1, Label: "hooks"}, "other\n")
	a.log(step, "line\n")

	file := w.reader.Get(page + "/log").Expect(http.StatusOK)
	verify.Equal(t, file.Body, "[app:default] "+consoletest.Markup+"\n[app:default] half a \n[hooks] other\n[app:default] line\n")
	verify.Equal(t, file.Header.Get("Content-Disposition"), "attachment; filename=plan-"+a.Run.String()+".log")
	w.reader.Get(page+"/steps/1/0").Expect(http.StatusOK, consoletest.Markup+" half a line").Lacks("other")
}
