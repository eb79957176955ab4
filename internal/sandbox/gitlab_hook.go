package sandbox

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/vcs"
)

// gitlabHookFailures is how many failures in a row disable a hook, at first for a minute.
const gitlabHookFailures = 4

// HookDisabled reports whether GitLab has stopped sending webhooks, since too many in a row have failed.
// The events of that time are lost.
func (f *Forge) HookDisabled() bool {
	return f.kind == GitLab && read(f, f.gitlab.disabled)
}

// disabled needs the forge's lock.
func (g *gitlabSite) disabled() bool {
	beyond := g.hookFailures - gitlabHookFailures
	return beyond >= 0 && time.Since(g.lastFailure) < time.Minute<<min(beyond, 10)
}

// count needs the forge's lock.
func (g *gitlabSite) count(a Attempt) {
	if a.Status == 0 || a.Status >= http.StatusBadRequest {
		g.hookFailures, g.lastFailure = g.hookFailures+1, time.Now()
	} else {
		g.hookFailures = 0
	}
}

func gitlabHookHeader(h *Hook, secret string) http.Header {
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "GitLab/sandbox")
	header.Set("X-Gitlab-Event", h.Event)
	header.Set("X-Gitlab-Token", secret)
	header.Set("X-Gitlab-Webhook-UUID", uuid.NewString())
	header.Set("Idempotency-Key", h.ID)
	return header
}

// gitlabHook is nil for an event that GitLab does not announce. It needs the forge's lock.
func (f *Forge) gitlabHook(e event) *Hook {
	var (
		h Hook
		o object
	)
	switch {
	case e.kind == commentDeleted, e.review != nil && e.review.verdict == CommentOnly:
		return nil
	case e.comment != nil:
		h.Event = "Note Hook"
		h.Action, o = gitlabNoteEvent(e)
	case e.pull != nil:
		h.Event = "Merge Request Hook"
		h.Action, o = gitlabPullEvent(e)
	default:
		none := strings.Repeat("0", 40)
		h.Event, o = "Push Hook", object{
			"object_kind": "push", "ref": branchRef(e.branch), "before": cmp.Or(e.before, none), "after": cmp.Or(e.after, none),
			"user_id": f.userID(e.actor), "user_username": e.actor,
		}
	}
	if e.pull != nil {
		o["user"] = object{"id": f.userID(e.actor), "username": e.actor, "name": e.actor}
	}
	r := e.repo
	o["project"] = object{
		"id": r.id, "name": r.name(), "path_with_namespace": r.path, "default_branch": DefaultBranch,
		"git_http_url": r.Address().CloneURL, "web_url": f.url + "/" + r.path,
	}
	h.Body = encode(o)
	return &h
}

func gitlabHookTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

// gitlabInHook is a merge request as webhooks show it: with the author's id, but not their name.
func (p *Pull) gitlabInHook() object {
	return object{
		"id": p.id, "iid": p.number, "title": p.title, "state": gitlabPullStates[p.state], "url": p.gitlabURL(),
		"author_id": p.repo.forge.userID(p.author), "work_in_progress": p.draft, "last_commit": object{"id": p.head},
		"source_branch": p.source, "target_branch": p.dest, "source_project_id": p.gitlabSourceProject(), "target_project_id": p.repo.id,
		"created_at": gitlabHookTime(p.createdAt), "updated_at": gitlabHookTime(p.updatedAt),
	}
}

func gitlabNoteEvent(e event) (action string, o object) {
	if action = "create"; e.kind == commentEdited {
		action = "update"
	}
	n := e.comment
	return action, object{
		"object_kind": "note", "merge_request": e.pull.gitlabInHook(),
		"object_attributes": object{
			"id": n.ID, "action": action, "note": cmp.Or(n.folded, n.Body), "noteable_type": "MergeRequest", "system": false,
			"created_at": gitlabHookTime(n.createdAt), "updated_at": gitlabHookTime(n.updatedAt),
		},
	}
}

func gitlabPullEvent(e event) (action string, o object) {
	p, changes := e.pull, object{}
	attributes := p.gitlabInHook()
	switch action = "update"; {
	case e.kind == pullOpened:
		action = "open"
	case e.kind == pullReopened:
		action = "reopen"
	case e.kind == pullClosed && p.state == vcs.Merged:
		action = "merge"
	case e.kind == pullClosed:
		action = "close"
	case e.kind == reviewSubmitted && e.review.verdict == Approve:
		action = "approved"
	case e.review != nil:
		action = "unapproved"
	case e.kind == pullPushed:
		attributes["oldrev"] = e.before
	case e.kind == pullRetargeted:
		changes["target_branch"] = object{"previous": e.branch, "current": p.dest}
	default:
		changes["draft"] = object{"previous": !p.draft, "current": p.draft}
	}
	attributes["action"] = action
	return action, object{"object_kind": "merge_request", "object_attributes": attributes, "changes": changes}
}
