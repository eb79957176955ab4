package gitlab

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	gl "gitlab.com/gitlab-org/api/client-go"
	"golang.org/x/sync/errgroup"

	"stategraph/internal/vcs"
)

const (
	// MaxHooked is how many projects get a webhook of their own, which takes two calls for each.
	MaxHooked = pageSize
	// hookCalls is how many of those are made at once.
	hookCalls = 4
)

// OwnRole returns the token's role in a group, direct or inherited. Any token can read a public group.
func (c *Client) OwnRole(ctx context.Context, group vcs.Owner) (vcs.Role, error) {
	user, err := one(c.api.Users.CurrentUser(gl.WithContext(ctx)))
	if err != nil {
		return vcs.RoleNone, err
	}
	return c.roleIn(ctx, "groups/"+gl.PathEscape(group.ID)+"/members/all", user.Username)
}

// Hooked says where a webhook was registered.
type Hooked struct {
	// Group is true if the group's own webhook serves all of its projects, present and future.
	Group    bool
	Projects []HookedProject
	// More is true if the group has projects beyond the [MaxHooked] that were last active.
	More bool
}

// HookedProject is a project that has the webhook, unless Err says why not.
type HookedProject struct {
	Path string
	Err  error
}

// RegisterWebhook has GitLab send a group's events to a URL: by the group's own webhook if its tier and the token's
// role allow, and otherwise by one on each project. One that has the URL already is set anew.
func (c *Client) RegisterWebhook(ctx context.Context, group vcs.Owner, url, secret string) (Hooked, error) {
	settings := hookSettings{URL: url, Token: secret, MergeRequests: true, Notes: true, Pushes: true, VerifyTLS: true}
	route := "groups/" + gl.PathEscape(group.ID)
	if c.isPaid(ctx, route) && c.putHook(ctx, route, settings) == nil {
		return Hooked{Group: true}, nil
	}
	projects, resp, err := c.api.Groups.ListGroupProjects(group.ID, &gl.ListGroupProjectsOptions{
		ListOptions: gl.ListOptions{PerPage: MaxHooked}, OrderBy: new("last_activity_at"),
		IncludeSubGroups: new(true), WithShared: new(false), Archived: new(false), Simple: new(true),
	}, gl.WithContext(ctx))
	if err != nil {
		return Hooked{}, fmt.Errorf("list the projects of %s: %w", group.Path, explain(err))
	}
	projects = slices.DeleteFunc(projects, func(p *gl.Project) bool { return p == nil || !group.Holds(p.PathWithNamespace) })
	hooked := Hooked{Projects: make([]HookedProject, len(projects)), More: resp.NextPage != 0}
	var calls errgroup.Group
	calls.SetLimit(hookCalls)
	for i, p := range projects {
		calls.Go(func() error {
			hooked.Projects[i] = HookedProject{p.PathWithNamespace, c.putHook(ctx, fmt.Sprint("projects/", p.ID), settings)}
			return nil
		})
	}
	return hooked, calls.Wait()
}

// isPaid is asked first because the Free tier stores a group's webhook, and then never sends it. Only an owner of the
// top-level group may read the tier, so this goes by a field that comes with the same one.
func (c *Client) isPaid(ctx context.Context, group string) bool {
	var reply struct {
		Ranges json.RawMessage `json:"ip_restriction_ranges"`
	}
	return c.send(ctx, http.MethodGet, group, &gl.GetGroupOptions{WithProjects: new(false)}, &reply) == nil && reply.Ranges != nil
}

type hookSettings struct {
	URL           string `json:"url"`
	Token         string `json:"token"`
	MergeRequests bool   `json:"merge_requests_events"`
	Notes         bool   `json:"note_events"`
	Pushes        bool   `json:"push_events"`
	VerifyTLS     bool   `json:"enable_ssl_verification"`
}

func (c *Client) putHook(ctx context.Context, owner string, settings hookSettings) error {
	var hooks []hook
	if err := c.read(ctx, owner+"/hooks", &gl.ListOptions{PerPage: pageSize}, &hooks); err != nil {
		return err
	}
	if i := slices.IndexFunc(hooks, func(h hook) bool { return h.URL == settings.URL }); i >= 0 {
		return c.send(ctx, http.MethodPut, fmt.Sprintf("%s/hooks/%d", owner, hooks[i].ID), settings, nil)
	}
	return c.send(ctx, http.MethodPost, owner+"/hooks", settings, nil)
}
