package statepages_test

import (
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/statepages"
	"stategraph/internal/graph"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world is the tenant acme, as a member who may only read sees it.
type world struct {
	*consoletest.Visitor
	t      testing.TB
	site   *consoletest.Site
	store  *graph.Store
	tenant uuid.UUID
}

func newWorld(t testing.TB) *world {
	site := consoletest.New(t)
	store := &graph.Store{Pool: site.Pool, Keys: site.Keys}
	site.Serve(statepages.Pages{Graph: store})
	return &world{Visitor: site.Member("acme", auth.Read), t: t, site: site, store: store, tenant: site.Tenant("acme").ID}
}

func (w *world) target(name string) graph.Target {
	return graph.Target{Tenant: w.tenant, Name: graph.ParseName(name)}
}

func (w *world) state(name string) graph.State {
	return must.Get(w.store.Find(w.t.Context(), w.tenant, name))
}

// put imports a file as ann, and returns the paths of its state and of its transaction.
func (w *world) put(name string, file []byte) (state, transaction string) {
	must.Get(w.store.Put(w.t.Context(), w.target(name), graph.Upload{File: must.Get(tfstate.Parse(file)), Via: graph.Imported, By: graph.Author{Name: "ann"}}))
	return "/t/acme/states/" + w.state(name).ID.String(), w.link(w.Get("/t/acme/transactions"), "<b>import</b>")
}

func thing(address string, attributes tf.Object, dependencies ...string) tf.Object {
	return tf.Resource(address, tf.Instance(attributes, dependencies...))
}

var anchor = regexp.MustCompile(`(?s)<a [^>]*?href="([^"]*)".*?</a>`)

// link returns the path of a page's first link whose markup holds a text.
func (w *world) link(p consoletest.Page, text string) string {
	w.t.Helper()
	for _, a := range anchor.FindAllStringSubmatch(p.Body, -1) {
		if strings.Contains(html.UnescapeString(a[0]), text) {
			path, _, _ := strings.Cut(html.UnescapeString(a[1]), "#")
			return path
		}
	}
	w.t.Fatalf("no link holds %q: %.3000s", text, p.Text())
	return ""
}

func (w *world) click(p consoletest.Page, text string) consoletest.Page {
	w.t.Helper()
	return w.Get(w.link(p, text))
}
