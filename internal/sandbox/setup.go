package sandbox

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"time"

	"stategraph/internal/vcs"
)

// OpInspect is any call that asks how the credentials or the webhook are set up. OpInspectApp is one made as the App.
const (
	OpInspect    Op = "inspect"
	OpInspectApp Op = "inspect-app"
)

// Setup is what the forge says of its credentials and its webhook. The zero value is a sound set-up. Apart from
// [RegisteredHook]s, it changes only the answers, not what the credentials can do or which webhooks are sent.
type Setup struct {
	// Withheld lists scopes, App permissions and events that are left out, in the API's words.
	Withheld []string
	// HookOff unticks Active on GitHub.
	HookOff bool
	// HooksHidden refuses to list webhooks.
	HooksHidden bool
	// TokenExpires is zero for never.
	TokenExpires time.Time
	// GroupRole is the token's role in every GitLab group; Owner by default. An Outsider has none, and can still read them.
	GroupRole vcs.Role
	Outsider  bool
	// Premium is the tier in which GitLab sends a group's webhooks.
	Premium bool
}

// SetSetup replaces the set-up.
func (f *Forge) SetSetup(s Setup) { f.update(func() { f.setup = s }) }

// ReplaceToken revokes the plain token. [Forge.Token] gives its successor.
func (f *Forge) ReplaceToken() { f.update(func() { f.token = "sandbox-token-" + rand.Text() }) }

// The functions below need the forge's lock.

func (f *Forge) granted(all ...string) []string {
	return slices.DeleteFunc(all, func(name string) bool { return slices.Contains(f.setup.Withheld, name) })
}

// lastAttempts holds the newest webhook's last attempt, if any was sent.
func (f *Forge) lastAttempts() []Attempt {
	for _, h := range slices.Backward(f.hooks) {
		if n := len(h.Attempts); n > 0 {
			return h.Attempts[n-1:]
		}
	}
	return nil
}

func gitlabSetupEndpoints() []gitlabEndpoint {
	const get = "GET " + gitlabAPIPath
	return []gitlabEndpoint{
		{OpInspect, get + "/user", func(c *gitlabCall) reply { return reply{http.StatusOK, c.forge.gitlabUser(c.user)} }},
		{OpInspect, get + "/personal_access_tokens/self", (*gitlabCall).describeToken},
		{OpInspect, get + "/projects/{project}/hooks", (*gitlabCall).listHooks},
		{OpInspect, get + "/projects/{project}/hooks/1/events", func(c *gitlabCall) reply {
			return gitlabPage(c, c.forge.lastAttempts(), func(a Attempt) object {
				if a.Status == 0 {
					return object{"response_status": "internal error"}
				}
				return object{"response_status": strconv.Itoa(a.Status)}
			})
		}},
	}
}

func (c *gitlabCall) describeToken() reply {
	o := object{"id": 1, "name": "stategraph", "active": true, "scopes": c.forge.granted("api", "read_repository"), "expires_at": nil}
	if at := c.forge.setup.TokenExpires; !at.IsZero() {
		o["expires_at"] = at.UTC().Format(time.DateOnly)
	}
	return reply{http.StatusOK, o}
}

func (c *gitlabCall) listHooks() reply {
	f := c.forge
	if f.setup.HooksHidden {
		return gitlabRefusal(http.StatusForbidden)
	} else if f.hookURL == "" {
		return c.listRegistered()
	}
	hook := object{"id": 1, "url": f.hookURL, "alert_status": "executable"}
	if f.gitlab.disabled() {
		hook["alert_status"] = "temporarily_disabled"
	}
	for _, event := range []string{"merge_requests_events", "note_events", "push_events"} {
		hook[event] = !slices.Contains(f.setup.Withheld, event)
	}
	return reply{http.StatusOK, []object{hook}}
}
