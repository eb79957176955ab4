package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
)

// HookMode is what the forge does with a new webhook.
type HookMode int

// The ways to treat a webhook.
const (
	// SendHooks sends each webhook once. One that fails is never retried.
	SendHooks HookMode = iota
	// DropHooks records webhooks without sending them, as if they were lost.
	DropHooks
	// HoldHooks keeps webhooks back for [Forge.ReleaseHooks].
	HoldHooks
)

// Hook is a webhook, whether it was sent or not. Its body describes the moment of the event.
type Hook struct {
	// ID is the delivery id.
	ID string
	// Event and Action are the forge's own words, such as "pull_request" and "opened".
	Event, Action string
	Repo          string
	// Pull is the pull request's number; zero for a push.
	Pull int
	Body []byte
	// Held is true while it waits for [Forge.ReleaseHooks].
	Held bool
	// Attempts has an entry for each time that sending it has ended. It is empty for a dropped webhook.
	Attempts []Attempt
}

// Attempt is the outcome of sending a webhook.
type Attempt struct {
	// Status is the response's HTTP status, or zero if there was none; Err then says why.
	Status   int
	Response string
	Err      error
}

// SetWebhookURL says where the webhooks of every repository go. While it is empty, they are dropped.
// It also switches on a hook that GitLab has disabled.
func (f *Forge) SetWebhookURL(url string) {
	f.update(func() { f.hookURL, f.gitlab.hookFailures = url, 0 })
}

// SetHookMode says what happens to webhooks from now on. Those that are held stay held.
func (f *Forge) SetHookMode(mode HookMode) { f.update(func() { f.hookMode = mode }) }

// Hooks lists every webhook so far, in the order of the events. A push to a pull request's branch has two:
// one for the branch, then one for the pull request.
func (f *Forge) Hooks() []Hook {
	return read(f, func() []Hook {
		list := make([]Hook, len(f.hooks))
		for i, h := range f.hooks {
			list[i] = *h
			list[i].Attempts = slices.Clone(h.Attempts)
		}
		return list
	})
}

// HeldHooks lists the ids of the webhooks that are held, oldest first.
func (f *Forge) HeldHooks() []string {
	var ids []string
	for _, h := range f.Hooks() {
		if h.Held {
			ids = append(ids, h.ID)
		}
	}
	return ids
}

// ReleaseHooks sends held webhooks one after another in the order given, or all of them, oldest first, if given none.
func (f *Forge) ReleaseHooks(ids ...string) error {
	if len(ids) == 0 {
		ids = f.HeldHooks()
	}
	for _, id := range ids {
		h, err := f.findHook(id)
		if err != nil {
			return err
		}
		var held bool
		f.update(func() { held, h.Held = h.Held, false })
		if !held {
			return fmt.Errorf("the webhook %s is not held", id)
		}
		f.deliver(h)
	}
	return nil
}

// Redeliver sends a webhook again under the same id. It sends a dropped one too.
func (f *Forge) Redeliver(id string) (Attempt, error) {
	h, err := f.findHook(id)
	if err != nil {
		return Attempt{}, err
	}
	return f.deliver(h), nil
}

// RedeliverAsNew sends a webhook's event again under a fresh id, as a second webhook on the repository would.
func (f *Forge) RedeliverAsNew(id string) (Attempt, error) {
	h, err := f.findHook(id)
	if err != nil {
		return Attempt{}, err
	}
	again := &Hook{ID: uuid.NewString(), Event: h.Event, Action: h.Action, Repo: h.Repo, Pull: h.Pull, Body: h.Body}
	f.update(func() { f.hooks = append(f.hooks, again) })
	return f.deliver(again), nil
}

func (f *Forge) findHook(id string) (*Hook, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, h := range slices.Backward(f.hooks) {
		if h.ID == id {
			return h, nil
		}
	}
	return nil, fmt.Errorf("there is no webhook %q", id)
}

// newHookClient uses no proxy and follows no redirect, so a webhook goes to the URL that was set and nowhere else.
func newHookClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (f *Forge) deliver(h *Hook) Attempt {
	attempt := f.post(h)
	f.update(func() {
		h.Attempts = append(h.Attempts, attempt)
		f.gitlab.count(attempt)
	})
	return attempt
}

func (f *Forge) post(h *Hook) Attempt {
	f.mu.Lock()
	url, secret := f.hookTarget(h)
	f.mu.Unlock()
	if url == "" {
		return Attempt{Err: errors.New("no webhook URL is set")}
	}
	req, err := http.NewRequestWithContext(f.ctx, http.MethodPost, url, bytes.NewReader(h.Body))
	if err != nil {
		return Attempt{Err: err}
	}
	if f.kind == GitLab {
		req.Header = gitlabHookHeader(h, secret)
	} else {
		req.Header = f.githubHookHeader(h)
	}
	resp, err := f.hookClient.Do(req)
	if err != nil {
		return Attempt{Err: err}
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 64<<10))
	return Attempt{Status: resp.StatusCode, Response: string(body), Err: err}
}

type eventKind int

const (
	branchPushed eventKind = iota
	pullOpened
	pullPushed
	pullRetargeted
	pullReadied
	pullDrafted
	pullClosed
	pullReopened
	pullEnqueued
	reviewSubmitted
	reviewDismissed
	commentCreated
	commentEdited
	commentDeleted
)

// event is something that happened, before a forge has put it in its own words.
type event struct {
	kind    eventKind
	actor   string
	repo    *Repo
	pull    *Pull
	comment *comment
	review  *review
	// branch is the one that was pushed or that a merge queue made, or the destination before a retarget.
	branch string
	// before and after are commits; for an edited comment, before is the old body.
	before, after string
	forced        bool
}

// action gathers the webhooks that one driver method or API call causes.
type action struct {
	forge *Forge
	due   []*Hook
}

// emit records the webhook for an event. It needs the forge's lock.
func (a *action) emit(e event) {
	f := a.forge
	e.actor = cmp.Or(e.actor, Developer)
	word := f.githubHook
	if f.kind == GitLab {
		word = f.gitlabHook
		e.pull.track(e)
	}
	h := word(e)
	if h == nil {
		return
	}
	h.ID, h.Repo, h.Held = uuid.NewString(), e.repo.path, f.hookMode == HoldHooks
	if e.pull != nil {
		h.Pull = e.pull.number
	}
	f.hooks = append(f.hooks, h)
	if url, _ := f.hookTarget(h); f.hookMode == SendHooks && url != "" {
		a.due = append(a.due, h)
	}
}

func (a *action) send() {
	for _, h := range a.due {
		if !a.forge.HookDisabled() {
			a.forge.deliver(h)
		}
	}
}
