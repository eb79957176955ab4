package sandbox

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const gitlabAPIPath = "/api/v4"

// gitlabSite is the state that only GitLab has. The forge's lock guards it.
type gitlabSite struct {
	groups       map[string]int64
	quickActions []string
	// slowDiffs is how many reads a new merge request's diff takes.
	slowDiffs int
	// untimed leaves the time out of approvals.
	untimed      bool
	hookFailures int
	lastFailure  time.Time
	registered   []RegisteredHook
}

func (f *Forge) routeGitLab(mux *http.ServeMux) {
	const (
		project = gitlabAPIPath + "/projects/{project}"
		pull    = project + "/merge_requests/{pull}"
		commit  = project + "/repository/commits/{commit}"
		group   = gitlabAPIPath + "/groups/{group}"
	)
	for _, e := range slices.Concat(gitlabSetupEndpoints(), gitlabRegisterEndpoints(), []gitlabEndpoint{
		{OpGetRepo, "GET " + project, (*gitlabCall).getProject},
		{OpListPulls, "GET " + project + "/merge_requests", (*gitlabCall).listPulls},
		{OpGetPull, "GET " + pull, (*gitlabCall).getPull},
		{OpRequestReviews, "PUT " + pull, (*gitlabCall).setReviewers},
		{OpListReviews, "GET " + pull + "/approvals", (*gitlabCall).approvals},
		{OpListVersions, "GET " + pull + "/versions", (*gitlabCall).versions},
		{OpMerge, "PUT " + pull + "/merge", (*gitlabCall).merge},
		{OpDeleteBranch, "DELETE " + project + "/repository/branches/{branch}", (*gitlabCall).deleteBranch},
		{OpListComments, "GET " + pull + "/notes", (*gitlabCall).listNotes},
		{OpCreateComment, "POST " + pull + "/notes", (*gitlabCall).createNote},
		{OpGetComment, "GET " + pull + "/notes/{comment}", (*gitlabCall).getNote},
		{OpHideComment, "PUT " + pull + "/notes/{comment}", (*gitlabCall).editNote},
		{OpDeleteComment, "DELETE " + pull + "/notes/{comment}", (*gitlabCall).deleteNote},
		{OpReact, "POST " + pull + "/notes/{comment}/award_emoji", (*gitlabCall).react},
		{OpSetStatus, "POST " + project + "/statuses/{commit}", (*gitlabCall).setStatus},
		{OpListStatuses, "GET " + commit + "/statuses", (*gitlabCall).listStatuses},
		{OpListCheckRuns, "GET " + commit + "/merge_requests", (*gitlabCall).listPullsOfCommit},
		{OpGetCommit, "GET " + commit, (*gitlabCall).getCommit},
		{OpListPipelines, "GET " + pull + "/pipelines", (*gitlabCall).listPipelines},
		{OpListPipelines, "GET " + project + "/pipelines", (*gitlabCall).listPipelines},
		{OpGetUser, "GET " + gitlabAPIPath + "/users", (*gitlabCall).listUsers},
		{OpRole, "GET " + project + "/members/all/{user}", (*gitlabCall).projectMember},
		{OpGetTeam, "GET " + group, (*gitlabCall).getGroup},
		{OpTeam, "GET " + group + "/members", (*gitlabCall).listGroupMembers},
		{OpTeam, "GET " + group + "/members/{user}", (*gitlabCall).groupMember},
		{OpListIssues, "GET " + project + "/issues", (*gitlabCall).listIssues},
		{OpCreateIssue, "POST " + project + "/issues", (*gitlabCall).createIssue},
		{OpUpdateIssue, "PUT " + project + "/issues/{issue}", (*gitlabCall).updateIssue},
	}) {
		mux.HandleFunc(e.pattern, func(w http.ResponseWriter, r *http.Request) { f.serveGitLab(w, r, e) })
	}
}

type gitlabEndpoint struct {
	op      Op
	pattern string
	// answer runs under the forge's lock or, if the operation acts, under the repository's.
	answer func(*gitlabCall) reply
}

