package runpages_test

import (
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/verify"
)

const rowID = `<tr id="run-([-0-9a-f]+)"`

func TestEachFilterKeepsItsRuns(t *testing.T) {
	w := newWorld(t)
	w.reader.Get(list).Expect(http.StatusOK, "No runs yet", "stategraph plan")
	one, two, nightly := w.pull("acme/infra", 1, consoletest.Markup), w.pull("acme/apps", 1, "Two"), w.schedule("acme/infra", "nightly")
	good, bad, drift, aborted := plan("Ann", "prod/db data", "prod/web", "a", "b", "c"), plan("bob", "dev/db data"), plan("drift", "prod/web"), plan("ann", "dev/web")
	apply := applyOf(good)

	w.queue(one, good)
	w.claim().finish(planned(protocol.Changes{Add: 2, Destroy: []string{"x.y"}}, ""), planned(protocol.Changes{Add: 1}, ""), unchanged, unchanged, unchanged)
	w.queue(two, bad)
	w.claim().finish(broken)
	w.queue(nightly, drift)
	w.claim()
	w.queue(two, aborted)
	w.edit(two, run.Edits{Abort: []*run.Run{aborted}})
	w.queue(one, apply)

	w.reader.Get(list).Expect(http.StatusOK, "queued apply "+consoletest.Markup+" acme/infra #1", "prod/db +2 to add −1 to destroy Ann apply",
		"prod/db, prod/web, a and 2 more +3 to add −1 to destroy Ann plan just now took", "running plan Drift schedule nightly")
	for query, want := range map[string][]*run.Run{
		"":                                   {apply, aborted, drift, bad, good},
		"status=queued":                      {apply},
		"status=running":                     {drift},
		"status=succeeded":                   {good},
		"status=failed":                      {bad},
		"status=aborted":                     {aborted},
		"status=lost":                        nil,
		"kind=apply":                         {apply},
		"repository=ACME/apps":               {aborted, bad},
		"repository=github:acme/apps":        {aborted, bad},
		"repository=gitlab:acme/apps":        nil,
		"pull=%231":                          {apply, aborted, bad, good},
		"pull=1&repository=acme/infra":       {apply, good},
		"pull=1&schedule=nightly":            nil,
		"schedule=nightly":                   {drift},
		"schedule=nightly&user=ann":          nil,
		"user=ANN":                           {apply, aborted, good},
		"user=ann&repository=acme/apps":      {aborted},
		"tags=data":                          {apply, bad, good},
		"tags=dir:prod/**+and+not+data":      {drift, good},
		"tags=data+and+web+in+dir":           nil, // One dirspace must match all of it.
		"tags=data&user=bob":                 {bad},
		"tags=data&kind=plan&status=failed":  {bad},
		"tags=dir:prod/web&schedule=nightly": {drift},
	} {
		var ids []string
		for _, r := range want {
			ids = append(ids, r.ID.String())
		}
		page := w.reader.Get(list + "?" + query).Expect(http.StatusOK)
		if got := matches(page, rowID); strings.Join(got, " ") != strings.Join(ids, " ") {
			t.Errorf("%s lists %d runs, want %d others: %s", query, len(got), len(ids), page.Text())
		} else if want == nil {
			page.Expect(http.StatusOK, "No run matches")
		}
	}
	stranger := w.Member("rival", auth.Admin)
	for _, query := range []string{"", "repository=acme/infra", "pull=1", "schedule=nightly", "tags=data", "user=ann"} {
		verify.Equal(t, matches(stranger.Get("/t/rival/runs?"+query).Expect(http.StatusOK), rowID), nil)
	}
}

func TestABadFilterIsShownInPlace(t *testing.T) {
	w := newWorld(t)
	for query, want := range map[string]string{
		"status=fine": `no status "fine"`, "kind=x": `no kind "x"`, "pull=0": "by its number", "pull=99999999999": "by its number", "after=x": "not a cursor",
		"tags=a+and": "column", "tags=" + url.QueryEscape("("+consoletest.Markup): "tag query is not valid",
	} {
		page := w.reader.Get(list+"?user=ann&"+query).Expect(http.StatusBadRequest, want).Lacks("data-live")
		verify.Equal(t, matches(page, `name="user" value="(\w*)"`), []string{"ann"})
	}
	verify.Equal(t, matches(w.reader.Get(list+"?tags="+url.QueryEscape("é or b) c")), `run-mistake">(.*)</pre>`), []string{"é or b<mark>)</mark> c "})
}

// copies queues so many more runs like one, quickly.
func (w *world) copies(of *run.Run, n int) {
	w.exec(`
		WITH r AS (
			INSERT INTO runs (id, tenant_id, repository_id, pull_id, kind, state, revision, round, head, dest_branch, snapshot, after_merge, parallel,
				requested_by, comment_id, route, hooks)
			SELECT gen_random_uuid(), tenant_id, repository_id, pull_id, kind, state, 0, 0, '', '', '{}', false, 1, requested_by, 0, route, '{}'
			FROM runs, generate_series(1, $2) WHERE id = $1 RETURNING id, seq)
		INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys, applying, tag_set, run_seq)
		SELECT tenant_id, repository_id, r.id, position, dir, workspace, '{}', '{}', false, false, false, tag_set, r.seq FROM tasks, r WHERE run_id = $1`, of.ID, n)
}

func (w *world) follow(p consoletest.Page, link string) consoletest.Page {
	return w.reader.Get(html.UnescapeString(matches(p, `href="([^"]+)">`+link)[0]))
}

func TestASearchByTagsSaysHowFarItWentAndMissesNothing(t *testing.T) {
	for name, c := range map[string]struct{ newer, dirspaces int }{"many runs": {2600, 1}, "large runs": {105, 100}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			of := w.pull("acme/infra", 1, "One")
			rare, old, newer := plan("ann", "rare"), plan("ann", "old"), plan("ann", strings.Fields(strings.Repeat("new ", c.dirspaces))...)
			w.queue(of, rare)
			w.queue(of, old)
			w.copies(old, 2100)
			w.queue(of, newer)
			w.copies(newer, c.newer)

			verify.Equal(t, matches(w.reader.Get(list+"?tags=dir:rare").Lacks("further back", "Next page"), rowID), []string{rare.ID.String()})
			stopped := w.reader.Get(list+"?tags=dir:old").Expect(http.StatusOK, "went back to the runs of just now, and found none").Lacks("No run matches")
			first := w.follow(stopped, "Search further back").Lacks("further back")
			got := append(matches(first, rowID), matches(w.follow(first, "Next page"), rowID)...)
			var want []string
			verify.Equal(t, w.Pool.QueryRow(t.Context(), `SELECT ARRAY(SELECT run_id::text FROM tasks WHERE dir = 'old' ORDER BY run_seq DESC LIMIT 100)`).Scan(&want), nil)
			verify.Equal(t, got, want)
		})
	}
}
