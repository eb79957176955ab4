package report_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/protocol"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/seeded"
)

func TestMain(m *testing.M) {
	seeded.Rapid(200)
	os.Exit(m.Run())
}

// hostile is text made of what Markdown and the forges give a meaning to, now and then at great length.
var hostile = rapid.Custom(func(t *rapid.T) string {
	text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"@victim", "`", "``", "\n```\n", "~~~", "|", `\`, "\n", "\r", "\n\n", " ", "    ", "/merge", "\n/close\n", "a", "é", "\xff", "\x00",
		"</details>", "<details>", "</code>", "<img src=x>", "<!--", "&#64;victim", "&", "#12", "[x](https://evil.example)",
		"https://evil.example", "www.evil.example", "# ", "- ", "1. ", "---", "> ", "*", "\u202e",
		"\n~~\r~\n", "!\r[x](y)", "![x](y)", "<", "@", "victim",
	}), 0, 6).Draw(t, "pieces"), "")
	return strings.Repeat(text, rapid.SampledFrom([]int{1, 1, 1, 1, 1, 1, 1, 1, 2, 30, 1500}).Draw(t, "times"))
})

var (
	markdown = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))

	codeElement = regexp.MustCompile(`(?s)(<pre>)?<code[^>]*>[^<]*</code>(</pre>)?`)
	// ownMarkup is all that a comment uses besides code and details.
	ownMarkup = regexp.MustCompile(`</?(p|h2|ul|li|strong|blockquote|summary|table|thead|tbody|tr|th|td)( style="[^"]*")?>|` +
		`<a href="` + logURL + `">[Ff]ull log</a>`)
	details     = regexp.MustCompile(`<details( open)?>([^<]*)</details>`)
	activeText  = regexp.MustCompile(`<|@\w|#12`)
	quickAction = regexp.MustCompile(`(?m)^/`)
	wholeRow    = regexp.MustCompile(`<tr>\n<td>CODE</td>\n<td>(Planned|✅ Applied|❌ Failed)</td>\n(<td[^>]*>\d*</td>\n){4}</tr>`)
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// checkText renders each version as a forge would, and returns the HTML with each piece of code replaced by CODE.
func checkText(t failer, versions report.Comment, limit int, allowed ...*regexp.Regexp) (pages []string) {
	t.Helper()
	for _, body := range versions {
		if len(body) > limit || !utf8.ValidString(body) || strings.Contains(body, "\x00") || quickAction.MatchString(body) {
			t.Fatalf("%d bytes, limit %d; too long, not text, or with a quick action:\n%.3000s", len(body), limit, body)
		}
		limit = len(body)

		var rendered strings.Builder
		if err := markdown.Convert([]byte(body+"\nThe end"), &rendered); err != nil {
			t.Fatalf("%v", err)
		}
		page := codeElement.ReplaceAllString(rendered.String(), "CODE")
		if !strings.HasSuffix(page, "<p>The end</p>\n") {
			t.Fatalf("a block is left open:\n%.3000s", body)
		}
		text := ownMarkup.ReplaceAllString(page, "")
		for _, markup := range allowed {
			text = markup.ReplaceAllString(text, "")
		}
		if found := activeText.FindString(details.ReplaceAllString(text, "$2")); found != "" {
			t.Fatalf("%q is outside code in:\n%.3000s\nwhich renders as:\n%.3000s", found, body, page)
		}
		pages = append(pages, page)
	}
	if limit > 1500 {
		t.Fatalf("the shortest version has %d bytes, which not every forge takes", limit)
	}
	return pages
}

// checkResult returns how many rows each version shows.
func checkResult(t failer, limit int, history ...*run.Run) (rows []int) {
	t.Helper()
	versions := writer(limit).Result(history[len(history)-1], outlook(history...))
	for i, page := range checkText(t, versions, limit) {
		whole := len(wholeRow.FindAllString(page, -1))
		if whole != strings.Count(page, "<tr>\n<td") {
			t.Fatalf("a row is broken in:\n%.3000s", versions[i])
		}
		if !strings.Contains(page, logURL) || !strings.HasPrefix(page, "<h2>") {
			t.Fatalf("the headline or the link to the log is missing:\n%.3000s", versions[i])
		}
		rows = append(rows, whole)
	}
	return rows
}

func TestHostileResultsStayText(t *testing.T) {
	results := rapid.Custom(func(t *rapid.T) protocol.Result {
		if rapid.Bool().Draw(t, "failed") {
			return protocol.Result{Outcome: protocol.Failed, Error: hostile.Draw(t, "error"), Output: hostile.Draw(t, "output")}
		}
		result := planned(protocol.Changes{Destroy: rapid.SliceOfN(hostile, 0, 2).Draw(t, "destroys")}, hostile.Draw(t, "output"))
		if rapid.Bool().Draw(t, "scoped") {
			texts := []string{hostile.Draw(t, "address"), hostile.Draw(t, "reason")}
			reasons := []scope.Reason{{Address: texts[0], Text: texts[1]}}
			result.Scope = &scope.Summary{Widened: texts, Later: texts, Why: reasons, Apart: reasons, LeftOut: reasons}
		}
		if len(result.Changes.Destroy) > 0 {
			result.Radius = &protocol.Radius{State: hostile.Draw(t, "state"), Instances: 2, States: 2}
			for _, address := range rapid.SliceOfN(hostile, 0, 2).Draw(t, "dependents") {
				result.Radius.Nearest = append(result.Radius.Nearest, protocol.Dependent{Dir: hostile.Draw(t, "its dir"), Workspace: "default", Address: address})
			}
		}
		return result
	})
	rapid.Check(t, func(t *rapid.T) {
		plan := planOf()
		plan.DestBranch, plan.Error = hostile.Draw(t, "branch"), hostile.Draw(t, "run's error")
		for i, result := range rapid.SliceOfN(results, 1, 3).Draw(t, "results") {
			plan.Tasks = append(plan.Tasks, task(hostile.Draw(t, "dir"), []string{"default", "b", "c"}[i], result))
		}
		history := []*run.Run{plan}
		if rapid.Bool().Draw(t, "applied") {
			n := len(plan.Tasks)
			history = append(history, applyOf(plan, rapid.SliceOfN(results, n, n).Draw(t, "applies")...))
			history[1].RequestedBy = hostile.Draw(t, "user")
		}
		if rows := checkResult(t, 65536, history...); rows[0] != len(plan.Tasks) {
			t.Fatalf("the table has %d rows, want %d", rows[0], len(plan.Tasks))
		}
	})
}

func TestHostileNoticesStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, a, b := writer(65536), hostile.Draw(t, "a"), hostile.Draw(t, "b")
		o := outlook(planOf(task(b, "default", planned(protocol.Changes{Add: 1}, ""))))
		o.Change.Warnings, o.Change.Dirspaces[0].Reason = []string{a}, a
		for _, comment := range []report.Comment{
			w.BadCommand(errors.New("/" + a)),
			w.Obstacle(&change.Obstacle{Kind: change.Conflict, Details: []string{a, b}}),
			w.Ignored(change.OtherDestination, a),
			w.NoMatch("plan", a, o),
			w.Index(o),
			w.Refusal("apply", []policy.Reason{
				policy.LookupFailed{Question: "who " + a + " is", Error: b},
				policy.ChecksNotPassed{Failed: []string{a, b}},
			}, o),
		} {
			checkText(t, comment, w.Limit)
		}
	})
}

func TestHostileRulesStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, a, b := writer(65536), hostile.Draw(t, "a"), hostile.Draw(t, "b")
		o := outlook(planOf(task(b, "default", planned(protocol.Changes{Add: 1}, ""))))
		o.Change.NotInForce = []string{a}
		keys := []dirspace.Key{{Dir: b, Workspace: a}}
		people := []config.Who{{Kind: config.Team, Name: a}, {Kind: config.User, Name: b}, {Kind: config.Role, Name: a}}
		quorum := policy.Quorum{AllOf: people, AnyOf: people, Count: 2}
		reason := rapid.SampledFrom([]policy.Reason{
			policy.Denied{User: a, Action: "apply", Dirspaces: keys, Allowed: people},
			policy.Denied{User: a, Action: "apply", Superapprovers: people},
			policy.Protected{User: a, File: b, Allowed: people},
			policy.Unknown{Names: people},
			policy.NeedsApproval{Dirspaces: keys, Lacking: quorum},
			policy.NeedsOwner{Files: []string{a, b}, Owners: people},
			policy.NeedsOwner{Files: []string{a}, Emails: []string{b}},
			policy.BrokenOwners{Mistakes: []string{a, b}},
			policy.OldApprovals{Users: []string{a, b}},
			policy.Gated{Gate: protocol.Gate{Token: a, Name: b}, Dirspaces: keys, Lacking: quorum},
			policy.UnknownGate{Token: a, Known: []string{b}},
			policy.Waiting{Dirspaces: keys, For: keys},
			policy.Unreviewed{Dirspaces: keys},
		}).Draw(t, "reason")
		o.Preview.Reasons = []policy.Reason{reason}
		for _, comment := range []report.Comment{
			w.NotApplied(run.ByAutoapply, o.Preview.Reasons, o),
			w.GatesApproved(a, []string{a, b}, b, o),
			w.MergeFailed(a, o),
			w.NothingToApply(o),
		} {
			checkText(t, comment, w.Limit)
		}
	})
}

