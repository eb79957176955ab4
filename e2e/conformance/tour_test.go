//go:build system

package conformance

import (
	"errors"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/github"
)

// tour makes every call of the adapter and causes every webhook. The adapter's own tests judge the results.
var tour = []func(*world, *testing.T){
	(*world).inspect, (*world).pulls, (*world).comments, (*world).reviews, (*world).people,
	(*world).statuses, (*world).merges, (*world).issues, (*world).faults, (*world).inspect, (*world).manifest,
}

func wantIs(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func (w *world) inspect(t *testing.T) {
	ctx := t.Context()
	must.Get(w.InspectCredentials(ctx))
	must.Get(w.InspectAccess(ctx, w.addr.Path))
	must.Get(w.Webhooks(ctx, w.addr.Path))
	must.Get(w.Repository(ctx, w.addr.Path))
	must.Get(w.Remote(ctx, w.addr))
	must.Get(w.Owner(ctx, "acme"))
	personal := w.forge.Inject(sandbox.OpInspectApp, sandbox.Fail(http.StatusNotFound).Containing("/orgs/"))
	must.Get(w.Owner(ctx, "acme"))
	personal.Clear()
	wantIs(t, verify.ErrOf(w.Owner(ctx, "nobody")), vcs.ErrNotFound)
	wantIs(t, verify.ErrOf(w.Repository(ctx, "acme/missing")), vcs.ErrNotFound)
	w.forge.SetSetup(sandbox.Setup{HooksHidden: true, Withheld: []string{"checks", "push"}})
	must.Get(w.Webhooks(ctx, w.addr.Path))
	w.forge.SetSetup(sandbox.Setup{})
}

func (w *world) pulls(t *testing.T) {
	ctx := t.Context()
	read := func(p *sandbox.Pull) { must.Get(w.PullRequest(ctx, w.addr, p.Number())) }
	pull := must.Get(w.repo.OpenPull(sandbox.PullOptions{Draft: true, Body: "Why", Change: write("a.tf")}))
	read(pull)
	must.Do(pull.MarkReady())
	must.Do(pull.MarkDraft())
	must.Get(pull.ForcePush("main", write("b.tf")))
	must.Get(w.repo.Commit("main", sandbox.Change{Write: sandbox.Files{"b.tf": "a conflict"}}))
	read(pull)
	must.Do(w.repo.Branch("release/1", "main"))
	must.Do(pull.Retarget("release/1"))
	must.Do(pull.Close())
	read(pull)
	must.Do(pull.Reopen())

	fork := must.Get(w.repo.OpenPull(sandbox.PullOptions{Author: "outsider", Fork: true, Change: write("c.tf")}))
	read(fork)
	must.Do(fork.DeleteFork())
	must.Do(fork.Review("", sandbox.CommentOnly))
	must.Do(fork.Close())
	read(fork)
	must.Get(w.UpdatedPullRequests(ctx, w.addr, time.Time{}))
	wantIs(t, verify.ErrOf(w.PullRequest(ctx, w.addr, 999)), vcs.ErrNotFound)
}

func (w *world) comments(t *testing.T) {
	ctx := t.Context()
	pull := w.repo.Pull(1)
	must.Do(pull.EditComment(must.Get(pull.Comment("", "first")), "second"))
	ref := must.Get(w.Comment(ctx, w.addr, 1, "ours"))
	must.Do(w.Acknowledge(ctx, w.addr, 1, ref))
	must.Do(w.Acknowledge(ctx, w.addr, 1, ref))
	must.Get(w.FindComment(ctx, w.addr, 1, "ours"))
	must.Do(w.HideComment(ctx, w.addr, 1, vcs.CommentRef{ID: ref.ID}))
	must.Do(w.DeleteComment(ctx, w.addr, 1, ref))
	wantIs(t, w.DeleteComment(ctx, w.addr, 1, ref), vcs.ErrNotFound)
	wantIs(t, verify.ErrOf(w.Comment(ctx, w.addr, 1, strings.Repeat("x", w.CommentLimit()+1))), vcs.ErrRejected)
}

func (w *world) reviews(t *testing.T) {
	pull := w.repo.Pull(1)
	w.repo.SetRole("reviewer", vcs.RoleWrite)
	w.forge.AddTeam("acme", "ops")
	must.Do(w.RequestReviews(t.Context(), w.addr, 1, vcs.Reviewers{Users: []string{"reviewer", "outsider"}, Teams: []string{"ops"}}))
	must.Do(pull.Review("reviewer", sandbox.RequestChanges))
	must.Do(pull.DismissReview("reviewer"))
	must.Do(pull.Review("reviewer", sandbox.Approve))
	must.Get(w.Approvals(t.Context(), w.addr, 1))
}

func (w *world) people(t *testing.T) {
	ctx := t.Context()
	w.repo.SetCustomRole("custom", "deployer", vcs.RoleMaintain)
	w.forge.SetMembership("acme", "ops", "reviewer", sandbox.Member)
	w.forge.SetMembership("acme", "ops", "custom", sandbox.Invited)
	w.forge.AddUser(sandbox.AppUser)
	for _, user := range []string{"reviewer", "custom", "outsider", "nobody", sandbox.AppUser} {
		must.Get(w.Role(ctx, w.addr, user))
		must.Get(w.InTeam(ctx, w.addr, "ops", user))
		must.Get(w.UserExists(ctx, w.addr, user))
	}
	must.Get(w.TeamExists(ctx, w.addr, "ops"))
	must.Get(w.TeamExists(ctx, w.addr, "missing"))
}

func (w *world) statuses(t *testing.T) {
	ctx, head, missing := t.Context(), w.repo.Tip("main"), strings.Repeat("f", 40)
	must.Get(w.Checks(ctx, w.addr, head))
	for _, state := range []vcs.StatusState{vcs.StatusPending, vcs.StatusRunning, vcs.StatusSuccess, vcs.StatusFailure, vcs.StatusCanceled} {
		must.Do(w.SetStatus(ctx, w.addr, vcs.Status{Commit: head, Name: string(state), State: state, Description: "Text", URL: w.forge.URL()}))
	}
	must.Do(w.SetStatus(ctx, w.addr, vcs.Status{Commit: head, Name: "bare", State: vcs.StatusSuccess}))
	for _, result := range []sandbox.CheckResult{
		sandbox.CheckQueued, sandbox.CheckRunning, sandbox.CheckSuccess, sandbox.CheckNeutral,
		sandbox.CheckSkipped, sandbox.CheckFailure, sandbox.CheckTimedOut,
	} {
		must.Do(w.repo.SetCheckRun(head, string(result), result))
	}
	must.Get(w.Checks(ctx, w.addr, head))
	wantIs(t, verify.ErrOf(w.Checks(ctx, w.addr, missing)), vcs.ErrNotFound)
	wantIs(t, w.SetStatus(ctx, w.addr, vcs.Status{Commit: missing, Name: "lost", State: vcs.StatusSuccess}), vcs.ErrRejected)
}

func (w *world) merges(t *testing.T) {
	ctx := t.Context()
	pull := must.Get(w.repo.OpenPull(sandbox.PullOptions{Source: "topic/nested", Change: write("d.tf")}))
	merge := func(head string, strategy vcs.MergeStrategy) error {
		return w.Merge(ctx, w.addr, pull.Number(), vcs.MergeRequest{Head: head, Strategy: strategy, Title: "Title"})
	}
	must.Get(pull.Enqueue())
	w.repo.AllowMergeMethods(sandbox.Squash)
	wantIs(t, merge(w.repo.Tip("main"), vcs.MergeCommit), vcs.ErrRejected)
	wantIs(t, merge(pull.Head(), vcs.MergeRebase), vcs.ErrRejected)
	must.Do(merge(pull.Head(), vcs.MergeAuto))
	must.Do(merge(pull.Head(), vcs.MergeAuto))
	must.Get(w.UpdatedPullRequests(ctx, w.addr, time.Time{}))
	must.Do(w.DeleteBranch(ctx, w.addr, pull.Source()))
	must.Do(w.DeleteBranch(ctx, w.addr, pull.Source()))
	wantIs(t, w.DeleteBranch(ctx, w.addr, "main"), vcs.ErrRejected)
}

func (w *world) issues(t *testing.T) {
	ctx, issue := t.Context(), vcs.Issue{Title: "Drift", Body: "marker"}
	number := must.Get(w.OpenIssue(ctx, w.addr, issue))
	must.Get(w.FindIssue(ctx, w.addr, "marker"))
	must.Do(w.UpdateIssue(ctx, w.addr, number, issue))
	issue.Closed = true
	must.Do(w.UpdateIssue(ctx, w.addr, number, issue))
	wantIs(t, w.UpdateIssue(ctx, w.addr, 999, issue), vcs.ErrNotFound)
	wantIs(t, verify.ErrOf(w.OpenIssue(ctx, w.addr, vcs.Issue{})), vcs.ErrRejected)
}

func (w *world) faults(t *testing.T) {
	ctx := t.Context()
	for _, fault := range []sandbox.Fault{sandbox.Fail(http.StatusForbidden), sandbox.Fail(http.StatusBadGateway), sandbox.RateLimit(time.Hour)} {
		injection := w.forge.Inject(sandbox.OpCreateComment, fault)
		if _, err := w.Comment(ctx, w.addr, 1, "text"); err == nil {
			t.Errorf("a comment was posted despite the fault %+v", fault)
		}
		injection.Clear()
	}
	w.forge.ExpireTokens()
	must.Get(w.PullRequest(ctx, w.addr, 1))
	stranger := must.Get(github.New(github.Options{APIURL: w.apiURL, Token: "wrong"}))
	wantIs(t, verify.ErrOf(stranger.PullRequest(ctx, w.addr, 1)), vcs.ErrUnauthorized)
}

// manifest has a sandbox of its own, since the App that it makes takes over the webhook.
func (w *world) manifest(t *testing.T) {
	ctx, fresh := t.Context(), newWorld(t, false)
	const back = "https://stategraph.invalid/created"
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	post := func(address string, form url.Values) (location string) {
		resp, err := browser.PostForm(address, form)
		must.Do(err)
		defer resp.Body.Close()
		return resp.Header.Get("Location")
	}
	manifest := github.Manifest{Name: "Stategraph", HomeURL: back, WebhookURL: back, CreatedURL: back}
	post(github.ManifestForm(must.Get(url.Parse(fresh.forge.URL())), "acme", "state"), url.Values{"manifest": {manifest.JSON()}})
	code := must.Get(url.Parse(post(fresh.forge.URL()+"/settings/apps", nil))).Query().Get("code")

	api := w.calls.serve(t, httputil.NewSingleHostReverseProxy(must.Get(url.Parse(fresh.forge.URL())))) + "/api/v3"
	// The recorder is on another port than the App's page, which the adapter notices only after the call.
	if _, err := github.Convert(ctx, api, code); err == nil || !strings.Contains(err.Error(), "its page is not on") {
		t.Errorf("got the error %v, want one about the App's page", err)
	}
	wantIs(t, verify.ErrOf(github.Convert(ctx, api, code)), vcs.ErrNotFound)
}
