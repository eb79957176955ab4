package sandbox

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"stategraph/internal/vcs"
)

var gitlabLevels = map[vcs.Role]int{vcs.RoleRead: 10, vcs.RoleTriage: 20, vcs.RoleWrite: 30, vcs.RoleMaintain: 40, vcs.RoleAdmin: 50}

// GroupID is the id of a GitLab group, such as "acme". A repository's owners and the teams are groups.
func (f *Forge) GroupID(path string) int64 { return read(f, func() int64 { return f.groupID(path) }) }

// The functions below need the forge's lock.

func (f *Forge) groupID(path string) int64 {
	if f.gitlab.groups == nil {
		f.gitlab.groups = map[string]int64{}
	}
	if f.gitlab.groups[fold(path)] == 0 {
		f.gitlab.groups[fold(path)] = f.nextID()
	}
	return f.gitlab.groups[fold(path)]
}

func (f *Forge) gitlabUser(name string) object {
	return object{"id": f.userID(name), "username": name, "name": name, "state": "active"}
}

// userName is in lower case, and empty if there is no such user.
func (f *Forge) userName(id int64) string {
	for name, other := range f.users {
		if other == id {
			return name
		}
	}
	return ""
}

func (c *gitlabCall) listUsers() reply {
	wanted := fold(c.req.URL.Query().Get("username"))
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(c.forge.users)), func(name string) bool { return wanted != "" && name != wanted })
	return gitlabPage(c, names, c.forge.gitlabUser)
}

func (c *gitlabCall) member(name string, role vcs.Role) object {
	o := c.forge.gitlabUser(name)
	o["access_level"] = gitlabLevels[role]
	return o
}

func (c *gitlabCall) projectMember() reply {
	name := c.forge.userName(c.number("user"))
	if role := c.repo.grants[name].role; role != vcs.RoleNone {
		return reply{http.StatusOK, c.member(name, role)}
	}
	return gitlabMissing("Member")
}

// group returns the path of the group that the call names by path or by id, or "" if there is none.
func (c *gitlabCall) group() string {
	path := fold(c.req.PathValue("group"))
	for known, id := range c.forge.gitlab.groups {
		if id == c.number("group") {
			path = known
		}
	}
	holds := func(other string) bool { return strings.HasPrefix(other, path+"/") }
	if c.forge.teams[path] != nil || slices.ContainsFunc(slices.Collect(maps.Keys(c.forge.repos)), holds) {
		return path
	}
	return ""
}

func (c *gitlabCall) getGroup() reply {
	path := c.group()
	if path == "" {
		return gitlabMissing("Group")
	}
	o := object{"id": c.forge.groupID(path), "full_path": path, "path": path[strings.LastIndex(path, "/")+1:], "parent_id": nil}
	if c.forge.setup.Premium {
		o["ip_restriction_ranges"] = nil
	}
	if i := strings.LastIndex(path, "/"); i >= 0 {
		o["parent_id"] = c.forge.groupID(path[:i])
	}
	return reply{http.StatusOK, o}
}

// groupMember does not know someone who is only invited.
func (c *gitlabCall) groupMember() reply {
	if name := c.forge.userName(c.number("user")); c.forge.teams[c.group()][name] == Member {
		return reply{http.StatusOK, c.member(name, vcs.RoleWrite)}
	}
	return gitlabMissing("Member")
}

func (c *gitlabCall) listGroupMembers() reply {
	if c.group() == "" {
		return gitlabMissing("Group")
	}
	team := c.forge.teams[c.group()]
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(team)), func(name string) bool { return team[name] != Member })
	return gitlabPage(c, names, func(name string) object { return c.member(name, vcs.RoleWrite) })
}
