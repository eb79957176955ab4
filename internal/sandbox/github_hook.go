package sandbox

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

var githubEvents = map[eventKind]struct{ event, action string }{
	branchPushed:    {"push", ""},
	pullOpened:      {"pull_request", "opened"},
	pullPushed:      {"pull_request", "synchronize"},
	pullRetargeted:  {"pull_request", "edited"},
	pullReadied:     {"pull_request", "ready_for_review"},
	pullDrafted:     {"pull_request", "converted_to_draft"},
	pullClosed:      {"pull_request", "closed"},
	pullReopened:    {"pull_request", "reopened"},
	pullEnqueued:    {"merge_group", "checks_requested"},
	reviewSubmitted: {"pull_request_review", "submitted"},
	reviewDismissed: {"pull_request_review", "dismissed"},
	commentCreated:  {"issue_comment", "created"},
	commentEdited:   {"issue_comment", "edited"},
	commentDeleted:  {"issue_comment", "deleted"},
}

// GitHubHookKinds lists, in no order, the webhooks that the sandbox can send, as "push" or "pull_request.opened".
func GitHubHookKinds() (kinds []string) {
	for _, e := range githubEvents {
		kinds = append(kinds, strings.TrimSuffix(e.event+"."+e.action, "."))
	}
	return kinds
}

func (f *Forge) githubHook(e event) *Hook {
	var o object
	switch {
	case e.comment != nil:
		o = githubCommentEvent(e)
	case e.review != nil:
		o = githubReviewEvent(e)
	case e.kind == pullEnqueued:
		o = githubQueueEvent(e)
	case e.pull != nil:
		o = githubPullEvent(e)
	default:
		o = githubPushEvent(e)
	}
	names := githubEvents[e.kind]
	if names.action != "" {
		o["action"] = names.action
	}
	repo := githubRepo(e.repo)
	if e.kind == branchPushed {
		repo.set(githubEpoch.Unix(), "created_at", "pushed_at") // Only a push has these as numbers.
	}
	o["repository"], o["sender"] = repo, f.githubUser(e.actor)
	if e.repo.installation != 0 {
		o["installation"] = object{"id": e.repo.installation, "node_id": githubNode("I", e.repo.installation)}
	}
	return &Hook{Event: names.event, Action: names.action, Body: encode(o)}
}

func githubCommentEvent(e event) object {
	o := object{"comment": githubComment(e.comment), "issue": githubPullAsIssue(e.pull)}
	if e.kind == commentEdited {
		o["changes"] = object{"body": object{"from": e.before}}
	}
	return o
}

func githubPullEvent(e event) object {
	o := object{"number": e.pull.number, "pull_request": githubPullInFull(e.pull)}
	if e.kind == pullPushed {
		o["before"], o["after"] = e.before, e.after
	}
	if e.kind == pullRetargeted {
		o["changes"] = object{"base": object{"ref": object{"from": e.branch}, "sha": object{"from": e.before}}}
	}
	return o
}

func githubPushEvent(e event) object {
	none := strings.Repeat("0", 40)
	before, after := cmp.Or(e.before, none), cmp.Or(e.after, none)
	return object{
		"ref": branchRef(e.branch), "before": before, "after": after,
		"created": e.before == "", "deleted": e.after == "", "forced": e.forced, "pusher": object{"name": e.actor},
		"compare": fmt.Sprintf("%s/compare/%.12s...%.12s", githubRepoURL(e.repo), before, after),
		// Listing the commits would mean running git under the lock.
		"base_ref": nil, "commits": []object{}, "head_commit": nil,
	}
}

func (f *Forge) githubHookHeader(h *Hook) http.Header {
	mac := hmac.New(sha256.New, []byte(f.secret))
	mac.Write(h.Body)
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "GitHub-Hookshot/sandbox")
	header.Set("X-GitHub-Event", h.Event)
	header.Set("X-GitHub-Delivery", h.ID)
	target, id := "integration", f.AppID()
	if !f.app.enabled.Load() {
		target, id = "repository", f.Repo(h.Repo).id
	}
	header.Set("X-GitHub-Hook-ID", strconv.Itoa(githubHookID))
	header.Set("X-GitHub-Hook-Installation-Target-Type", target)
	header.Set("X-GitHub-Hook-Installation-Target-ID", strconv.FormatInt(id, 10))
	header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	return header
}
