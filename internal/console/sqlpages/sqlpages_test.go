package sqlpages

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/query"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const address = "/t/acme/sql"

// newSite has two tenants with a row in every view, and a reader of the first.
func newSite(t *testing.T) (*consoletest.Site, *consoletest.Visitor) {
	t.Parallel()
	site := consoletest.New(t)
	seed := string(must.Get(os.ReadFile("../../query/testdata/seed.sql")))
	for _, name := range []string{"acme", "rival"} {
		must.Get(site.Pool.Exec(t.Context(), strings.NewReplacer("TENANT", site.Tenant(name).ID.String(), "NAME", name).Replace(seed)))
	}
	return site, site.Serve(Pages{Query: query.New(site.Pool, site.Keys, 0)}).Member("acme", auth.Read)
}

func typed(sql string) url.Values { return url.Values{"q": {sql}} }
func asCSV(sql string) url.Values { return url.Values{"q": {sql}, "format": {"csv"}} }

func holds(t *testing.T, p consoletest.Page, markup ...string) {
	t.Helper()
	for _, want := range markup {
		if !strings.Contains(html.UnescapeString(p.Body), want) {
			t.Errorf("the page lacks %q: %.3000s", want, p.Text())
		}
	}
}

func TestEveryExampleFindsSomethingOfItsOwnTenant(t *testing.T) {
	site, reader := newSite(t)
	reader.Get(address).Expect(http.StatusOK, "No query has run yet", "instance_count", "One row for each workspace of each state", examples[0].Title)
	for _, e := range examples {
		p := reader.Post(address, typed(e.SQL)).Expect(http.StatusOK).Lacks("No row matches", "rival")
		holds(t, p, "<td data-kind=", "\n"+e.SQL+"</textarea>")
	}
	site.Member("rival", auth.Admin).Post(address, typed("TABLE states")).Expect(http.StatusNotFound)
}

func TestALinkRunsNothing(t *testing.T) {
	site, reader := newSite(t)
	const sql = "SELECT 6 * 7007"
	link := address + "?" + typed(sql).Encode()
	reader.Get(link+"&format=csv").Expect(http.StatusOK, sql, "has not run").Lacks("42042")
	reader.Send(http.MethodPost, address, typed(sql).Encode()).Expect(http.StatusForbidden)
	var logins int
	must.Do(site.Pool.QueryRow(t.Context(), `SELECT count(*) FROM query_roles`).Scan(&logins))
	verify.Equal(t, logins, 0)

	holds(t, reader.Post(address, typed(sql)).Expect(http.StatusOK, "1 row", "42042"), `href="`+link+`"`)
}

func TestAMistakeShowsInPlace(t *testing.T) {
	_, reader := newSite(t)
	for sql, want := range map[string]string{
		"\r\n SELECT 'é',\r\n  nope FROM states": `data-line="3" data-column="3"><span class="muted">3  </span>  <mark>nope</mark> FROM states`,
		"SELECT '😀' FROM":                        `data-line="1" data-column="16"><span class="muted">1  </span>SELECT '😀' FROM<mark> </mark>`,
		"SELECT 1 +\n":                           `data-line="2" data-column="1"`,
		"SELECT 1; " + consoletest.Markup:        `SELECT 1; <mark><</mark>`,
		"SELECT pg_sleep(1)":                     `<mark>pg_sleep</mark>`,
		"SELECT 1 / 0":                           "Division by zero",
	} {
		for _, form := range []url.Values{typed(sql), asCSV(sql)} {
			holds(t, reader.Post(address, form), want, `role="alert"`, ">\n"+strings.ReplaceAll(sql, "\r", "")+"</textarea>")
		}
	}
}

func TestLongSQL(t *testing.T) {
	_, reader := newSite(t)
	padded := func(size int) url.Values { return typed("SELECT 6 * 7007 --" + strings.Repeat("%", size-18)) }
	reader.Post(address, padded(query.MaxSQL)).Expect(http.StatusOK, "42042", "too long for a link")
	reader.Post(address, padded(query.MaxSQL+1)).Expect(http.StatusRequestEntityTooLarge, "shorten it", "SELECT 6 * 7007")
}

func TestValuesStayText(t *testing.T) {
	_, reader := newSite(t)
	sql := `SELECT $$` + consoletest.Markup + `$$ AS "<blink>", NULL AS "=a", '' AS b, 'NULL' AS b, '=1+1' AS c, -1.5 AS d, '{"k": "@x"}'::jsonb AS e`
	holds(t, reader.Post(address, typed(sql)).Expect(http.StatusOK, consoletest.Markup),
		`"null">NULL<`, `"empty">empty<`, `"text">NULL<`, `"number">-1.5<`, `"json">{"k": "@x"}<`)

	file := reader.Post(address, asCSV(sql)).Expect(http.StatusOK)
	verify.Equal(t, file.Header.Get("Content-Disposition"), "attachment; filename=query.csv")
	verify.Equal(t, file.Body, "<blink>,'=a,b,b_2,c,d,e\n"+`"<blink>""'&</blink>",,,NULL,'=1+1,-1.5,"{""k"": ""@x""}"`+"\n")
}

func TestALargeResultSaysWhatIsLeftOut(t *testing.T) {
	_, reader := newSite(t)
	series := func(n string) string { return "SELECT generate_series(1, " + n + ") AS n" }
	reader.Post(address, typed(series("0"))).Expect(http.StatusOK, "0 rows", "No row matches")
	reader.Post(address, typed(series("1000"))).Expect(http.StatusOK, "1,000 rows").Lacks("Only the first")
	reader.Post(address, typed(series("1001"))).Expect(http.StatusOK, "1,001 rows", "Only the first 1,000 rows")
	reader.Post(address, typed(series("20000"))).Expect(http.StatusOK, "More than 10,000 rows")

	verify.Equal(t, strings.Count(reader.Post(address, asCSV(series("20000"))).Body, "\n"), 20_001)
	reader.Post(address, asCSV(series("100001"))).Expect(http.StatusRequestEntityTooLarge, "Nothing was downloaded")
}
