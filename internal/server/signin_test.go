package server

import (
	"slices"
	"strings"
	"testing"

	"stategraph/internal/idp"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

var signInClient = idp.Client{ID: "id", Secret: "secret"}

func TestHalfOfASignInSetUpIsNamed(t *testing.T) {
	oidc := func(issuer string, domains ...string) SignIn {
		return SignIn{OIDC: idp.OIDCOptions{Issuer: issuer, Client: signInClient, Domains: domains}}
	}
	for want, s := range map[string]SignIn{
		"set STATEGRAPH_GITHUB_CLIENT_SECRET": {GitHub: idp.Client{ID: "id"}},
		"set STATEGRAPH_GITLAB_CLIENT_ID":     {GitLab: idp.Client{Secret: "secret"}},
		"a line break":                        {GitLab: idp.Client{ID: "id", Secret: "secret\n"}},
		"an issuer and no client":             {OIDC: idp.OIDCOptions{Issuer: "https://id.example.com"}},
		"--sign-up needs a provider":          {SignUp: true},
		"set STATEGRAPH_OIDC_ISSUER":          oidc(""),
		"must be an https URL":                oidc("http://id.example.com"),
		"leave out /.well-known":              oidc("https://id.example.com/.well-known/openid-configuration"),
		"whole domains":                       oidc("https://id.example.com", "@example.com"),
	} {
		if err := (Config{SignIn: s}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func TestPeopleSignInAtTheForgeThatTheAPIURLNames(t *testing.T) {
	for _, c := range []struct{ gitHubAPI, gitLabAPI, gitHub, gitLab string }{
		{"", "", "https://github.com", "https://gitlab.com"},
		{"https://api.github.com", "https://gitlab.com/api/v4", "https://github.com", "https://gitlab.com"},
		{"https://git.example.com/api/v3/", "https://example.com/gitlab/api/v4/", "https://git.example.com", "https://example.com/gitlab"},
		{"https://api.acme.ghe.com", "https://git.example.com", "https://acme.ghe.com", "https://git.example.com"},
	} {
		cfg := Config{SignIn: SignIn{GitHub: signInClient, GitLab: signInClient}}
		cfg.GitHub.APIURL, cfg.GitLab.APIURL = c.gitHubAPI, c.gitLabAPI
		var got []string
		for _, p := range must.Get(cfg.providers()) {
			address, _, _ := strings.Cut(must.Get(p.Begin(t.Context(), idp.NewAttempt("https://stategraph.example.com"))), "?")
			got = append(got, address)
		}
		verify.Equal(t, got, []string{c.gitHub + "/login/oauth/authorize", c.gitLab + "/oauth/authorize"})
	}
}

func TestClientSecretsAreSecrets(t *testing.T) {
	cfg := Config{SignIn: SignIn{OIDC: idp.OIDCOptions{Client: idp.Client{Secret: "a"}}, GitHub: idp.Client{Secret: "b"}, GitLab: idp.Client{Secret: "c"}}}
	verify.Equal(t, slices.Sorted(slices.Values(cfg.Secrets())), []string{"a", "b", "c"})
}

func TestWhichAddressesAreInTheClear(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com": false, "http://127.0.0.1:8080": false, "http://[::1]": false, "http://localhost:8080": false, "http://app.localhost": false,
		"http://example.com": true, "http://10.0.0.5:8080": true, "http://localhost.example.com": true, "http://notlocalhost": true,
	} {
		if inTheClear(address) != want {
			t.Errorf("%s is in the clear: %t", address, !want)
		}
	}
}
