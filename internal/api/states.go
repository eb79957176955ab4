package api

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"net/http"
	"reflect"
	"strconv"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
	"stategraph/internal/throttle"
)

// StateRequest asks for a new, empty state.
type StateRequest struct {
	Name      string    `json:"name"`
	Workspace string    `json:"workspace,omitempty"`
	Group     uuid.UUID `json:"group_id,omitzero" jsonschema_description:"The group for a new name, if no other name has it."`
}

var (
	stateParam = param{name: "state", doc: "A state's id, NAME or NAME:WORKSPACE.", required: true}
	// withinParam is stateParam as a filter.
	withinParam = param{name: "state", doc: "Only this state, by its id, NAME or NAME:WORKSPACE."}
	atParam     = param{name: "at", doc: "The transaction as of which to give the state, as `stategraph tx list` shows it.", isID: true}
	forceParam  = param{name: "force", doc: "With true, even a state that still manages something.", choices: []string{"true", "false"}}

	nameParam      = param{name: "name", doc: "The name of the state, which is made if it is new.", required: true}
	workspaceParam = param{name: "workspace", doc: "Its workspace; default if left out."}
	groupParam     = param{name: "group_id", doc: "The group for a new name, if no other name has it.", isID: true}
	locationParam  = param{name: "location", doc: "Where the state has lived, as the CLI spells it, for the states that read it there."}
	dirParam       = param{name: "dir", doc: "The root module's absolute path, for the relative paths of its terraform_remote_state blocks."}
)

func (a *api) stateRoutes() []route {
	importing := answering(http.StatusOK, a.importState)
	importing.body = reflect.TypeFor[stateFile]()
	return []route{{
		method: http.MethodGet, path: "/states", id: "listStates", summary: "List the states", needs: auth.Read,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[graph.State], error) {
			return a.Graph.List(ctx, c.tenant(), p)
		}),
	}, {
		method: http.MethodPost, path: "/states", id: "createState", summary: "Make an empty state", needs: auth.Apply,
		handler: taking(http.StatusCreated, a.createState),
	}, {
		method: http.MethodPost, path: "/imports", id: "importState", summary: "Make a state file the latest version of a state", needs: auth.Apply,
		params: []param{nameParam, workspaceParam, groupParam, locationParam, dirParam}, lane: throttle.Files,
		handler: importing,
	}, {
		method: http.MethodGet, path: "/states/{state}", id: "getState", summary: "Describe a state, and count what it holds", needs: auth.Read,
		params: []param{stateParam}, lane: throttle.Reads,
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (graph.Summary, error) {
			st, err := a.state(ctx, c, auth.Read)
			if err != nil {
				return graph.Summary{}, err
			}
			return a.Graph.Summarize(ctx, st)
		}),
	}, {
		method: http.MethodDelete, path: "/states/{state}", id: "deleteState", summary: "Delete a state. Its history stays", needs: auth.Admin,
		params: []param{stateParam, forceParam}, lane: throttle.Files,
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (graph.Transaction, error) {
			st, err := a.state(ctx, c, auth.Admin)
			if err != nil {
				return graph.Transaction{}, err
			}
			return a.Graph.Delete(ctx, st, c.text(forceParam) == "true", c.author())
		}),
	}, {
		method: http.MethodGet, path: "/states/{state}/export", id: "exportState", summary: "Get a state as a standard state file, secrets included", needs: auth.Plan,
		params: []param{stateParam, atParam}, lane: throttle.Files,
		handler: handler{answers: map[int]reflect.Type{http.StatusOK: reflect.TypeFor[stateFile]()}, handle: func(ctx context.Context, c *call) error {
			st, err := a.state(ctx, c, auth.Plan)
			if err != nil {
				return err
			}
			return a.export(ctx, c, st, c.id(atParam))
		}},
	}}
}

func isID(ref string) bool { return uuid.Validate(ref) == nil }

// state finds the state that a call names, if its key has a capability on it.
func (a *api) state(ctx context.Context, c *call, do auth.Capability) (graph.State, error) {
	st, err := a.Graph.Find(ctx, c.tenant(), c.text(stateParam))
	if err != nil {
		return st, err
	}
	return st, c.may(do, st.Name)
}

// within returns the id of the state that a call narrows a listing to, or uuid.Nil.
func (a *api) within(ctx context.Context, c *call) (uuid.UUID, error) {
	if c.text(withinParam) == "" {
		return uuid.Nil, nil
	}
	st, err := a.state(ctx, c, auth.Read)
	return st.ID, err
}

// target aims a write at a name.
func (c *call) target(name graph.Name, group uuid.UUID) (graph.Target, error) {
	if err := name.Check(); err != nil {
		return graph.Target{}, err
	}
	return graph.Target{Tenant: c.tenant(), Name: name, Group: group}, c.may(auth.Apply, name)
}

func (a *api) createState(ctx context.Context, c *call, r StateRequest) (graph.State, error) {
	to, err := c.target(graph.NewName(r.Name, r.Workspace), r.Group)
	if err != nil {
		return graph.State{}, err
	}
	return a.Graph.Create(ctx, to, c.author())
}

func (a *api) importState(ctx context.Context, c *call) (graph.Receipt, error) {
	to, err := c.target(graph.NewName(c.text(nameParam), c.text(workspaceParam)), c.id(groupParam))
	if err != nil {
		return graph.Receipt{}, err
	}
	origin := graph.Origin{Location: tfstate.Location(c.text(locationParam)), Dir: c.text(dirParam)}
	if origin.Location.IsStategraph() {
		origin.Location = "" // A state answers only to its own name here.
	}
	file, err := c.stateFile()
	if err != nil {
		return graph.Receipt{}, err
	}
	return a.Graph.Put(ctx, to, graph.Upload{File: file, Via: graph.Imported, Origin: origin, By: c.author()})
}

func (c *call) stateFile() (*tfstate.File, error) {
	data, err := c.body(tfstate.MaxSize)
	if err != nil {
		return nil, err
	}
	if sum := c.req.Header.Get("Content-MD5"); sum != "" && sum != contentMD5(data) {
		return nil, refusal.Invalid.Errorf("the state does not match its Content-MD5, so it was changed on the way: send it again")
	}
	file, err := tfstate.Parse(data)
	if err != nil {
		return nil, refusal.Invalid.Errorf("%v", err)
	}
	return file, nil
}

// contentMD5 is the http backend's check against damage on the way.
func contentMD5(data []byte) string {
	sum := md5.Sum(data)
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (a *api) export(ctx context.Context, c *call, st graph.State, at uuid.UUID) error {
	data, err := a.Graph.Export(ctx, st, at)
	if err != nil {
		return err
	}
	c.sendState(data)
	return nil
}

func (c *call) sendState(data []byte) {
	// A reader that stalls must not keep its place in the lane.
	_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(transferTime)) // net/http's own writer supports it
	c.w.Header().Set("Content-Type", jsonType)
	c.w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = c.w.Write(data) // It fails only for a caller that has gone.
}
