package sandbox

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
)

const (
	githubAPIPath = "/api/v3"
	githubDocs    = "https://docs.github.com/rest"
)

func (f *Forge) routeGitHub(mux *http.ServeMux) {
	f.routeGitHubPages(mux)
	for _, e := range githubEndpoints() {
		mux.HandleFunc(e.pattern, func(w http.ResponseWriter, r *http.Request) { f.serveGitHub(w, r, e) })
	}
}

// GitHubRoutes lists the API routes that the sandbox serves as GitHub, as patterns of [http.ServeMux].
func GitHubRoutes() (patterns []string) {
	for _, e := range githubEndpoints() {
		patterns = append(patterns, e.pattern)
	}
	return patterns
}

func githubEndpoints() []githubEndpoint {
	const repo = githubAPIPath + "/repos/{owner}/{repo}"
	return append(githubSetupEndpoints(), []githubEndpoint{
		{OpFindInstallation, "GET " + repo + "/installation", (*githubCall).findInstallation},
		{OpMintToken, "POST " + githubAPIPath + "/app/installations/{installation}/access_tokens", (*githubCall).mintToken},
		{OpConvertManifest, "POST " + githubAPIPath + "/app-manifests/{code}/conversions", (*githubCall).convertManifest},
		{OpListPulls, "GET " + repo + "/pulls", (*githubCall).listPulls},
		{OpGetPull, "GET " + repo + "/pulls/{pull}", (*githubCall).getPull},
		{OpCreateComment, "POST " + repo + "/issues/{pull}/comments", (*githubCall).createComment},
		// ServeMux cannot tell issues/{pull}/comments from issues/comments/{comment}, so the first is the looser.
		{OpListComments, "GET " + repo + "/issues/{pull}/{list}", (*githubCall).listComments},
		{OpGetComment, "GET " + repo + "/issues/comments/{comment}", (*githubCall).getComment},
		{OpDeleteComment, "DELETE " + repo + "/issues/comments/{comment}", (*githubCall).deleteComment},
		{OpReact, "POST " + repo + "/issues/comments/{comment}/reactions", (*githubCall).react},
		{OpHideComment, "POST /api/graphql", (*githubCall).minimizeComment},
		{OpSetStatus, "POST " + repo + "/statuses/{commit}", (*githubCall).setStatus},
		{OpListStatuses, "GET " + repo + "/commits/{commit}/status", (*githubCall).combinedStatus},
		{OpListCheckRuns, "GET " + repo + "/commits/{commit}/check-runs", (*githubCall).listCheckRuns},
		{OpRole, "GET " + repo + "/collaborators/{user}/permission", (*githubCall).permission},
		{OpTeam, "GET " + githubAPIPath + "/orgs/{org}/teams/{team}/memberships/{user}", (*githubCall).membership},
		{OpGetTeam, "GET " + githubAPIPath + "/orgs/{org}/teams/{team}", (*githubCall).getTeam},
		{OpGetUser, "GET " + githubAPIPath + "/users/{user}", (*githubCall).getUser},
		{OpGetRepo, "GET " + repo, (*githubCall).getRepo},
		{OpListReviews, "GET " + repo + "/pulls/{pull}/reviews", (*githubCall).listReviews},
		{OpRequestReviews, "POST " + repo + "/pulls/{pull}/requested_reviewers", (*githubCall).requestReviews},
		{OpMerge, "PUT " + repo + "/pulls/{pull}/merge", (*githubCall).merge},
		{OpDeleteBranch, "DELETE " + repo + "/git/refs/heads/{branch...}", (*githubCall).deleteBranch},
		{OpListIssues, "GET " + repo + "/issues", (*githubCall).listIssues},
		{OpCreateIssue, "POST " + repo + "/issues", (*githubCall).createIssue},
		{OpUpdateIssue, "PATCH " + repo + "/issues/{issue}", (*githubCall).updateIssue},
	}...)
}

type githubEndpoint struct {
	op      Op
	pattern string
	// answer runs under the forge's lock or, if the operation acts, under the repository's.
	answer func(*githubCall) reply
}

// githubCall is an authenticated request, with the things that its path names.
type githubCall struct {
	apiCall
	who    identity
	commit *commitState
}

