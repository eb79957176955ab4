package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/github"
)

func wantIs(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func wantSays(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one that says %q", err, text)
	}
}

func write(content string) sandbox.Change {
	return sandbox.Change{Write: sandbox.Files{"main.tf": content}}
}

// world is a client, and a sandbox repository with the open pull request 1.
type world struct {
	*github.Client
	forge *sandbox.Forge
	repo  *sandbox.Repo
	pull  *sandbox.Pull
	addr  vcs.Repo
	bot   string
}

func newWorld(t *testing.T, app bool) world {
	t.Helper()
	forge := must.Get(sandbox.Start(sandbox.Options{Dir: t.TempDir(), App: app}))
	t.Cleanup(func() { must.Do(forge.Close()) })
	opts, bot := github.Options{APIURL: forge.APIURL(), Token: forge.Token()}, sandbox.TokenOwner
	if app {
		opts, bot = github.Options{APIURL: forge.APIURL(), AppID: forge.AppID(), PrivateKey: must.Get(forge.AppPrivateKey())}, sandbox.AppUser
	}
	repo := must.Get(forge.CreateRepo("acme/infra", sandbox.Files{"main.tf": "one"}))
	pull := must.Get(repo.OpenPull(sandbox.PullOptions{Title: "Title", Source: "topic", Draft: true, Change: write("two")}))
	return world{must.Get(github.New(opts)), forge, repo, pull, repo.Address(), bot}
}

// inBothModes runs a test with a token, and as an App.
func inBothModes(t *testing.T, test func(*testing.T, world)) {
	t.Helper()
	t.Run("token", func(t *testing.T) { test(t, newWorld(t, false)) })
	t.Run("app", func(t *testing.T) { test(t, newWorld(t, true)) })
}

// The sandbox's repositories have a list-valued custom property, which go-github's own types fail on.
func TestPullRequest(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		times := cmpopts.IgnoreFields(vcs.PullRequest{}, "UpdatedAt", "MergedAt")
		get := func() vcs.PullRequest { return must.Get(w.PullRequest(t.Context(), w.addr, 1)) }
		want := vcs.PullRequest{
			Number: 1, Title: "Title", Author: sandbox.Developer, URL: w.forge.URL() + "/acme/infra/pull/1",
			State: vcs.Open, Draft: true, Head: w.pull.Head(), HeadRef: "refs/pull/1/head",
			SourceBranch: "topic", DestBranch: "main", DefaultBranch: "main", Base: w.repo.Tip("main"),
		}
		verify.Equal(t, get(), want, times)

		tip := must.Get(w.repo.Commit("main", write("three")))
		want.Conflicted = true
		verify.Equal(t, get(), want, times)

		must.Do(w.pull.Close())
		want.State, want.Conflicted = vcs.Closed, false
		verify.Equal(t, get(), want, times)

		must.Do(w.pull.Reopen())
		want.Head = must.Get(w.pull.ForcePush("main", write("four")))
		want.MergeCommit = must.Get(w.pull.Merge(sandbox.MergeOptions{Method: sandbox.Squash}))
		want.State, want.Base, want.MergedBy = vcs.Merged, tip, sandbox.Developer
		merged := get()
		verify.Equal(t, merged, want, times)
		verify.Equal(t, merged.MergedAt.IsZero() || merged.UpdatedAt.IsZero(), false)
		merged.MergedBy = "" // Lists do not say.
		verify.Equal(t, must.Get(w.UpdatedPullRequests(t.Context(), w.addr, merged.UpdatedAt.Add(time.Second/2))), []vcs.PullRequest{merged})
		verify.Equal(t, must.Get(w.UpdatedPullRequests(t.Context(), w.addr, merged.UpdatedAt.Add(time.Second))), nil)

		fork := must.Get(w.repo.OpenPull(sandbox.PullOptions{Fork: true}))
		verify.Equal(t, must.Get(w.PullRequest(t.Context(), w.addr, 2)).Fork, true)
		must.Do(fork.DeleteFork())
		verify.Equal(t, must.Get(w.PullRequest(t.Context(), w.addr, 2)).Fork, true)
		wantIs(t, verify.ErrOf(w.PullRequest(t.Context(), w.addr, 3)), vcs.ErrNotFound)
	})
}

func TestUpdatedPullRequestsReadsOnlyThePagesItNeeds(t *testing.T) {
	w := newWorld(t, false)
	for range 101 {
		must.Get(w.repo.OpenPull(sandbox.PullOptions{Source: "topic"}))
	}
	must.Get(w.pull.Comment("", "this updates the oldest"))
	all := must.Get(w.UpdatedPullRequests(t.Context(), w.addr, time.Time{}))
	verify.Equal(t, []int{len(all), all[0].Number, w.forge.CallCount(sandbox.OpListPulls)}, []int{102, 1, 2})
	must.Get(w.UpdatedPullRequests(t.Context(), w.addr, time.Now().Add(time.Hour)))
	verify.Equal(t, w.forge.CallCount(sandbox.OpListPulls), 3)
}

