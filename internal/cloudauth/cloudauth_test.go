package cloudauth_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stategraph/dirspace"
	"stategraph/internal/cloudauth"
	"stategraph/internal/cloudauth/cloudtest"
	"stategraph/internal/issuer"
	"stategraph/internal/keyring/keytest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const (
	subject    = "tenant=default:repo=github/acme/infra:op=plan:env=:dir=app:ws=default"
	role       = "arn:aws:iam::111111111111:role/entry"
	secondRole = "arn:aws:iam::222222222222:role/work"
	provider   = "projects/1/locations/global/workloadIdentityPools/ci/providers/stategraph"
	account    = "plan@acme.iam.gserviceaccount.com"
	user       = "admin@example.com"
	client     = "11111111-1111-1111-1111-111111111111"
	directory  = "22222222-2222-2222-2222-222222222222"
)

// startIssuer returns a real issuer's URL, and its tokens for subject.
func startIssuer(t *testing.T) (string, cloudauth.TokenSource) {
	ctx, pool := t.Context(), pgtest.New(t)
	id := must.Get(tenant.Operator(ctx, pool))
	ring := keytest.Open(t, pool)
	iss := &issuer.Issuer{Keys: issuer.Keys{Pool: pool, Tenant: id, Keyring: ring}, Log: slog.New(slog.DiscardHandler)}
	mux := http.NewServeMux()
	mux.HandleFunc(issuer.DiscoveryRoute, iss.ServeDiscovery)
	mux.HandleFunc(issuer.KeysRoute, iss.ServeKeys)
	iss.URL = serve(t, mux.ServeHTTP)
	who := issuer.Identity{Tenant: "default", Installation: "github", Repository: "acme/infra", Operation: "plan", Dirspace: &dirspace.Key{Dir: "app", Workspace: "default"}}
	return iss.URL, func(ctx context.Context, audience string) (string, error) { return iss.Token(ctx, who, audience) }
}

func serve(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func endpoints(url string) cloudauth.Endpoints {
	env := map[string]string{}
	for _, entry := range cloudtest.Environ(url) {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return must.Get(cloudauth.EndpointsFrom(env))
}

func aws(edit func(*protocol.AWSRole)) protocol.OIDC {
	r := &protocol.AWSRole{ARN: role, Seconds: 900, Region: "eu-west-1", SessionName: "stategraph"}
	edit(r)
	return protocol.OIDC{AWS: r}
}

func gcp(edit func(*protocol.GCPAccount)) protocol.OIDC {
	a := &protocol.GCPAccount{Email: account, Provider: provider, Seconds: 600}
	edit(a)
	return protocol.OIDC{GCP: a}
}

func azure(edit func(*protocol.AzureIdentity)) protocol.OIDC {
	a := &protocol.AzureIdentity{ClientID: client, TenantID: directory}
	edit(a)
	return protocol.OIDC{Azure: a}
}

func asIs[T any](*T)                   {}
func chained(r *protocol.AWSRole)      { r.ChainedARN = secondRole }
func delegated(a *protocol.GCPAccount) { a.Subject = user }

var eachCloud = map[string]protocol.OIDC{"AWS": aws(asIs), "Google Cloud": gcp(asIs), "Azure": azure(asIs)}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v\nwant one with %q", err, part)
		}
	}
}

