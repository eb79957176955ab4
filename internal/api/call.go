package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/refusal"
)

// transferTime is how long a body may take to arrive, or a state to leave.
const transferTime = 10 * time.Minute

// call is a request whose key and parameters have been checked.
type call struct {
	w         http.ResponseWriter
	req       *http.Request
	principal auth.Principal
	grant     auth.Grant
	params    map[string]string
}

func (c *call) tenant() uuid.UUID { return c.grant.Tenant.ID }

func (c *call) author() graph.Author {
	return graph.Author{Name: c.principal.User, Key: c.principal.Key.ID}
}

// text, number and id return a parameter, or their zero value if it was left out.
func (c *call) text(p param) string { return c.params[p.name] }

func (c *call) number(p param) int {
	n, _ := strconv.Atoi(c.text(p))
	return n
}

func (c *call) id(p param) uuid.UUID {
	id, _ := uuid.Parse(c.text(p))
	return id
}

// may refuses a key that lacks a capability on a state.
func (c *call) may(do auth.Capability, on graph.Name) error {
	return c.grant.RequireOn(do, on.Name, on.Workspace)
}

func (c *call) body(limit int64) ([]byte, error) {
	tooLarge := refusal.TooLarge.Errorf("the body is over %d MiB", limit>>20)
	if c.req.ContentLength > limit {
		return nil, tooLarge
	}
	_ = http.NewResponseController(c.w).SetReadDeadline(time.Now().Add(transferTime)) // net/http's own writer supports it
	body := bytes.NewBuffer(make([]byte, 0, max(c.req.ContentLength, 0)+bytes.MinRead))
	_, err := io.Copy(body, http.MaxBytesReader(c.w, c.req.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	} else if err != nil {
		return nil, refusal.Invalid.Errorf("the body did not arrive whole: send it again")
	}
	return body.Bytes(), nil
}