func TestComments(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		ctx := t.Context()
		for range 120 {
			must.Get(w.pull.Comment("", "quoting <!-- run 1 -->"))
		}
		first := must.Get(w.Comment(ctx, w.addr, 1, "<!-- run 1 --> first"))
		second := must.Get(w.Comment(ctx, w.addr, 1, "<!-- run 1 --> second"))
		verify.Equal(t, must.Get(w.FindComment(ctx, w.addr, 1, "<!-- run 1 -->")), first)
		wantIs(t, verify.ErrOf(w.FindComment(ctx, w.addr, 1, "<!-- run 2 -->")), vcs.ErrNotFound)

		must.Do(w.Acknowledge(ctx, w.addr, 1, first))
		must.Do(w.Acknowledge(ctx, w.addr, 1, first))
		must.Do(w.HideComment(ctx, w.addr, 1, first))
		must.Do(w.HideComment(ctx, w.addr, 1, vcs.CommentRef{ID: w.pull.Comments()[0].ID}))
		must.Do(w.DeleteComment(ctx, w.addr, 1, second))
		verify.Equal(t, w.pull.Comments()[0].Hidden, true)
		verify.Equal(t, w.pull.Comments()[120:], []sandbox.Comment{{
			ID: first.ID, Author: w.bot, Body: "<!-- run 1 --> first", Hidden: true,
			Reactions: []sandbox.Reaction{{User: w.bot, Content: "eyes"}},
		}})
		wantIs(t, w.DeleteComment(ctx, w.addr, 1, second), vcs.ErrNotFound)
		wantIs(t, w.HideComment(ctx, w.addr, 1, second), vcs.ErrNotFound)
		wantIs(t, w.Acknowledge(ctx, w.addr, 1, second), vcs.ErrNotFound)

		must.Get(w.Comment(ctx, w.addr, 1, strings.Repeat("x", w.CommentLimit())))
		wantIs(t, verify.ErrOf(w.Comment(ctx, w.addr, 1, strings.Repeat("x", w.CommentLimit()+1))), vcs.ErrRejected)
		w.forge.SetCommentLimit(3)
		wantSays(t, verify.ErrOf(w.Comment(ctx, w.addr, 1, "four")), "too long")
	})
}

func TestCommentIsNeverRetried(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		must.Get(w.PullRequest(t.Context(), w.addr, 1)) // Go retries more readily on a reused connection.
		for i, fault := range []sandbox.Fault{sandbox.LoseResponse(), sandbox.DropConnection(), sandbox.Fail(http.StatusBadGateway), sandbox.FailLate(http.StatusBadGateway)} {
			w.forge.Inject(sandbox.OpCreateComment, fault.Times(1))
			wantSays(t, verify.ErrOf(w.Comment(t.Context(), w.addr, 1, "once")), "comment on acme/infra#1")
			verify.Equal(t, w.forge.CallCount(sandbox.OpCreateComment), i+1)
		}
		verify.Equal(t, len(w.pull.Comments()), 2)
	})
}

func TestSetStatus(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		head := w.pull.Head()
		set := func(name string, state vcs.StatusState, description string) error {
			return w.SetStatus(t.Context(), w.addr, vcs.Status{Commit: head, Name: name, State: state, Description: description, URL: "https://ci.example"})
		}
		for sent, want := range map[vcs.StatusState]vcs.StatusState{
			vcs.StatusPending: vcs.StatusPending, vcs.StatusRunning: vcs.StatusPending, vcs.StatusSuccess: vcs.StatusSuccess,
			vcs.StatusFailure: vcs.StatusFailure, vcs.StatusCanceled: vcs.StatusCanceled,
		} {
			must.Do(set("plan", sent, "text"))
			verify.Equal(t, w.repo.Statuses(head), []sandbox.Status{{Name: "plan", State: want, Description: "text", URL: "https://ci.example", Author: w.bot}})
		}

		must.Do(set("plan", vcs.StatusSuccess, "🚀\n"+strings.Repeat("é", 200)))
		verify.Equal(t, w.repo.Status(head, "plan").Description, "\ufffd "+strings.Repeat("é", 137)+"…")

		longest := strings.Repeat("é", 255)
		for _, name := range []string{longest, longest + "a", longest + "b", longest + "b", "🚀", "🚁"} {
			must.Do(set(name, vcs.StatusSuccess, ""))
		}
		verify.Equal(t, len(w.repo.Statuses(head)), 6)
		verify.Equal(t, w.repo.Status(head, longest).State, vcs.StatusSuccess)

		wantIs(t, set("plan", "unheard of", ""), vcs.ErrRejected)
		head = strings.Repeat("1", 40)
		wantIs(t, set("plan", vcs.StatusSuccess, ""), vcs.ErrRejected)
	})
}