func TestSignIn(t *testing.T) {
	issuerURL, tokens := startIssuer(t)
	cloud := cloudtest.Start(t)
	cloud.Register(issuerURL)
	for principal, who := range map[string]string{
		role: subject, secondRole: role, provider: subject, account: subject, user: account, directory + "/" + client: subject,
	} {
		cloud.Trust(principal, who)
	}
	awsVariables := func(as string) []string {
		return []string{
			"secret AWS_ACCESS_KEY_ID=" + as + " 900", "secret AWS_SECRET_ACCESS_KEY=" + as + " 900", "secret AWS_SESSION_TOKEN=" + as + " 900", "AWS_REGION=eu-west-1",
		}
	}
	for name, c := range map[string]struct {
		step protocol.OIDC
		want []string
	}{
		"aws":         {aws(asIs), awsVariables(role)},
		"aws chained": {aws(chained), awsVariables(secondRole)},
		"gcp": {gcp(func(a *protocol.GCPAccount) { a.Project = "acme" }), []string{
			"secret GOOGLE_OAUTH_ACCESS_TOKEN=" + account + " 600s", "file GOOGLE_OAUTH_ACCESS_TOKEN_FILE=" + account + " 600s", "GOOGLE_PROJECT=acme",
		}},
		"gcp delegated": {gcp(delegated), []string{
			"secret GOOGLE_OAUTH_ACCESS_TOKEN=" + user + " 600", "file GOOGLE_OAUTH_ACCESS_TOKEN_FILE=" + user + " 600",
		}},
		"azure": {azure(func(a *protocol.AzureIdentity) { a.SubscriptionID = client }), []string{
			"ARM_USE_OIDC=true", "ARM_CLIENT_ID=" + client, "ARM_TENANT_ID=" + directory,
			"secret ARM_OIDC_TOKEN=" + directory + "/" + client + " ", "ARM_SUBSCRIPTION_ID=" + client,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			creds, err := cloudauth.SignIn(t.Context(), endpoints(cloud.URL), c.step, tokens)
			if err != nil || creds.Subject != subject {
				t.Fatalf("got the subject %q and the error %v", creds.Subject, err)
			}
			var got []string
			for _, v := range creds.Variables {
				switch grant := cloud.Grant(v.Value); {
				case v.Secret:
					got = append(got, "secret "+v.Name+"="+grant.Principal+" "+grant.Lifetime)
				case v.InFile:
					got = append(got, "file "+v.Name+"="+grant.Principal+" "+grant.Lifetime)
				default:
					got = append(got, v.Name+"="+v.Value)
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestRefusalsNameTheirRemedy(t *testing.T) {
	issuerURL, tokens := startIssuer(t)
	type trust = map[string]string
	for name, c := range map[string]struct {
		step         protocol.OIDC
		trust        trust
		said, remedy string
	}{
		"aws subject":    {aws(asIs), trust{role: "*:op=apply:*"}, "AWS refused to assume " + role + ": AccessDenied", "its trust policy"},
		"aws audience":   {protocol.OIDC{Audience: "other", AWS: aws(asIs).AWS}, trust{role: "*"}, "InvalidIdentityToken", "--public-url"},
		"aws chain":      {aws(chained), trust{role: "*"}, "assume " + secondRole + ": AccessDenied", "allow " + role + " sts:AssumeRole"},
		"gcp provider":   {gcp(asIs), nil, "invalid_target", "check workload_identity_provider"},
		"gcp condition":  {gcp(asIs), trust{provider: "*:hook"}, "unauthorized_client", "attribute condition accept"},
		"gcp account":    {gcp(asIs), trust{provider: "*"}, "PERMISSION_DENIED: The caller may not", "roles/iam.workloadIdentityUser"},
		"gcp signing":    {gcp(delegated), trust{provider: "*"}, "PERMISSION_DENIED", "roles/iam.serviceAccountTokenCreator"},
		"gcp delegation": {gcp(delegated), trust{provider: "*", account: "*"}, "act for " + user, "domain-wide delegation"},
		"azure client":   {azure(asIs), nil, "AADSTS700016: No such application.\n", "check client_id"},
		"azure subject":  {azure(asIs), trust{directory + "/" + client: "other"}, "AADSTS700213", "a federated credential with exactly"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := cloudtest.Start(t)
			cloud.Register(issuerURL)
			for principal, who := range c.trust {
				cloud.Trust(principal, who)
			}
			_, err := cloudauth.SignIn(t.Context(), endpoints(cloud.URL), c.step, tokens)
			wantError(t, err, c.said, c.remedy, issuerURL, subject)
		})
	}
}

func TestOddAnswers(t *testing.T) {
	_, tokens := startIssuer(t)
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		calls  int32
		want   string
	}{
		"busy":     {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "busy", http.StatusServiceUnavailable) }, 3, "try again later"},
		"hangs up": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 3, "could not reach"},
		"empty":    {func(http.ResponseWriter, *http.Request) {}, 1, "holds no credentials"},
		"a page":   {http.NotFound, 1, "check the worker's proxy"},
		"redirect": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		}, 1, "HTTP 307"},
		"quotes the token": {func(w http.ResponseWriter, r *http.Request) {
			form := must.Get(url.ParseQuery(string(must.Get(io.ReadAll(r.Body)))))
			w.WriteHeader(http.StatusBadRequest)
			if token := form.Get("WebIdentityToken"); token != "" {
				fmt.Fprintf(w, "<ErrorResponse><Error><Code>Bad</Code><Message>saw %s.</Message></Error></ErrorResponse>", token)
			} else {
				fmt.Fprintf(w, `{"error": "Bad", "error_description": "saw %s."}`, form.Get("subject_token")+form.Get("client_assertion"))
			}
		}, 1, "Bad: saw ***."},
	} {
		for cloud, step := range eachCloud {
			t.Run(name+"/"+cloud, func(t *testing.T) {
				t.Parallel()
				var calls atomic.Int32
				at := endpoints(serve(t, func(w http.ResponseWriter, r *http.Request) {
					calls.Add(1)
					c.answer(w, r)
				}))
				_, err := cloudauth.SignIn(t.Context(), at, step, tokens)
				wantError(t, err, cloud, c.want)
				if calls.Load() != c.calls {
					t.Errorf("got %d calls, want %d", calls.Load(), c.calls)
				}
			})
		}
	}
}