func (f *Forge) serveGitHub(w http.ResponseWriter, r *http.Request, e githubEndpoint) {
	identify := f.identify
	if e.op == OpFindInstallation || e.op == OpMintToken || e.op == OpInspectApp {
		identify = f.identifyApp
	}
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	who, known := identify(token)
	known = known || e.op == OpConvertManifest && r.Header["Authorization"] == nil

	f.intercept(w, r, Call{Op: e.op, User: who.user}, githubFault, func(w http.ResponseWriter) {
		c := &githubCall{apiCall: f.newCall(w, r), who: who}
		switch version := r.Header.Get("X-GitHub-Api-Version"); {
		case !known:
			failure(http.StatusUnauthorized, "Bad credentials").write(w)
		case version != "" && version != "2022-11-28":
			failure(http.StatusBadRequest, "The sandbox speaks only version 2022-11-28 of the API.").write(w)
		case who.readOnly && r.Method != http.MethodGet:
			failure(http.StatusForbidden, "Resource not accessible by integration").write(w)
		default:
			c.run(e).write(w)
			if len(c.due) > 0 {
				f.work.Go(c.send)
			}
		}
	})
}

func (c *githubCall) run(e githubEndpoint) (r reply) {
	if !read(c.forge, c.lookUp) {
		return notFound()
	}
	if e.op.acts() {
		c.repo.acting.Lock()
		defer c.repo.acting.Unlock()
		return e.answer(c)
	}
	// Reading a pull request is what makes GitHub work out whether it can be merged.
	if e.op == OpGetPull {
		if err := c.pull.tryMerge(); err != nil {
			return failure(http.StatusInternalServerError, err.Error())
		}
	}
	c.forge.update(func() { r = e.answer(c) })
	return r
}

// lookUp reports whether the caller can see everything that the path names, but for a commit. It needs the lock.
func (c *githubCall) lookUp() bool {
	path := c.req.PathValue
	if path("repo") == "" {
		return true
	}
	if c.repo = c.forge.repos[fold(path("owner")+"/"+path("repo"))]; !c.who.sees(c.repo) {
		return false
	}
	c.pull, c.comment = c.repo.pull(int(c.number("pull"))), c.forge.comments[c.number("comment")]
	c.commit = c.repo.commits[path("commit")]
	return (path("pull") == "" || c.pull != nil) &&
		(path("comment") == "" || c.comment != nil && c.comment.pull.repo == c.repo)
}

// page renders the page of items that the call asks for, and sets the Link header.
func page[T any](c *githubCall, items []T, render func(T) object) []object {
	query := c.req.URL.Query()
	shown, size, number := pageOf(query, 30, items, render)

	var links []string
	link := func(rel string, n int) {
		query.Set("page", strconv.Itoa(n))
		links = append(links, fmt.Sprintf(`<%s%s?%s>; rel=%q`, c.forge.url, c.req.URL.EscapedPath(), query.Encode(), rel))
	}
	if last := (len(items) + size - 1) / size; number < last {
		link("next", number+1)
		link("last", last)
	}
	if number > 1 {
		link("prev", number-1)
		link("first", 1)
	}
	if links != nil {
		c.header.Set("Link", strings.Join(links, ", "))
	}
	return shown
}

func failure(status int, message string) reply {
	return reply{status, object{"message": message, "status": strconv.Itoa(status), "documentation_url": githubDocs}}
}

func notFound() reply { return failure(http.StatusNotFound, "Not Found") }

func badJSON() reply { return failure(http.StatusBadRequest, "Problems parsing JSON") }

func invalid(resource, field, message string) reply {
	return reply{http.StatusUnprocessableEntity, object{
		"message": "Validation Failed", "status": "422", "documentation_url": githubDocs,
		"errors": []object{{"resource": resource, "field": field, "code": "custom", "message": message}},
	}}
}

func githubFault(w http.ResponseWriter, fault Fault) {
	message := http.StatusText(fault.status)
	if fault.kind == rateLimitFault {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(fault.retryAfter.Seconds()))))
		message = "You have exceeded a secondary rate limit."
	}
	failure(fault.status, message).write(w)
}
