package auditpages

import (
	"encoding/csv"
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/repo"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/throttle"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const address = "/t/acme/audit"

// newSite gives acme some entries, and rival one of its own. It returns a reader of acme.
func newSite(t *testing.T, entries ...audit.Entry) (*consoletest.Site, *consoletest.Visitor) {
	t.Parallel()
	site := consoletest.New(t)
	for name, entries := range map[string][]audit.Entry{"acme": entries, "rival": {{Pull: 1, Actor: "rival-ann", Action: "apply"}}} {
		in := must.Get(repo.Adopt(t.Context(), site.Pool, site.Tenant(name).ID, name, vcs.Repo{ID: 1, Path: name + "/infra"}))
		must.Do(pgx.BeginFunc(t.Context(), site.Pool, func(tx pgx.Tx) error { return audit.Append(t.Context(), tx, in, entries) }))
	}
	return site, site.Serve(Pages{Pool: site.Pool, Limits: throttle.New(), Log: site.Log}).Member("acme", auth.Read)
}

func link(p consoletest.Page, text string) string {
	return html.UnescapeString(regexp.MustCompile(`href="([^"]+)">` + text + `<`).FindStringSubmatch(p.Body)[1])
}

func rows(p consoletest.Page) [][]string {
	return must.Get(csv.NewReader(strings.NewReader(p.Expect(http.StatusOK).Body)).ReadAll())
}

func TestEntriesReadAsTextAndLinkOn(t *testing.T) {
	run := uuid.New()
	site, reader := newSite(t,
		audit.Entry{Pull: 1, Actor: "ann", Action: "apply", Outcome: audit.Refused, Details: audit.Details{Command: consoletest.Markup, Reasons: []string{"Comment `stategraph plan` first."}}},
		audit.Entry{Pull: 2, Commit: "c0ffee123456", Actor: "=bob", Action: "plan", Outcome: audit.Allowed, Details: audit.Details{Run: run, Dirspaces: []string{"a", "b", "c", "d"}}},
	)
	p := reader.Get(address).Expect(http.StatusOK, "=bob plan allowed acme/infra#2 c0ffee1 View run a b c 1 more d",
		"ann apply refused acme/infra#1 "+consoletest.Markup+" Comment stategraph plan first.").Lacks("rival")
	verify.Equal(t, link(p, "View run"), "/t/acme/runs/"+run.String())
	verify.Equal(t, link(p, "acme/infra#2"), "/t/acme/pulls/2?repository=acme%2Finfra")

	file := rows(reader.Get(link(reader.Get(address+"?pull=%232").Lacks("acme/infra#1"), "Download CSV")))
	verify.Equal(t, len(file), 2)
	verify.Equal(t, file[1][1:], []string{"acme/infra", "2", "c0ffee123456", "'=bob", "plan", "allowed", "", "", run.String(), "a\nb\nc\nd", ""})

	for _, filter := range []string{"actor=ANN", "action=apply", "outcome=refused", "repository=acme/infra&pull=1&from=2020-01-01"} {
		reader.Get(address+"?"+filter).Expect(http.StatusOK, "acme/infra#1").Lacks("acme/infra#2", "rival")
	}
	reader.Get(address+"?to=2020-01-01").Expect(http.StatusOK, "No entry matches")
	site.Member("rival", auth.Admin).Get(address + ".csv").Expect(http.StatusNotFound)
}

func TestABadFilterShowsInPlace(t *testing.T) {
	_, reader := newSite(t)
	for _, c := range []struct{ name, value, want string }{
		{"pull", "twelve", "not the number of a pull request"},
		{"from", consoletest.Markup, "is not a date"},
		{"repository", "rival/infra", "knows no repository"},
	} {
		for _, path := range []string{address, address + ".csv"} {
			p := reader.Get(path + "?" + url.Values{c.name: {c.value}}.Encode())
			if p.Status < http.StatusBadRequest || !strings.Contains(p.Text(), c.want) || !strings.Contains(html.UnescapeString(p.Body), `value="`+c.value+`"`) {
				t.Errorf("%s=%s answered %d: %s", c.name, c.value, p.Status, p.Text())
			}
		}
	}
}

func TestOnlyAnAdminSeesChangesToAccess(t *testing.T) {
	site, reader := newSite(t)
	change := audit.Change{Tenant: site.Tenant("acme").ID, Actor: "ann", Act: audit.KeyMade, Subject: "deploy-key"}
	must.Do(pgx.BeginFunc(t.Context(), site.Pool, func(tx pgx.Tx) error { return change.Append(t.Context(), tx) }))
	site.Member("acme", auth.Admin).Get(address).Expect(http.StatusOK, "ann key-create succeeded deploy-key")
	reader.Get(address).Expect(http.StatusOK, "Nothing is on record yet", "show only to admins")
	verify.Equal(t, rows(reader.Get(address+".csv")), [][]string{csvHeader})
}

func TestALongRecordComesInPagesOrWhole(t *testing.T) {
	entries := make([]audit.Entry, 2*partSize+1)
	for i := range entries {
		entries[i] = audit.Entry{Pull: i + 1, Action: "plan"}
	}
	_, reader := newSite(t, entries...)
	first := reader.Get(address+"?action=plan").Expect(http.StatusOK, "#2001", "#1952").Lacks("#1951")
	second := reader.Get(link(first, "Next page")).Expect(http.StatusOK, "#1951").Lacks("#1952")

	file := rows(reader.Get(link(second, "Download CSV")))[1:]
	verify.Equal(t, len(file), len(entries))
	for i, row := range file {
		verify.Equal(t, row[2], strconv.Itoa(len(entries)-i))
	}
}
