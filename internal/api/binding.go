package api

import (
	"context"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
	"stategraph/internal/throttle"
)

// BindRequest asks that a state be that of a dirspace: its own workspace, in a repository's directory.
type BindRequest struct {
	Repository string `json:"repository" jsonschema_description:"OWNER/NAME, INSTALLATION:OWNER/NAME, or a git remote's HOST/OWNER/NAME."`
	Dir        string `json:"dir" jsonschema_description:"From the repository's root, which is a dot."`
}

func (a *api) bindingRoutes() []route {
	const path = "/states/{state}/binding"
	return []route{{
		method: http.MethodPost, path: path, id: "bindState", needs: auth.Admin, params: []param{stateParam}, lane: throttle.Files,
		summary: "Bind a state to a dirspace, whose pull requests can then read and change it",
		handler: taking(http.StatusOK, func(ctx context.Context, c *call, r BindRequest) (graph.State, error) {
			st, err := a.state(ctx, c, auth.Admin)
			if err != nil {
				return st, err
			}
			in, err := repo.Named(ctx, a.Pool, c.tenant(), r.Repository)
			if refusal.KindOf(err) == refusal.NotFound && a.Discover != nil {
				a.Discover(ctx, c.tenant(), r.Repository)
				in, err = repo.Named(ctx, a.Pool, c.tenant(), r.Repository)
			}
			if err != nil {
				return st, err
			}
			return a.Graph.Bind(ctx, st, in, r.Dir, c.author())
		}),
	}, {
		method: http.MethodDelete, path: path, id: "unbindState", summary: "Take a state from its dirspace", needs: auth.Admin, params: []param{stateParam},
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (graph.State, error) {
			st, err := a.state(ctx, c, auth.Admin)
			if err != nil {
				return st, err
			}
			return a.Graph.Unbind(ctx, st)
		}),
	}}
}
