package auth

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

// DefaultExpiry is how long a key lasts unless it asks for something else.
const DefaultExpiry = "90d"

const (
	everyState  = "*"
	maxPatterns = 100
	maxDays     = 100 * 365
)

// KeyRequest asks for a new key.
type KeyRequest struct {
	Name           string     `json:"name" jsonschema_description:"What the key is for."`
	Capability     Capability `json:"capability" jsonschema:"enum=read,enum=plan,enum=apply,enum=admin"`
	States         []string   `json:"states,omitempty" jsonschema_description:"NAME or NAME:WORKSPACE, with * for any text. Required for apply; for plan it defaults to all."`
	User           string     `json:"user,omitempty" jsonschema_description:"The member that it is for. The default is the caller."`
	ServiceAccount string     `json:"service_account,omitempty" jsonschema_description:"Or the service account, which is made if it is new."`
	Expires        string     `json:"expires,omitempty" jsonschema_description:"90d (the default), 12h, a day, an RFC 3339 time, or never."`
	AlsoTenants    []string   `json:"also_tenants,omitempty" jsonschema_description:"More tenants, in each of which the caller is an admin and the user a member."`
	Operator       bool       `json:"operator,omitempty" jsonschema_description:"Makes an operator's key. Only an operator can."`
}

// check finds what is wrong with a request in itself, and fills in its states.
func (r *KeyRequest) check() error {
	if err := r.Capability.check(); err != nil {
		return err
	}
	bounded := r.Capability == Plan || r.Capability == Apply
	switch {
	case !isLabel(r.Name):
		return refusal.Invalid.Errorf("a key needs a name of up to 200 bytes that says what it is for")
	case r.User != "" && r.ServiceAccount != "":
		return refusal.Invalid.Errorf("a key is for a user or for a service account: give one")
	case r.ServiceAccount != "" && len(r.AlsoTenants) > 0:
		return refusal.Invalid.Errorf("a service account belongs to one tenant: make a key in each")
	case r.Operator && r.Capability != Admin:
		return refusal.Invalid.Errorf("an operator's key needs the capability admin")
	case !bounded && len(r.States) > 0:
		return refusal.Invalid.Errorf("the capability %s holds for every state of the tenant: name states only for plan or apply", r.Capability)
	case r.Capability == Apply && len(r.States) == 0:
		return refusal.Invalid.Errorf("say which states the key may apply: give each one's name, or * for all")
	case len(r.States) > maxPatterns || len(r.AlsoTenants) > maxPatterns:
		return refusal.Invalid.Errorf("a key can name up to %d states and tenants: use * in a state's name", maxPatterns)
	case len(r.States) == 0:
		r.States = []string{everyState}
	}
	for _, pattern := range r.States {
		if !isLabel(pattern) || strings.Count(pattern, ":") > 1 || strings.HasPrefix(pattern, ":") || strings.HasSuffix(pattern, ":") {
			return refusal.Invalid.Errorf("%s does not name states: write NAME or NAME:WORKSPACE, with * for any text", diag.Quote(pattern))
		}
	}
	return nil
}

func isLabel(s string) bool {
	return strings.TrimSpace(s) != "" && len(s) <= 200 && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) })
}

// expiry returns nil for a key that never expires.
func (r *KeyRequest) expiry(now time.Time) (*time.Time, error) {
	text := cmp.Or(r.Expires, DefaultExpiry)
	if text == "never" {
		return nil, nil
	}
	var at time.Time
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && strings.HasSuffix(text, "d") && days > 0 && days <= maxDays {
		at = now.AddDate(0, 0, days)
	} else if span, err := time.ParseDuration(text); err == nil {
		at = now.Add(span)
	} else if at, err = time.Parse(time.RFC3339, text); err != nil {
		at, _ = time.Parse(time.DateOnly, text) // What is none of these is left in the past.
	}
	if !at.After(now) || at.After(now.AddDate(0, 0, maxDays)) {
		return nil, refusal.Invalid.Errorf("a key cannot expire %s: give days (30d), hours (12h), a day to come in UTC (%s), or never",
			diag.Quote(text), now.AddDate(0, 1, 0).Format(time.DateOnly))
	}
	return &at, nil
}