func TestChecks(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		head := w.pull.Head()
		verify.Equal(t, must.Get(w.Checks(t.Context(), w.addr, head)), nil)

		var want []vcs.Check
		for i := range 105 {
			name := fmt.Sprint("same name ", i)
			must.Do(w.repo.SetStatus(head, sandbox.Status{Name: name, State: vcs.StatusFailure}))
			must.Do(w.repo.SetStatus(head, sandbox.Status{Name: name, State: vcs.StatusSuccess}))
			must.Do(w.repo.SetCheckRun(head, name, sandbox.CheckFailure))
			want = append(want, vcs.Check{Name: name, State: vcs.CheckPassed}, vcs.Check{Name: name, State: vcs.CheckFailed})
		}
		for state, means := range map[vcs.StatusState]vcs.CheckState{
			vcs.StatusPending: vcs.CheckPending, vcs.StatusFailure: vcs.CheckFailed, vcs.StatusCanceled: vcs.CheckFailed,
		} {
			must.Do(w.repo.SetStatus(head, sandbox.Status{Name: string(state), State: state}))
			want = append(want, vcs.Check{Name: string(state), State: means})
		}
		for result, means := range map[sandbox.CheckResult]vcs.CheckState{
			sandbox.CheckQueued: vcs.CheckPending, sandbox.CheckRunning: vcs.CheckPending,
			sandbox.CheckSuccess: vcs.CheckPassed, sandbox.CheckNeutral: vcs.CheckPassed, sandbox.CheckSkipped: vcs.CheckPassed,
			sandbox.CheckTimedOut: vcs.CheckFailed, "unheard of": vcs.CheckFailed,
		} {
			must.Do(w.repo.SetCheckRun(head, string(result), result))
			want = append(want, vcs.Check{Name: string(result), State: means})
		}
		anyOrder := cmpopts.SortSlices(func(a, b vcs.Check) bool { return fmt.Sprint(a) < fmt.Sprint(b) })
		verify.Equal(t, must.Get(w.Checks(t.Context(), w.addr, head)), want, anyOrder)

		w.forge.Inject(sandbox.OpListCheckRuns, sandbox.Fail(http.StatusForbidden).Containing("&page=2"))
		wantSays(t, verify.ErrOf(w.Checks(t.Context(), w.addr, head)), `"Checks: read"`)
	})
}

// Triage and maintain show only in role_name, which go-github v60 lacks.
func TestRole(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		for role := vcs.RoleNone; role <= vcs.RoleAdmin; role++ {
			w.repo.SetRole("someone", role)
			verify.Equal(t, must.Get(w.Role(t.Context(), w.addr, "SomeOne")), role)
		}
		w.repo.SetCustomRole("someone", "deployer", vcs.RoleMaintain)
		verify.Equal(t, must.Get(w.Role(t.Context(), w.addr, "someone")), vcs.RoleWrite)
		for _, stranger := range []string{"nobody", sandbox.AppUser, "operator?", "operator%2Fpermission#"} {
			verify.Equal(t, must.Get(w.Role(t.Context(), w.addr, stranger)), vcs.RoleNone)
		}
		w.forge.Inject(sandbox.OpRole, sandbox.Fail(http.StatusInternalServerError))
		wantSays(t, verify.ErrOf(w.Role(t.Context(), w.addr, "someone")), "500")
	})
}

func TestInTeam(t *testing.T) {
	inBothModes(t, func(t *testing.T, w world) {
		w.forge.SetMembership("acme", "ops", "member", sandbox.Member)
		w.forge.SetMembership("acme", "ops", "invited", sandbox.Invited)
		for _, tc := range []struct {
			team, user string
			want       bool
		}{
			{"ops", "member", true}, {"acme/ops", "member", true}, {"other/ops", "member", false},
			{"ops", "invited", false}, {"ops", "stranger", false}, {"no such team", "member", false},
		} {
			if got := must.Get(w.InTeam(t.Context(), w.addr, tc.team, tc.user)); got != tc.want {
				t.Errorf("%s in %s: %v", tc.user, tc.team, got)
			}
		}
		w.forge.Inject(sandbox.OpTeam, sandbox.Fail(http.StatusForbidden))
		wantSays(t, verify.ErrOf(w.InTeam(t.Context(), w.addr, "ops", "member")), `"Members: read"`)
	})
}

func TestNamesCannotChangeThePath(t *testing.T) {
	w := newWorld(t, false)
	for _, name := range []string{"", "..", "a/b/c", "../operator"} {
		wantIs(t, verify.ErrOf(w.Role(t.Context(), w.addr, name)), vcs.ErrRejected)
		wantIs(t, verify.ErrOf(w.InTeam(t.Context(), w.addr, name, "user")), vcs.ErrRejected)
		wantIs(t, verify.ErrOf(w.Checks(t.Context(), w.addr, name)), vcs.ErrRejected)
		wantIs(t, verify.ErrOf(w.PullRequest(t.Context(), vcs.Repo{Path: name}, 1)), vcs.ErrRejected)
	}
	verify.Equal(t, w.forge.Calls(), nil)
}
