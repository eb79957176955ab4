package idp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

// address has no colon, so that it cannot pass for a forge's FORGE:LOGIN.
var address = regexp.MustCompile(`^[^@:]+@([^@:]+)$`)

// claims are what an OpenID provider says of a user.
type claims struct {
	Subject  string  `json:"sub"`
	Party    string  `json:"azp"`
	Email    string  `json:"email"`
	Verified verdict `json:"email_verified"`
	// DomainVerified is what Microsoft Entra ID has in place of Verified.
	DomainVerified verdict `json:"xms_edov"`
}

func (c claims) verdict() verdict { return cmp.Or(c.Verified, c.DomainVerified) }

// verdict is a claim that may be true, false or missing.
type verdict int

const (
	unsaid verdict = iota
	affirmed
	denied
)

// UnmarshalJSON also takes the strings that some providers send for true.
func (v *verdict) UnmarshalJSON(text []byte) error {
	switch strings.ToLower(strings.Trim(string(text), `"`)) {
	case "null":
	case "true", "1":
		*v = affirmed
	default:
		*v = denied
	}
	return nil
}

// admit refuses an address that its user could have made up, since memberships go by the address.
func (o OIDCOptions) admit(c claims) error {
	parts := address.FindStringSubmatch(c.Email)
	switch {
	case parts == nil:
		return refusal.Forbidden.Errorf("the provider gave no email address for your account: ask whoever runs it to add one, and to send the claim `email`")
	case c.verdict() == denied:
		return refusal.Forbidden.Errorf("the provider has not verified the address %s: verify it there, and try again", diag.Quote(c.Email))
	case c.verdict() == unsaid && !o.TrustEmail:
		return refusal.Forbidden.Errorf("the provider does not say whether the address %s is verified: "+
			"the server's operator must have it send `email_verified` or `xms_edov`, or else set `--oidc-trust-email`", diag.Quote(c.Email))
	case len(o.Domains) > 0 && !slices.ContainsFunc(o.Domains, func(d string) bool { return strings.EqualFold(strings.TrimSpace(d), parts[1]) }):
		return refusal.Forbidden.Errorf("addresses at %s cannot sign in to this server: use your work account", diag.Quote(parts[1]))
	}
	return nil
}
