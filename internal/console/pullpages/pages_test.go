package pullpages_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

const (
	pulls = "/t/acme/pulls"
	first = pulls + "/1?repository=acme%2Finfra"
)

// attribute returns the address in a page that a pattern's group matches.
func attribute(t *testing.T, p consoletest.Page, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(p.Body)
	if found == nil {
		t.Fatalf("nothing matches %s in %s", pattern, p.Body)
	}
	return html.UnescapeString(found[1])
}

func TestTheListPutsOpenOnesFirstAndFilters(t *testing.T) {
	w := newWorld(t)
	reader := w.Member("acme", auth.Read)
	reader.Get(pulls).Expect(http.StatusOK, "No pull requests yet")

	w.pull(vcs.PullRequest{Number: 1, State: vcs.Open, Title: consoletest.Markup, Author: "Ann"}, &pull.Sheet{Stand: pull.Stand{Label: "blocked", Detail: "locked by #9"}})
	for n := 2; n <= console.PageSize+1; n++ {
		w.pull(vcs.PullRequest{Number: n, State: vcs.Merged, Title: fmt.Sprintf("Change %d.", n), Author: "bob"}, nil)
	}
	w.claim(1, "app", "net")

	all := reader.Get(pulls).Expect(http.StatusOK, consoletest.Markup+" acme/infra #1 · Ann · into main open blocked locked by #9 2 locks just now Change 51.").Lacks("Change 2.")
	reader.Get(attribute(t, all, `rel="next" href="([^"]+)"`)).Expect(http.StatusOK, "Change 2.").Lacks("Change 3.", "Ann")
	reader.Get(pulls+"?author=ann&repository=github:ACME/infra").Expect(http.StatusOK, "#1").Lacks("bob")
	reader.Get(pulls+"?state=merged").Expect(http.StatusOK, "Change 2.").Lacks("Ann")
	reader.Get(pulls+"?repository=acme/other").Expect(http.StatusOK, "No pull request matches")
	bad := reader.Get(pulls+"?state=shut&author=ann").Expect(http.StatusBadRequest, "is not a state")
	verify.Equal(t, attribute(t, bad, `name="author" value="([^"]*)"`), "ann")
	reader.Get(pulls+"?after=x").Expect(http.StatusBadRequest, "not a cursor")
}

func TestThePageShowsTheSheetAsText(t *testing.T) {
	w := newWorld(t)
	plan := uuid.New()
	record := w.pull(vcs.PullRequest{Number: 1, State: vcs.Open, Title: consoletest.Markup, SourceBranch: consoletest.Markup, URL: "javascript:alert(1)"}, &pull.Sheet{
		Head: "c0ffee123", Stand: pull.Stand{Label: "blocked"},
		Verdict: pull.Verdict{
			Answer: pull.Sentence{{Text: "Not yet."}}, Lines: []string{consoletest.Markup}, Unjudged: []pull.Sentence{{{Text: "Who asks."}}},
			Reasons: []pull.Sentence{{{Text: consoletest.Markup, Code: true}, {Text: " is locked by "}, {Text: "#2", Pull: 2}}},
		},
		Picture: pull.Picture{Dirspaces: 31, Later: 2, Layers: []pull.Layer{{
			Number: 1, Current: true, More: []pull.Tally{{Stand: pull.Stand{Label: "planned"}, Count: 30}},
			Stacks: []pull.Stack{{Name: consoletest.Markup, Cards: []pull.Card{{Name: "app", Stand: pull.Stand{Label: "plan failed"}, Run: plan}}}},
		}}},
	})
	w.open(2)
	w.claim(2, "app")
	w.claim(1, "app")
	w.queue(record, protocol.Plan)

	reader := w.Member("acme", auth.Read)
	p := reader.Get(first).Expect(http.StatusOK,
		"Can this be applied? blocked Not yet. "+consoletest.Markup+" is locked by #2", "Judged only when someone asks Who asks.", "Worked out just now, for commit c0ffee1",
		"Layer 1 due now stack "+consoletest.Markup+" app plan failed And 30 planned 2 later layers", "It waits for #2.", "queued plan of c0ffee1",
	).Lacks("javascript:", "Check again", "cannot:")
	verify.Equal(t, attribute(t, p, `href="([^"]+)">app<`), "/t/acme/runs/"+plan.String())
	reader.Get(attribute(t, p, `href="([^"]+)">#2<`)).Expect(http.StatusOK, "That is not known yet", "It holds 1 lock", "Waiting for it: #1.").Lacks("Unlock")
}

func TestCheckAgainWakesThePullRequestAndThePageAdmitsADelay(t *testing.T) {
	w := newWorld(t)
	w.pull(vcs.PullRequest{Number: 1, State: vcs.Open, URL: "https://forge.example.com/1"}, nil)
	planner := w.Member("acme", auth.Plan)
	check := attribute(t, planner.Get(first).Expect(http.StatusOK, "Open on the forge", "Check again"), `action="([^"]+/check[^"]+)"`)

	w.Member("acme", auth.Read).Post(check, nil).Expect(http.StatusForbidden)
	planner.Post(check, nil).Follow().Expect(http.StatusOK, "Looking again…").Lacks("may be out of date")
	must.Get(w.Pool.Exec(t.Context(), `UPDATE wakeups SET created_at = now() - interval '1 minute'`))
	planner.Get(first).Expect(http.StatusOK, "may be out of date")
}

func TestAStatusLinkFindsItsTenantAndItsInstallation(t *testing.T) {
	w := newWorld(t)
	link, reader := fmt.Sprint("/pulls/", w.open(1).ID), w.Member("acme", auth.Read)
	verify.Equal(t, reader.Get(link).Header.Get("Location"), first)
	if to := w.Stranger().Get(link).Header.Get("Location"); !strings.HasPrefix(to, "/sign-in") {
		t.Errorf("a stranger is sent to %q", to)
	}
	for _, path := range []string{"/pulls/99", "/pulls/x", pulls + "/1", pulls + "/99999999999?repository=acme/infra", pulls + "/1?repository=acme/other"} {
		reader.Get(path).Expect(http.StatusNotFound)
	}

	must.Get(repo.Adopt(t.Context(), w.Pool, w.repo.Tenant, "gitlab", vcs.Repo{ID: 1, Path: "acme/infra", Via: "gitlab"}))
	reader.Get(link).Follow().Expect(http.StatusOK, "github:acme/infra", "A change")
}

func TestAYesIsDoubtedOnceOthersHaveMoved(t *testing.T) {
	w := newWorld(t)
	reader := w.Member("acme", auth.Read)
	judge := func() {
		w.pull(vcs.PullRequest{Number: 1, State: vcs.Open}, &pull.Sheet{Stand: pull.Stand{Label: "ready to apply", Tone: pull.Due}})
		reader.Get(first).Expect(http.StatusOK, "ready to apply").Lacks("no longer hold")
	}
	doubted := func() {
		t.Helper()
		reader.Get(first).Expect(http.StatusOK, "may no longer hold")
		reader.Get(pulls).Expect(http.StatusOK, "may be stale").Lacks("ready to apply")
	}
	w.claim(1, "app")
	must.Get(w.Pool.Exec(t.Context(), `DELETE FROM locks`))
	judge()
	w.claim(2, "net")
	reader.Get(pulls).Lacks("may be stale")
	w.claim(2, "net", "app")
	doubted()

	judge()
	w.queue(w.open(3), protocol.Apply)
	must.Get(w.Pool.Exec(t.Context(), `UPDATE tasks SET end_tick = 1; UPDATE runs SET state = 'finished', ended_at = now()`))
	doubted()
}
