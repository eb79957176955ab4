//go:build system

package browser

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/stage"
)

func TestMain(m *testing.M) {
	defer Stop()
	m.Run()
}

// site serves a page at its root, what a form sent at /echo, and a file at /file.
func site(t *testing.T, html string) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>", html) })
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "sent ", r.URL.RawQuery) })
	mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=rows.csv")
		_, _ = io.WriteString(w, "a,b\n")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// witness is a test that is meant to fail. It keeps what it is told.
type witness struct {
	testing.TB
	said strings.Builder
}

func (w *witness) Error(args ...any)               { fmt.Fprintln(&w.said, args...) }
func (w *witness) Logf(format string, args ...any) { fmt.Fprintf(&w.said, format, args...) }
func (w *witness) Failed() bool                    { return w.said.Len() > 0 }

func TestFaultsFailTheTest(t *testing.T) {
	var w witness
	t.Run("on a faulty page", func(t *testing.T) {
		w.TB = t
		tab := Open(&w)
		tab.Go(site(t, `<meta http-equiv="Content-Security-Policy" content="style-src 'none'"><p style="color: red">
			<img src="/missing.png"><script>console.error("logged"); throw new Error("thrown")</script>`))
		tab.Refused(http.StatusNotFound, func() { tab.Go(tab.URL().String() + "expected") })
		tab.Go(tab.URL().String() + "/not")
	})
	said := w.said.String()
	stage.Matches(t, said, `console error: "logged"`, "uncaught exception: Error: thrown", "security error: .*Content Security Policy",
		"missing.png got the status 404", "expected/not got the status 404")
	if strings.Contains(said, "expected got") {
		t.Errorf("a refusal that was expected is a fault:\n%s", said)
	}
	_, picture, _ := strings.Cut(said, "pictured in ")
	if err := os.Remove(picture); err != nil {
		t.Errorf("there is no screenshot: %v", err)
	}
}

func TestControlsAreFoundByTheirNames(t *testing.T) {
	url := site(t, `<form action="/echo">
		<label>Name <input name="name" value="old"></label> <label>Size <select name="size"><option>small<option>large</select></label>
		<ul><li>one <button name="row" value="1">Send</button><li>two <button name="row" value="2">Send</button></ul>
		<button hidden>Hidden</button></form><a href="/file">Save the rows</a>`)
	tab := Open(t)
	tab.Go(url)
	if got, want := tab.Controls(), []string{"Name", "Size", "Send", "Send", "Save the rows"}; !slices.Equal(got, want) {
		t.Errorf("the controls are %q, want %q", got, want)
	}
	if name, content := tab.Download("Save"); name != "rows.csv" || content != "a,b\n" {
		t.Errorf("the download is %s, with %q", name, content)
	}
	tab.Fill("Name", "new")
	tab.Choose("Size", "large")
	tab.Near("two").Follow("Send")
	tab.See("sent name=new&size=large&row=2")

	tab.Go(url)
	tab.TabTo("Name")
	tab.Press("typed")
	if focus, value := tab.Focused(), tab.Value("Name"); focus != "Name" || value != "typed" {
		t.Errorf("the focus is on %q, and the name is %q", focus, value)
	}
	tab.Submit()
	tab.See("sent name=typed")
}

func TestFlawsAreFound(t *testing.T) {
	tab := Open(t)
	tab.Go(site(t, `<body style="margin: 0"><p id="twice" style="width: 400px">Wide<p id="twice"><input name="unlabelled">`))
	tab.Wear(Look{Scheme: "dark", Width: 390})
	stage.Matches(t, strings.Join(append(tab.Flaws(), tab.Nameless()...), "\n"),
		"10 px wider", "no title", "0 h1", "2 elements have the id twice", `<input name="unlabelled">`)
}
