package webhook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// gitHubEvent is the little that we read of GitHub's payloads. Whatever else they hold, or come to hold,
// cannot break decoding.
type gitHubEvent struct {
	Action     string     `json:"action"`
	Sender     gitHubUser `json:"sender"`
	Repository struct {
		ID            int64      `json:"id"`
		Name          string     `json:"name"`
		FullName      string     `json:"full_name"`
		Owner         gitHubUser `json:"owner"`
		CloneURL      string     `json:"clone_url"`
		DefaultBranch string     `json:"default_branch"`
	} `json:"repository"`
	Installation struct {
		ID int64 `json:"id"`
	} `json:"installation"`

	// pull_request and pull_request_review
	Number      int `json:"number"`
	PullRequest struct {
		Number int `json:"number"`
		Head   struct {
			SHA string `json:"sha"`
		} `json:"head"`
		Base struct {
			Ref string `json:"ref"`
		} `json:"base"`
	} `json:"pull_request"`
	Changes struct {
		Base *struct{} `json:"base"`
	} `json:"changes"`

	// issue_comment
	Issue struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	Comment struct {
		ID        int64      `json:"id"`
		Body      string     `json:"body"`
		User      gitHubUser `json:"user"`
		CreatedAt string     `json:"created_at"`
	} `json:"comment"`

	// merge_group
	MergeGroup struct {
		HeadSHA string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`

	// push
	Ref     string `json:"ref"`
	After   string `json:"after"`
	Deleted bool   `json:"deleted"`
}

type gitHubUser struct {
	Login string `json:"login"`
}

var gitHubTranslators = map[string]func(gitHubEvent) (Delivery, error){
	"pull_request":        gitHubEvent.pull,
	"issue_comment":       gitHubEvent.comment,
	"pull_request_review": gitHubEvent.review,
	"merge_group":         gitHubEvent.mergeGroup,
	"push":                gitHubEvent.push,
}

func translateGitHub(event string, payload []byte) (Delivery, error) {
	translate, ok := gitHubTranslators[event]
	if !ok {
		if err := decode(payload, &struct{}{}); err != nil {
			return Delivery{}, err
		}
		return Delivery{}, fmt.Errorf("%w: the event %.64q needs no action", ErrIgnored, event)
	}
	var e gitHubEvent
	if err := decode(payload, &e); err != nil {
		return Delivery{}, err
	}
	d, err := translate(e)
	if err != nil {
		return Delivery{Repo: Repository{Path: e.Repository.FullName}}, err
	}
	repo := e.Repository
	d.Repo = Repository{
		Forge: "github", ID: repo.ID, Path: cmp.Or(repo.FullName, repo.Owner.Login+"/"+repo.Name),
		CloneURL: repo.CloneURL, DefaultBranch: repo.DefaultBranch, Installation: e.Installation.ID,
	}
	if owner, name, _ := strings.Cut(d.Repo.Path, "/"); !isPathSegment(owner) || !isPathSegment(name) {
		return Delivery{}, errors.New("repository.full_name is missing, or is not of the form owner/name")
	}
	return d, nil
}

func decode(payload []byte, into any) error {
	err := json.Unmarshal(payload, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %.32s", cmp.Or(mismatch.Field, "the payload"), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("the payload is not JSON: %w", err)
	}
	return nil
}

func (e gitHubEvent) pull() (Delivery, error) {
	d := Delivery{Kind: PullChanged, Actor: e.Sender.Login, Pull: cmp.Or(e.PullRequest.Number, e.Number), Branch: e.PullRequest.Base.Ref}
	switch e.Action {
	case "opened", "reopened", "synchronize", "ready_for_review":
		d.Commit = e.PullRequest.Head.SHA
	case "converted_to_draft":
	case "closed":
		d.Kind = PullClosed
	case "edited":
		if e.Changes.Base == nil {
			return Delivery{}, fmt.Errorf("%w: the edit did not change the destination branch", ErrIgnored)
		}
		d.Commit = e.PullRequest.Head.SHA
	default:
		return Delivery{}, fmt.Errorf("%w: a pull request being %.64q needs no action", ErrIgnored, e.Action)
	}
	return d, nil
}

func (e gitHubEvent) comment() (Delivery, error) {
	if e.Action != "created" || e.Issue.PullRequest == nil {
		return Delivery{}, fmt.Errorf("%w: only new comments on pull requests count", ErrIgnored)
	}
	writtenAt, _ := time.Parse(time.RFC3339, e.Comment.CreatedAt) // zero if missing
	return Delivery{
		Kind: Commented, Actor: cmp.Or(e.Comment.User.Login, e.Sender.Login), Pull: e.Issue.Number,
		Comment: Comment{ID: e.Comment.ID, Body: storable(e.Comment.Body), WrittenAt: writtenAt},
	}, nil
}

func (e gitHubEvent) review() (Delivery, error) {
	if e.Action != "submitted" && e.Action != "dismissed" {
		return Delivery{}, fmt.Errorf("%w: a review being %.64q needs no action", ErrIgnored, e.Action)
	}
	return Delivery{Kind: Reviewed, Actor: e.Sender.Login, Pull: e.PullRequest.Number}, nil
}

// queueRef is the only place where a merge group names its pull request. The destination in the middle may hold
// slashes, or look like the last part.
var queueRef = regexp.MustCompile(`^(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d{1,10})-[0-9a-f]+$`)

func (e gitHubEvent) mergeGroup() (Delivery, error) {
	if e.Action != "checks_requested" {
		return Delivery{}, fmt.Errorf("%w: a merge group being %.64q needs no action", ErrIgnored, e.Action)
	}
	match := queueRef.FindStringSubmatch(e.MergeGroup.HeadRef)
	if match == nil {
		return Delivery{}, errors.New("merge_group.head_ref is not of the form gh-readonly-queue/BRANCH/pr-NUMBER-COMMIT")
	}
	number, err := strconv.Atoi(match[1])
	if err != nil {
		return Delivery{}, fmt.Errorf("read the number in merge_group.head_ref: %w", err)
	}
	return Delivery{Kind: Enqueued, Actor: e.Sender.Login, Pull: number, Commit: e.MergeGroup.HeadSHA}, nil
}

func (e gitHubEvent) push() (Delivery, error) {
	branch, ok := strings.CutPrefix(e.Ref, "refs/heads/")
	if !ok || e.Deleted || e.After != "" && strings.Trim(e.After, "0") == "" {
		return Delivery{}, fmt.Errorf("%w: only a branch that moved counts", ErrIgnored)
	}
	return Delivery{Kind: Pushed, Actor: e.Sender.Login, Branch: branch}, nil
}
