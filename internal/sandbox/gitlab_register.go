package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"stategraph/internal/vcs"
)

// OpRegisterHook adds or edits a webhook on GitLab.
const OpRegisterHook Op = "register-hook"

// RegisteredHook is a webhook that was added through GitLab's API. It takes the place of [Forge.SetWebhookURL]'s.
type RegisteredHook struct {
	// On is the path of its group or project.
	On            string `json:"-"`
	URL           string `json:"url"`
	Token         string `json:"token"`
	MergeRequests bool   `json:"merge_requests_events"`
	Notes         bool   `json:"note_events"`
	Pushes        bool   `json:"push_events"`

	id int64
}

// RegisteredHooks lists them, oldest first.
func (f *Forge) RegisteredHooks() []RegisteredHook {
	return read(f, func() []RegisteredHook { return slices.Clone(f.gitlab.registered) })
}

func gitlabRegisterEndpoints() []gitlabEndpoint {
	const project, group = gitlabAPIPath + "/projects/{project}", gitlabAPIPath + "/groups/{group}"
	return []gitlabEndpoint{
		{OpInspect, "GET " + group + "/projects", (*gitlabCall).listGroupProjects},
		{OpInspect, "GET " + group + "/members/all/{user}", (*gitlabCall).inheritedGroupMember},
		{OpInspect, "GET " + group + "/hooks", (*gitlabCall).listRegistered},
		{OpRegisterHook, "POST " + group + "/hooks", (*gitlabCall).registerHook},
		{OpRegisterHook, "PUT " + group + "/hooks/{hook}", (*gitlabCall).registerHook},
		{OpRegisterHook, "POST " + project + "/hooks", (*gitlabCall).registerHook},
		{OpRegisterHook, "PUT " + project + "/hooks/{hook}", (*gitlabCall).registerHook},
	}
}

// The functions below need the forge's lock.

// hookTarget is where a webhook goes, and its secret. As on GitLab, the Free tier keeps a group's and never sends it.
func (f *Forge) hookTarget(h *Hook) (url, secret string) {
	for _, r := range f.gitlab.registered {
		wanted := map[string]bool{"Merge Request Hook": r.MergeRequests, "Note Hook": r.Notes, "Push Hook": r.Pushes}[h.Event]
		if wanted && (r.On == fold(h.Repo) || f.setup.Premium && strings.HasPrefix(fold(h.Repo), r.On+"/")) {
			return r.URL, r.Token
		}
	}
	return f.hookURL, f.secret
}

func (f *Forge) groupRole() vcs.Role {
	if f.setup.Outsider {
		return vcs.RoleNone
	}
	return cmp.Or(f.setup.GroupRole, vcs.RoleAdmin)
}

func (c *gitlabCall) inheritedGroupMember() reply {
	if c.group() == "" || c.forge.userName(c.number("user")) != TokenOwner || c.forge.groupRole() == vcs.RoleNone {
		return gitlabMissing("Member")
	}
	return reply{http.StatusOK, c.member(TokenOwner, c.forge.groupRole())}
}

func (c *gitlabCall) listGroupProjects() reply {
	deep := c.req.URL.Query().Get("include_subgroups") == "true"
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(c.forge.repos)), func(path string) bool {
		rest, inside := strings.CutPrefix(path, c.group()+"/")
		return !inside || !deep && strings.Contains(rest, "/")
	})
	return gitlabPage(c, paths, func(path string) object {
		return object{"id": c.forge.repos[path].id, "path_with_namespace": c.forge.repos[path].path}
	})
}

// hookOwner is the path of the project or group whose webhooks the call is about, if the token may manage them.
func (c *gitlabCall) hookOwner() (path string, allowed bool) {
	if c.repo != nil {
		return fold(c.repo.path), !c.forge.setup.HooksHidden
	}
	return c.group(), c.forge.groupRole() == vcs.RoleAdmin
}

func (h RegisteredHook) render() object {
	return object{
		"id": h.id, "url": h.URL, "alert_status": "executable", "merge_requests_events": h.MergeRequests, "note_events": h.Notes, "push_events": h.Pushes,
	}
}

func (c *gitlabCall) listRegistered() reply {
	on, allowed := c.hookOwner()
	if !allowed {
		return gitlabRefusal(http.StatusForbidden)
	}
	return gitlabPage(c, slices.DeleteFunc(slices.Clone(c.forge.gitlab.registered), func(h RegisteredHook) bool { return h.On != on }), RegisteredHook.render)
}

func (c *gitlabCall) registerHook() reply {
	on, allowed := c.hookOwner()
	hook, site := RegisteredHook{On: on, Pushes: true, id: c.number("hook")}, &c.forge.gitlab
	known := slices.IndexFunc(site.registered, func(h RegisteredHook) bool { return h.id == hook.id && h.On == on })
	switch {
	case !allowed:
		return gitlabRefusal(http.StatusForbidden)
	case !c.decode(&hook) || hook.URL == "":
		return gitlabInvalid("url", "is missing")
	case c.req.Method == http.MethodPost:
		hook.id = c.forge.nextID()
		site.registered = append(site.registered, hook)
		return reply{http.StatusCreated, hook.render()}
	case known < 0:
		return gitlabMissing("Hook")
	}
	site.registered[known] = hook
	return reply{http.StatusOK, hook.render()}
}