// gitlabCall is an authenticated request, with the things that its path names.
type gitlabCall struct {
	apiCall
	user string
	// quick holds the quick actions that run once the answer is ready.
	quick []string
}

func (f *Forge) serveGitLab(w http.ResponseWriter, r *http.Request, e gitlabEndpoint) {
	token := r.Header.Get("Private-Token")
	if token == "" {
		token = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	}
	who, known := f.identify(token)
	f.intercept(w, r, Call{Op: e.op, User: who.user}, gitlabFault, func(w http.ResponseWriter) {
		if !known {
			gitlabRefusal(http.StatusUnauthorized).write(w)
			return
		}
		c := &gitlabCall{apiCall: f.newCall(w, r), user: who.user}
		answer := c.run(e)
		c.runQuickActions()
		if answer.write(w); len(c.due) > 0 {
			f.work.Go(c.send)
		}
	})
}

func (c *gitlabCall) run(e gitlabEndpoint) (r reply) {
	if missing := read(c.forge, c.lookUp); missing != "" {
		return gitlabMissing(missing)
	}
	if e.op.acts() || e.op == OpGetCommit {
		c.repo.acting.Lock()
		defer c.repo.acting.Unlock()
		return e.answer(c)
	}
	if e.op == OpGetPull {
		if err := c.pull.tryMerge(); err != nil {
			return gitlabFailure(http.StatusInternalServerError, err.Error())
		}
	}
	c.forge.update(func() { r = e.answer(c) })
	return r
}

// lookUp names the first thing in the path that is not there. It needs the lock.
func (c *gitlabCall) lookUp() (missing string) {
	path := c.req.PathValue
	if path("project") == "" {
		return ""
	}
	for _, r := range c.forge.repos {
		if r.id == c.number("project") || fold(r.path) == fold(path("project")) {
			c.repo = r
		}
	}
	if c.repo == nil {
		return "Project"
	}
	c.pull, c.comment = c.repo.pull(int(c.number("pull"))), c.forge.comments[c.number("comment")]
	switch {
	case path("pull") != "" && c.pull == nil:
		return "Merge Request"
	case path("comment") != "" && (c.comment == nil || c.comment.pull != c.pull):
		return "Note"
	case path("commit") != "" && c.repo.commits[path("commit")] == nil:
		return "Commit"
	}
	return ""
}

// admits reports whether a value passes the query's filter of that name, if it has one.
func (c *gitlabCall) admits(filter, value string) bool {
	wanted := c.req.URL.Query().Get(filter)
	return wanted == "" || wanted == value
}

// gitlabPage answers with the page of items that the call asks for. It leaves out the totals, as GitLab does for
// long lists.
func gitlabPage[T any](c *gitlabCall, items []T, render func(T) object) reply {
	shown, size, number := pageOf(c.req.URL.Query(), 20, items, render)
	c.header.Set("X-Page", strconv.Itoa(number))
	c.header.Set("X-Per-Page", strconv.Itoa(size))
	if c.header.Set("X-Next-Page", ""); number*size < len(items) {
		c.header.Set("X-Next-Page", strconv.Itoa(number+1))
	}
	return reply{http.StatusOK, shown}
}

func gitlabFailure(status int, message string) reply {
	return reply{status, object{"message": message}}
}

func gitlabRefusal(status int) reply {
	return gitlabFailure(status, fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

func gitlabMissing(what string) reply {
	return gitlabFailure(http.StatusNotFound, "404 "+what+" Not Found")
}

func gitlabInvalid(field, message string) reply {
	return reply{http.StatusBadRequest, object{"message": object{field: []string{message}}}}
}

func gitlabFault(w http.ResponseWriter, fault Fault) {
	if fault.kind == rateLimitFault {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(fault.retryAfter.Seconds()))))
		http.Error(w, "Retry later", fault.status) // This one is not JSON.
		return
	}
	gitlabRefusal(fault.status).write(w)
}

// gitlabTime is null for the zero time. GitLab's own times have milliseconds, which a test can outrun.
func gitlabTime(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format("2006-01-02T15:04:05.000000Z")
}

// orNull is null for the zero value.
func orNull[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}