func TestBadSettingsGetNoToken(t *testing.T) {
	at := endpoints(serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a cloud was called") }))
	for _, c := range []struct {
		want string
		step protocol.OIDC
	}{
		{"does not know the step's provider", protocol.OIDC{}},
		{"the audience must be one word", protocol.OIDC{Audience: "a b", AWS: aws(asIs).AWS}},
		{"role_arn must look like", aws(func(r *protocol.AWSRole) { r.ARN = "entry" })},
		{"assume_role_arn must look like", aws(func(r *protocol.AWSRole) { r.ChainedARN = "work" })},
		{"region must look like", aws(func(r *protocol.AWSRole) { r.Region = "host.invalid/" })},
		{"region must look like", aws(func(r *protocol.AWSRole) { r.Region = "s3-us-west-2" })},
		{"session_name must look like", aws(func(r *protocol.AWSRole) { r.SessionName = "a b" })},
		{"from 900 to 43200 seconds, not 60", aws(func(r *protocol.AWSRole) { r.Seconds = 60 })},
		{"with assume_role_arn, duration", aws(func(r *protocol.AWSRole) { r.ChainedARN, r.Seconds = secondRole, 7200 })},
		{"service_account must look like", gcp(func(a *protocol.GCPAccount) { a.Email = "../" + account })},
		{"the project's number", gcp(func(a *protocol.GCPAccount) { a.Provider = strings.Replace(provider, "1", "acme", 1) })},
		{"with access_token_subject", gcp(func(a *protocol.GCPAccount) { a.Subject, a.Seconds = user, 7200 })},
		{"tenant_id must look like", azure(func(a *protocol.AzureIdentity) { a.TenantID = ".." })},
		{"client_id must look like", azure(func(a *protocol.AzureIdentity) { a.ClientID = "app" })},
	} {
		_, err := cloudauth.SignIn(t.Context(), at, c.step, func(context.Context, string) (string, error) {
			t.Errorf("%s: a token was asked for", c.want)
			return "", io.EOF
		})
		wantError(t, err, c.want)
	}
}

func TestEndpointsMustKeepATokenPrivate(t *testing.T) {
	for address, ok := range map[string]bool{
		"https://sts.invalid/": true, "http://127.0.0.1:1": true, "http://localhost:1/sts": true,
		"http://sts.invalid": false, "sts.invalid": false, "https://user:password@sts.invalid": false, "https://sts.invalid?": false,
	} {
		at, err := cloudauth.EndpointsFrom(map[string]string{"STATEGRAPH_GCP_STS_URL": address})
		if !ok {
			wantError(t, err, "STATEGRAPH_GCP_STS_URL on the worker must be an https URL")
		} else if err != nil || at.GCPSTS != strings.TrimSuffix(address, "/") {
			t.Errorf("%s: got %q and the error %v", address, at.GCPSTS, err)
		}
	}
}
