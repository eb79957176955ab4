package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"stategraph/internal/idp"
	"stategraph/internal/protocol"
)

// SignIn says how people sign in to the console, besides with a one-time link.
type SignIn struct {
	OIDC idp.OIDCOptions
	// GitHub and GitLab are registered at the forges that the API URLs of [Config] name.
	GitHub, GitLab idp.Client
	// SignUp gives someone who is no member a new tenant.
	SignUp bool
}

// HasProvider reports whether people can sign in without a one-time link.
func (s SignIn) HasProvider() bool {
	return s.OIDC.Client.ID != "" || s.GitHub.ID != "" || s.GitLab.ID != ""
}

// providers checks the settings, and calls none of the providers.
func (c Config) providers() ([]idp.Provider, error) {
	s := c.SignIn
	if err := errors.Join(s.checkOIDC(), checkClient(s.OIDC.Client, "OIDC"), checkClient(s.GitHub, "GITHUB"), checkClient(s.GitLab, "GITLAB")); err != nil {
		return nil, err
	} else if s.SignUp && !s.HasProvider() {
		return nil, errors.New("--sign-up needs a provider to sign in with: set --oidc-issuer, --github-client-id or --gitlab-client-id")
	}
	var all []idp.Provider
	if s.OIDC.Issuer != "" {
		all = append(all, idp.OIDC(s.OIDC))
	}
	if s.GitHub.ID != "" {
		web, api, err := c.GitHub.Addresses()
		if err != nil {
			return nil, err
		}
		all = append(all, idp.GitHub(s.GitHub, web, api))
	}
	if s.GitLab.ID != "" {
		web := strings.TrimSuffix(strings.TrimRight(cmp.Or(strings.TrimSpace(c.GitLab.APIURL), "https://gitlab.com"), "/"), "/api/v4")
		if !protocol.IsServerURL(web) {
			return nil, errors.New("--gitlab-api-url must look like https://gitlab.example.com/api/v4")
		}
		all = append(all, idp.GitLab(s.GitLab, web, web+"/api/v4"))
	}
	return all, nil
}

func checkClient(c idp.Client, provider string) error {
	id, secret := "STATEGRAPH_"+provider+"_CLIENT_ID", "STATEGRAPH_"+provider+"_CLIENT_SECRET"
	switch {
	case c.ID != "" && c.Secret == "":
		return fmt.Errorf("the sign-in client has an id and no secret: set %s", secret)
	case c.ID == "" && c.Secret != "":
		return fmt.Errorf("the sign-in client has a secret and no id: set %s", id)
	case c.ID != strings.TrimSpace(c.ID) || c.Secret != strings.TrimSpace(c.Secret):
		return fmt.Errorf("%s or %s starts or ends with a space or a line break: copy it again", id, secret)
	}
	return nil
}

func (s SignIn) checkOIDC() error {
	o := s.OIDC
	switch {
	case o.Issuer == "" && (o.Client != idp.Client{} || o.Label != "" || len(o.Domains) > 0 || o.TrustEmail):
		return errors.New("OpenID Connect has settings and no issuer: set STATEGRAPH_OIDC_ISSUER, as in https://accounts.google.com")
	case o.Issuer == "":
		return nil
	case !protocol.IsServerURL(o.Issuer) || inTheClear(o.Issuer):
		return errors.New("--oidc-issuer must be an https URL, such as https://accounts.google.com")
	case strings.Contains(o.Issuer, "/.well-known/"):
		return errors.New("--oidc-issuer is the address of the provider's configuration: leave out /.well-known and what follows it")
	case o.Client == idp.Client{}:
		return errors.New("OpenID Connect has an issuer and no client: set STATEGRAPH_OIDC_CLIENT_ID and STATEGRAPH_OIDC_CLIENT_SECRET")
	case slices.ContainsFunc(o.Domains, func(d string) bool { return strings.TrimSpace(d) == "" || strings.ContainsAny(d, "@*/") }):
		return errors.New("--oidc-email-domains must list whole domains, as in example.com,eu.example.com")
	}
	return nil
}

// inTheClear reports whether what is sent to an address leaves the machine unencrypted.
func inTheClear(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname()) // A name gives the zero address.
	return !ip.IsLoopback() && !strings.HasSuffix("."+strings.ToLower(u.Hostname()), ".localhost")
}
