package webhook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// gitLabEvent is the little that we read of GitLab's payloads.
type gitLabEvent struct {
	User struct {
		Username string `json:"username"`
	} `json:"user"`
	Project struct {
		ID            int64  `json:"id"`
		Path          string `json:"path_with_namespace"`
		CloneURL      string `json:"git_http_url"`
		DefaultBranch string `json:"default_branch"`
	} `json:"project"`
	Object struct {
		Action string `json:"action"`

		// merge_request
		IID          int    `json:"iid"`
		TargetBranch string `json:"target_branch"`
		OldRev       string `json:"oldrev"`
		LastCommit   struct {
			ID string `json:"id"`
		} `json:"last_commit"`

		// note
		ID           int64  `json:"id"`
		Note         string `json:"note"`
		NoteableType string `json:"noteable_type"`
		Type         string `json:"type"`
		System       bool   `json:"system"`
		CreatedAt    string `json:"created_at"`
	} `json:"object_attributes"`
	Changes struct {
		TargetBranch *struct{} `json:"target_branch"`
		Draft        *struct {
			Current bool `json:"current"`
		} `json:"draft"`
	} `json:"changes"`
	MergeRequest struct {
		IID int `json:"iid"`
	} `json:"merge_request"`

	// push
	Pusher string `json:"user_username"`
	Ref    string `json:"ref"`
	After  string `json:"after"`
}

var gitLabTranslators = map[string]func(gitLabEvent) (Delivery, error){
	"merge_request": gitLabEvent.mergeRequest,
	"note":          gitLabEvent.note,
	"push":          gitLabEvent.push,
}

// translateGitLab goes by the payload's own word for its kind, which is the same in project, group and system hooks.
func translateGitLab(payload []byte) (Delivery, error) {
	var head struct {
		Kind string `json:"object_kind"`
	}
	if err := decode(payload, &head); err != nil {
		return Delivery{}, err
	}
	translate, ok := gitLabTranslators[head.Kind]
	if !ok {
		return Delivery{}, fmt.Errorf("%w: the event %.64q needs no action", ErrIgnored, head.Kind)
	}
	var e gitLabEvent
	if err := decode(payload, &e); err != nil {
		return Delivery{}, err
	}
	d, err := translate(e)
	if err != nil {
		return Delivery{Repo: Repository{Path: e.Project.Path}}, err
	}
	p := e.Project
	if parts := strings.Split(p.Path, "/"); len(parts) < 2 || slices.ContainsFunc(parts, func(s string) bool { return !isPathSegment(s) }) {
		return Delivery{}, errors.New("project.path_with_namespace is missing, or is not of the form group/name")
	}
	if p.ID < 1 {
		return Delivery{}, errors.New("project.id is missing")
	}
	d.Repo = Repository{Forge: "gitlab", ID: p.ID, Path: p.Path, CloneURL: p.CloneURL, DefaultBranch: p.DefaultBranch}
	return d, nil
}

func (e gitLabEvent) mergeRequest() (Delivery, error) {
	o := e.Object
	d := Delivery{Kind: PullChanged, Actor: e.User.Username, Pull: o.IID, Branch: o.TargetBranch}
	switch o.Action {
	case "open", "reopen":
		d.Commit = o.LastCommit.ID
	case "close", "merge":
		d.Kind = PullClosed
	case "approval", "approved", "unapproval", "unapproved":
		d.Kind, d.Branch = Reviewed, ""
	case "update":
		switch draft := e.Changes.Draft; {
		case o.OldRev != "", e.Changes.TargetBranch != nil, draft != nil && !draft.Current:
			d.Commit = o.LastCommit.ID
		case draft == nil:
			return Delivery{}, fmt.Errorf("%w: the update changed neither the code, the target branch nor the draft state", ErrIgnored)
		}
	default:
		return Delivery{}, fmt.Errorf("%w: a merge request's %.64q needs no action", ErrIgnored, o.Action)
	}
	return d, nil
}

func (e gitLabEvent) note() (Delivery, error) {
	o := e.Object
	// GitLab sent no edits before it named the action. Notes on lines of a diff are review comments.
	if o.NoteableType != "MergeRequest" || o.System || o.Type == "DiffNote" || cmp.Or(o.Action, "create") != "create" {
		return Delivery{}, fmt.Errorf("%w: only new comments on merge requests count", ErrIgnored)
	}
	return Delivery{
		Kind: Commented, Actor: e.User.Username, Pull: e.MergeRequest.IID,
		Comment: Comment{ID: o.ID, Body: storable(o.Note), WrittenAt: gitLabTime(o.CreatedAt)},
	}, nil
}

// gitLabTime reads the forms that GitLab's versions have sent. It is zero for any other.
func gitLabTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05 UTC", "2006-01-02 15:04:05 -0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

func (e gitLabEvent) push() (Delivery, error) {
	branch, ok := strings.CutPrefix(e.Ref, "refs/heads/")
	if !ok || strings.Trim(e.After, "0") == "" {
		return Delivery{}, fmt.Errorf("%w: only a branch that moved counts", ErrIgnored)
	}
	return Delivery{Kind: Pushed, Actor: e.Pusher, Branch: branch}, nil
}
