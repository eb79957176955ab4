package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

const (
	githubAppSlug = "stategraph"
	githubHookID  = 1
)

// The functions in this file need the forge's lock.

func (f *Forge) githubEvents() []string {
	return f.granted("issue_comment", "pull_request", "pull_request_review", "push")
}

// githubGrant adds what an App and its installations have in common.
func (f *Forge) githubGrant(o object) object {
	permissions := object{"checks": "read", "contents": "write", "issues": "write", "members": "read", "metadata": "read", "pull_requests": "write", "statuses": "write"}
	for _, name := range f.setup.Withheld {
		delete(permissions, name)
	}
	o["permissions"], o["events"] = permissions, f.githubEvents()
	if m := f.app.made; m.valid() {
		o["permissions"], o["events"] = m.Permissions, m.Events
	}
	return o
}

func (f *Forge) githubHookConfig() object {
	o := object{"content_type": "json", "insecure_ssl": "0", "secret": "********"}
	if f.hookURL != "" {
		o["url"] = f.hookURL
	}
	return o
}

func githubSetupEndpoints() []githubEndpoint {
	const get = "GET " + githubAPIPath
	ok := func(body any) reply { return reply{http.StatusOK, body} }
	return []githubEndpoint{
		{OpInspect, get + "/user", (*githubCall).tokenOwner},
		{OpInspect, get + "/repos/{owner}/{repo}/hooks", (*githubCall).listHooks},
		{OpInspect, get + "/orgs/{org}/hooks", func(*githubCall) reply { return ok([]object{}) }},
		{OpInspectApp, get + "/app", func(c *githubCall) reply { return ok(c.forge.githubAppInFull()) }},
		{OpInspectApp, get + "/app/hook/config", func(c *githubCall) reply { return ok(c.forge.githubHookConfig()) }},
		{OpInspectApp, get + "/app/hook/deliveries", (*githubCall).listDeliveries},
		{OpInspectApp, get + "/orgs/{account}/installation", (*githubCall).accountInstallation},
		{OpInspectApp, get + "/users/{account}/installation", (*githubCall).accountInstallation},
	}
}

func (f *Forge) githubAppInFull() object {
	return f.githubGrant(object{
		"id": githubAppID, "node_id": githubNode("A", githubAppID), "slug": githubAppSlug, "name": "Stategraph", "description": nil,
		"owner": f.githubUser(cmp.Or(f.app.made.owner, TokenOwner)), "external_url": f.url, "html_url": f.url + githubAppPage,
	}).undated()
}

func (f *Forge) githubInstallation(id int64, owner string) object {
	return f.githubGrant(object{
		"id": id, "app_id": githubAppID, "app_slug": githubAppSlug, "repository_selection": "all",
		"account": f.githubUser(owner), "target_id": f.userID(owner), "target_type": "User",
		"access_tokens_url": fmt.Sprintf("%s/app/installations/%d/access_tokens", f.APIURL(), id),
		"repositories_url":  f.APIURL() + "/installation/repositories",
		"html_url":          fmt.Sprintf("%s/settings/installations/%d", f.url, id),
	}).undated().set(nil, "single_file_name", "suspended_at", "suspended_by")
}

func (c *githubCall) accountInstallation() reply {
	account := c.req.PathValue("account")
	if id := c.forge.app.installations[fold(account)]; id != 0 {
		return reply{http.StatusOK, c.forge.githubInstallation(id, account)}
	}
	return notFound()
}

// listDeliveries gives the last attempt of each webhook that was sent, newest first.
func (c *githubCall) listDeliveries() reply {
	sent := slices.DeleteFunc(slices.Clone(c.forge.hooks), func(h *Hook) bool { return len(h.Attempts) == 0 })
	slices.Reverse(sent)
	return reply{http.StatusOK, page(c, sent, func(h *Hook) object {
		last, repo := h.Attempts[len(h.Attempts)-1], c.forge.repos[fold(h.Repo)]
		return object{
			"id": githubID(h.ID), "guid": h.ID, "event": h.Event, "action": orNull(h.Action), "redelivery": len(h.Attempts) > 1,
			"status_code": last.Status, "status": githubOutcome(last), "delivered_at": githubTime(githubEpoch), "duration": 0,
			"installation_id": repo.installation, "repository_id": repo.id,
		}
	})}
}

func githubOutcome(a Attempt) string {
	if a.Status == 0 {
		return "failed to connect to host"
	}
	return http.StatusText(a.Status)
}

func (c *githubCall) tokenOwner() reply {
	c.header["X-Oauth-Scopes"] = append(c.forge.granted("read:org", "repo"), "gist")
	if at := c.forge.setup.TokenExpires; !at.IsZero() {
		c.header.Set("GitHub-Authentication-Token-Expiration", at.UTC().Format("2006-01-02 15:04:05 MST"))
	}
	return reply{http.StatusOK, c.forge.githubProfile(c.who.user)}
}

func (c *githubCall) listHooks() reply {
	f := c.forge
	if f.setup.HooksHidden {
		return notFound()
	} else if f.hookURL == "" {
		return reply{http.StatusOK, []object{}}
	}
	last := object{"code": nil, "status": "unused", "message": nil}
	for _, a := range f.lastAttempts() {
		last = object{"code": orNull(a.Status), "status": "active", "message": githubOutcome(a)}
	}
	hook := object{
		"id": githubHookID, "url": fmt.Sprintf("%s/hooks/%d", githubRepoAPI(c.repo), githubHookID), "type": "Repository", "name": "web",
		"active": !f.setup.HookOff, "events": f.githubEvents(), "config": f.githubHookConfig(), "last_response": last,
	}
	return reply{http.StatusOK, []object{hook.undated().links("ping=pings", "test")}}
}
