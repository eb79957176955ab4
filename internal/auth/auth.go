// Package auth keeps users, with their memberships, API keys and sessions, and says what each may do.
package auth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

// Capability is what a key or a member may do in a tenant. Each includes those before it.
type Capability string

// The capabilities.
const (
	// Read sees everything but secrets.
	Read Capability = "read"
	// Plan also reads whole states, as a plan must.
	Plan Capability = "plan"
	// Apply also writes them.
	Apply Capability = "apply"
	// Admin also deletes them, and manages members and keys.
	Admin Capability = "admin"
)

// Capabilities lists them all, the weakest first.
var Capabilities = []Capability{Read, Plan, Apply, Admin}

// Includes reports whether c allows all that other does.
func (c Capability) Includes(other Capability) bool {
	return slices.Index(Capabilities, c) >= slices.Index(Capabilities, other)
}

func (c Capability) check() error {
	if !slices.Contains(Capabilities, c) {
		return refusal.Invalid.Errorf("%s is not a capability: use read, plan, apply or admin", diag.Quote(string(c)))
	}
	return nil
}

// Grant is what a key may do in one tenant.
type Grant struct {
	Tenant     tenant.Tenant `json:"tenant"`
	Capability Capability    `json:"capability" jsonschema:"enum=read,enum=plan,enum=apply,enum=admin"`
	States     []string      `json:"states" jsonschema_description:"Patterns for the states that it may plan or apply."`

	// byRole is true if no key narrows it.
	byRole bool
}

// Require refuses a grant that lacks a capability.
func (g Grant) Require(c Capability) error {
	switch {
	case g.Capability.Includes(c):
		return nil
	case g.byRole:
		return refusal.Forbidden.Errorf("this needs the role %s in the tenant %s, and yours is %s: ask an admin to raise it", c, g.Tenant.Name, g.Capability)
	}
	return refusal.Forbidden.Errorf("this needs the capability %s in the tenant %s, and the key has %s: ask an admin for another key", c, g.Tenant.Name, g.Capability)
}

// RequireEverywhere refuses a grant that lacks a capability, or has it only on some states. It is for what acts on
// pull requests and drift schedules, whose dirspaces a pattern for states does not name.
func (g Grant) RequireEverywhere(c Capability) error {
	if err := g.Require(c); err != nil || c == Read || g.Capability == Admin || slices.Contains(g.States, everyState) {
		return err
	}
	return refusal.Forbidden.Errorf("the key may %s only the states %s, and this needs one for all: ask an admin for another key",
		g.Capability, strings.Join(g.States, ", "))
}

// RequireOn refuses a grant that lacks a capability on one workspace of a state.
func (g Grant) RequireOn(c Capability, state, workspace string) error {
	if err := g.Require(c); err != nil || c == Read || g.Capability == Admin {
		return err
	}
	for _, pattern := range g.States {
		if names, workspaces, _ := strings.Cut(pattern, ":"); matches(names, state) && matches(cmp.Or(workspaces, "*"), workspace) {
			return nil
		}
	}
	return refusal.Forbidden.Errorf("the key may %s only the states %s, and not %s: ask an admin for another key",
		g.Capability, strings.Join(g.States, ", "), diag.Quote(state+":"+workspace))
}

func matches(pattern, name string) bool {
	ok, _ := regexp.MatchString(`^`+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`)+`$`, name) // Quoted text compiles.
	return ok
}

// Principal is who is calling. For someone who signed in without a key, Key holds nothing but Operator.
type Principal struct {
	User           string    `json:"user"`
	ServiceAccount bool      `json:"service_account"`
	Key            KeyHeader `json:"key"`
	// Grants are no stronger than the user's roles.
	Grants []Grant `json:"grants"`

	userID uuid.UUID
	// inConsole is true of a browser's session, whose refusals should not speak of a key in hand.
	inConsole bool
}

// ID is that of the key, or else of the user.
func (p Principal) ID() uuid.UUID { return cmp.Or(p.Key.ID, p.userID) }

// grantFor picks the grant of a tenant by its name or id, or the only one if ref is empty.
func (p Principal) grantFor(ref string) (Grant, error) {
	var names []string
	for _, g := range p.Grants {
		if g.Tenant.Is(ref) || ref == "" && len(p.Grants) == 1 {
			return g, nil
		}
		names = append(names, g.Tenant.Name)
	}
	if ref == "" {
		return Grant{}, refusal.Invalid.Errorf("the key has several tenants (%s): name one with --tenant, STATEGRAPH_TENANT_ID or ?tenant=", strings.Join(names, ", "))
	}
	// The same words whether or not there is such a tenant.
	if p.inConsole {
		return Grant{}, refusal.Forbidden.Errorf("you have no tenant %s; you have %s", diag.Quote(ref), strings.Join(names, ", "))
	}
	return Grant{}, refusal.Forbidden.Errorf("the key has no tenant %s; it has %s", diag.Quote(ref), strings.Join(names, ", "))
}

// RequireOperator refuses a key that is not an operator's.
func (p Principal) RequireOperator() error {
	switch {
	case p.Key.Operator:
		return nil
	case p.inConsole:
		return refusal.Forbidden.Errorf("only the server's operator can do this: ask them, or sign in with the link that `stategraph console` prints for an operator's key")
	}
	return refusal.Forbidden.Errorf("this needs an operator's key, such as the one in admin.key in the server's data directory")
}