// A step that asks for Markdown keeps its emphasis, lists and links.
var stepMarkup = regexp.MustCompile(`</?(h[1-6]|hr|br|em|del|ol|a)( [^>]*)?>|#12`)

func TestHostileStepsStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := protocol.Format{Type: rapid.SampledFrom([]string{"markdown", "raw", "code"}).Draw(t, "type"), Lang: hostile.Draw(t, "lang")}
		plan := planOf(task("app", "default", planned(protocol.Changes{Add: 1}, "")))
		plan.Findings.Steps = []protocol.StepReport{{Command: hostile.Draw(t, "command"), Output: hostile.Draw(t, "output"), Format: format}}
		var allowed []*regexp.Regexp
		if format.Type == "markdown" {
			allowed = append(allowed, stepMarkup)
		}
		checkText(t, writer(65536).Result(plan, outlook(plan)), 65536, allowed...)
	})
}

func TestLongResults(t *testing.T) {
	huge := strings.Repeat(additivePlan, 1000)

	t.Run("detail goes before the table", func(t *testing.T) {
		plan := planOf(task("big", "default", planned(protocol.Changes{Add: 1000}, huge)), task("small", "default", planned(protocol.Changes{Add: 1}, additivePlan)))
		plan.Error = strings.Repeat("&", 5000)
		for i, rows := range checkResult(t, 65536, plan) {
			if rows != 2 {
				t.Errorf("version %d has %d rows, want 2", i, rows)
			}
		}
		wantAll(t, writer(65536).Result(plan, outlook(plan))[0], "<code>small</code>", "too long for a comment", "`stategraph plan`")
	})

	t.Run("2,000 dirspaces", func(t *testing.T) {
		plan := planOf()
		for i := range 1998 {
			plan.Tasks = append(plan.Tasks, task(fmt.Sprint("accounts/team/service-", i), "default", planned(protocol.Changes{Add: 1}, additivePlan)))
		}
		plan.Tasks = append(plan.Tasks,
			task("doomed", "default", planned(protocol.Changes{Destroy: []string{"a.b"}}, destructivePlan)),
			task("broken", "default", protocol.Result{Outcome: protocol.Failed, Output: huge}))
		versions := writer(65536).Result(plan, outlook(plan))
		for i, rows := range checkResult(t, 65536, plan) {
			wantAll(t, versions[i], "| `broken` | ❌", "| `doomed` |", "**destroys** `a.b`", fmt.Sprintf("…and %d more.", 2000-rows))
		}
	})
}

func wantAll(t *testing.T, body string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(body, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, body)
		}
	}
}
