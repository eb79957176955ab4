package idp_test

import (
	"strings"
	"testing"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/idp"
	"stategraph/internal/idp/idptest"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

const callback = "https://stategraph.example.com/callback"

var client = idp.Client{ID: idptest.ClientID, Secret: idptest.ClientSecret}

func codeFor(t *testing.T, p idp.Provider, a idp.Attempt) string {
	t.Helper()
	back := must.Get(idptest.Consent(t.Context(), must.Get(p.Begin(t.Context(), a)))).Query()
	verify.Equal(t, a.Owns(back.Get("state")), true)
	return back.Get("code")
}

func signIn(t *testing.T, p idp.Provider) (auth.Account, error) {
	t.Helper()
	a := idp.NewAttempt(callback)
	return p.Finish(t.Context(), a, codeFor(t, p, a))
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one that says %q", err, want)
	}
}

func TestWhomOpenIDConnectBelieves(t *testing.T) {
	type claims = idptest.Claims
	unsaid, trusting := claims{"email_verified": nil}, idp.OIDCOptions{TrustEmail: true}
	stand := idptest.New(t)
	for name, c := range map[string]struct {
		opts        idp.OIDCOptions
		token, info claims
		forged      bool
		// fault is for the log, and refusal for the person.
		fault, refusal string
	}{
		"a verified address":             {},
		"verified as a string":           {token: claims{"email_verified": "true"}, info: unsaid},
		"a thin token":                   {token: claims{"email": nil, "email_verified": nil}},
		"Entra ID with xms_edov":         {token: claims{"email_verified": nil, "xms_edov": true}, info: unsaid},
		"no verdict, trusted":            {opts: trusting, token: unsaid, info: unsaid},
		"a listed domain":                {opts: idp.OIDCOptions{Domains: []string{"other.example", " Example.com"}}},
		"several audiences, ours asking": {token: claims{"aud": []string{"other", client.ID}, "azp": client.ID}},

		"another nonce":         {token: claims{"nonce": "other"}, fault: "nonce"},
		"no nonce":              {token: claims{"nonce": nil}, fault: "nonce"},
		"another audience":      {token: claims{"aud": "other"}, fault: "audience"},
		"another client asking": {token: claims{"aud": []string{"other", client.ID}, "azp": "other"}, fault: "another client"},
		"another issuer":        {token: claims{"iss": "https://other.example"}, fault: "different provider"},
		"expired":               {token: claims{"exp": time.Now().Add(-time.Minute).Unix()}, fault: "expired"},
		"forged":                {forged: true, fault: "signature"},
		"another user's claims": {token: unsaid, info: claims{"sub": "8"}, fault: "another user's"},

		"unverified":                   {token: claims{"email_verified": false}, refusal: "has not verified"},
		"unverified, though trusted":   {opts: trusting, token: claims{"email_verified": "false"}, refusal: "has not verified"},
		"unverified when asked":        {opts: trusting, token: unsaid, info: claims{"email_verified": false}, refusal: "has not verified"},
		"Entra ID, a foreign domain":   {opts: trusting, token: claims{"email_verified": nil, "xms_edov": false}, refusal: "has not verified"},
		"Entra ID without xms_edov":    {token: unsaid, info: unsaid, refusal: "--oidc-trust-email"},
		"a verdict on no address":      {token: unsaid, info: claims{"email": nil}, refusal: "does not say"},
		"no address":                   {token: claims{"email": nil}, info: claims{"email": nil}, refusal: "no email address"},
		"an address like a login":      {token: claims{"email": "github:carol"}, refusal: "no email address"},
		"a domain that ends like ours": {opts: idp.OIDCOptions{Domains: []string{"ample.com"}}, refusal: `addresses at "example.com" cannot`},
	} {
		t.Run(name, func(t *testing.T) {
			stand.Admit(idptest.User{ID: 7, Name: "carol@example.com", Token: c.token, Info: c.info, Forged: c.forged})
			c.opts.Issuer, c.opts.Client = stand.URL, client
			account, err := signIn(t, idp.OIDC(c.opts))
			if want := c.fault + c.refusal; want != "" {
				expectError(t, err, want)
				verify.Equal(t, refusal.KindOf(err) != "", c.refusal != "")
				return
			}
			verify.Equal(t, must.Get(account, err), auth.Account{Issuer: stand.URL, Subject: "7", Name: "carol@example.com"})
		})
	}
}

func TestDiscoveryIsRepeatedUntilItWorks(t *testing.T) {
	stand := idptest.New(t)
	stand.Down.Store(true)
	p := idp.OIDC(idp.OIDCOptions{Issuer: stand.URL, Client: client})
	expectError(t, verify.ErrOf(p.Begin(t.Context(), idp.NewAttempt(callback))), "503")

	for _, down := range []bool{false, true} {
		stand.Down.Store(down)
		must.Get(p.Begin(t.Context(), idp.NewAttempt(callback)))
	}
}

func TestACodeWorksOnceAndOnlyForItsOwnAttempt(t *testing.T) {
	stand := idptest.New(t)
	stand.Admit(idptest.User{ID: 7, Name: "carol@example.com"})
	for _, build := range []func(idp.Client) idp.Provider{
		func(c idp.Client) idp.Provider { return idp.OIDC(idp.OIDCOptions{Issuer: stand.URL, Client: c}) },
		func(c idp.Client) idp.Provider { return idp.GitHub(c, stand.URL, stand.URL+"/api/v3") },
		func(c idp.Client) idp.Provider { return idp.GitLab(c, stand.URL, stand.URL+"/api/v4") },
	} {
		p, a := build(client), idp.NewAttempt(callback)
		expectError(t, verify.ErrOf(p.Finish(t.Context(), idp.NewAttempt(callback), codeFor(t, p, a))), "invalid_grant")

		code := codeFor(t, p, a)
		// On another server than the one that began it.
		must.Get(build(client).Finish(t.Context(), a, code))
		_, err := p.Finish(t.Context(), a, code)
		expectError(t, err, "invalid_grant")
		verify.Equal(t, strings.Contains(err.Error(), code), false)

		expectError(t, verify.ErrOf(signIn(t, build(idp.Client{ID: client.ID, Secret: "wrong"}))), "invalid_client")
	}
}

func TestAForgeNamesItsUsersAfterItself(t *testing.T) {
	stand := idptest.New(t)
	for name, p := range map[string]idp.Provider{
		"github:carol": idp.GitHub(client, stand.URL, stand.URL+"/api/v3"), "gitlab:carol": idp.GitLab(client, stand.URL, stand.URL+"/api/v4"),
	} {
		stand.Admit(idptest.User{ID: 7, Name: "carol"})
		verify.Equal(t, must.Get(signIn(t, p)), auth.Account{Issuer: stand.URL, Subject: "7", Name: name})
		stand.Admit(idptest.User{Name: "carol"})
		expectError(t, verify.ErrOf(signIn(t, p)), "no id")
	}
	expectError(t, verify.ErrOf(signIn(t, idp.GitHub(client, stand.URL, stand.URL+"/no-api"))), "404")
}

func TestAnAttemptWithoutASecretOwnsNoState(t *testing.T) {
	empty := idp.Attempt{Callback: callback}
	address := must.Get(idp.GitHub(client, "https://github.example", "").Begin(t.Context(), empty))
	_, state, found := strings.Cut(address, "state=")
	verify.Equal(t, []bool{found, empty.Owns(state)}, []bool{true, false})
}
