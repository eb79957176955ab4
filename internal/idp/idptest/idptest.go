// Package idptest is a stand-in identity provider on loopback. It speaks OpenID Connect, and GitHub's and GitLab's
// OAuth, and holds its client to the secret, the callback and PKCE. It asks a browser nothing: whoever
// [Provider.Admit] last named is signed in at once.
package idptest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"stategraph/internal/testkit/must"
)

// The one client that a provider knows.
const (
	ClientID     = "stategraph-console"
	ClientSecret = "stand-in-Client-Secret-0001"
)

var signingKey, strangersKey = sync.OnceValue(newKey), sync.OnceValue(newKey)

func newKey() *rsa.PrivateKey { return must.Get(rsa.GenerateKey(rand.Reader, 2048)) }

// Claims are those of an ID token, or of the answer about a user.
type Claims map[string]any

// User is someone whom the provider vouches for.
type User struct {
	ID int64
	// Name is an email address, or on a forge a login.
	Name string
	// Token and Info change the ID token and the answer about the user. A nil value removes a claim.
	Token, Info Claims
	// Forged has the ID token signed with a key that is not the provider's.
	Forged bool
	// Error, if set, is what the browser is sent back with instead of a code.
	Error string
}

// Provider is a running stand-in.
type Provider struct {
	// URL is the issuer. The forges' APIs are at /api/v3 and /api/v4 below it.
	URL string
	// Down makes every request fail.
	Down atomic.Bool

	mu     sync.Mutex
	user   User
	codes  map[string]consent
	tokens map[string]User
}

// consent is what a code stands for.
type consent struct {
	user    User
	request url.Values
}

// New starts a provider, which stops when the test ends.
func New(t testing.TB) *Provider {
	p := &Provider{user: User{Error: "access_denied"}, codes: map[string]consent{}, tokens: map[string]User{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", p.describe)
	mux.HandleFunc("GET /keys", publishKeys)
	for _, base := range []string{"", "/oauth", "/login/oauth"} {
		mux.HandleFunc("GET "+base+"/authorize", p.authorize)
	}
	mux.HandleFunc("POST /token", p.trade(answerOAuth))
	mux.HandleFunc("POST /oauth/token", p.trade(answerOAuth))
	mux.HandleFunc("POST /login/oauth/access_token", p.trade(answerGitHub))
	mux.HandleFunc("GET /userinfo", p.tell(User.standard))
	mux.HandleFunc("GET /api/v3/user", p.tell(func(u User) Claims { return Claims{"id": u.ID, "login": u.Name} }))
	mux.HandleFunc("GET /api/v4/user", p.tell(func(u User) Claims { return Claims{"id": u.ID, "username": u.Name} }))

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.Down.Load() {
			http.Error(w, "down for maintenance", http.StatusServiceUnavailable)
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Env has `stategraph serve` use the provider for OpenID Connect.
func (p *Provider) Env() []string {
	return []string{"STATEGRAPH_OIDC_ISSUER=" + p.URL, "STATEGRAPH_OIDC_CLIENT_ID=" + ClientID, "STATEGRAPH_OIDC_CLIENT_SECRET=" + ClientSecret}
}

// Admit says whom browsers are from now on.
func (p *Provider) Admit(u User) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.user = u
}

func (p *Provider) describe(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, Claims{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
		"userinfo_endpoint": p.URL + "/userinfo", "jwks_uri": p.URL + "/keys", "id_token_signing_alg_values_supported": []string{"RS256"},
	})
}

func publishKeys(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: signingKey().Public(), Algorithm: "RS256", Use: "sig"}}})
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	request := r.URL.Query()
	if request.Get("client_id") != ClientID || request.Get("response_type") != "code" || request.Get("code_challenge_method") != "S256" {
		http.Error(w, "this is not the known client asking for a code with PKCE", http.StatusBadRequest)
		return
	}
	back := url.Values{"state": {request.Get("state")}}
	if p.user.Error != "" {
		back.Set("error", p.user.Error)
	} else {
		back.Set("code", rand.Text())
		p.codes[back.Get("code")] = consent{user: p.user, request: request}
	}
	http.Redirect(w, r, request.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
}

func (p *Provider) trade(answer func(http.ResponseWriter, map[string]string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, secret, ok := r.BasicAuth()
		if !ok {
			id, secret = r.PostFormValue("client_id"), r.PostFormValue("client_secret")
		}
		if id != ClientID || secret != ClientSecret {
			answer(w, map[string]string{"error": "invalid_client"})
			return
		}
		code := r.PostFormValue("code")
		given, ok := p.codes[code]
		delete(p.codes, code)
		if !ok || given.request.Get("redirect_uri") != r.PostFormValue("redirect_uri") ||
			given.request.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
			answer(w, map[string]string{"error": "invalid_grant", "error_description": "cannot use the code " + code})
			return
		}
		fields := map[string]string{"access_token": rand.Text(), "token_type": "bearer"}
		p.tokens[fields["access_token"]] = given.user
		if strings.Contains(given.request.Get("scope"), "openid") {
			fields["id_token"] = p.idToken(given)
		}
		answer(w, fields)
	}
}

func answerOAuth(w http.ResponseWriter, fields map[string]string) {
	status := http.StatusOK
	if fields["error"] != "" {
		status = http.StatusBadRequest
	}
	writeJSON(w, status, fields)
}

// answerGitHub answers with a form, and with 200 even for an error.
func answerGitHub(w http.ResponseWriter, fields map[string]string) {
	form := url.Values{}
	for name, value := range fields {
		form.Set(name, value)
	}
	w.Header().Set("Content-Type", "application/x-www-form-urlencoded")
	_, _ = w.Write([]byte(form.Encode())) // It fails only for a client that has gone.
}

func (p *Provider) idToken(c consent) string {
	now, key := time.Now(), signingKey
	if c.user.Forged {
		key = strangersKey
	}
	claims := c.user.standard().
		with(Claims{"iss": p.URL, "aud": ClientID, "nonce": c.request.Get("nonce"), "iat": now.Unix(), "exp": now.Add(time.Hour).Unix()}).
		with(c.user.Token)
	return must.Get(jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims(claims)).SignedString(key()))
}

func (p *Provider) tell(about func(User) Claims) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if u, ok := p.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]; ok {
			writeJSON(w, http.StatusOK, about(u).with(u.Info))
		} else {
			http.Error(w, "unknown token", http.StatusUnauthorized)
		}
	}
}

func (u User) standard() Claims {
	return Claims{"sub": strconv.FormatInt(u.ID, 10), "email": u.Name, "email_verified": true}
}

func (c Claims) with(changes Claims) Claims {
	maps.Copy(c, changes)
	maps.DeleteFunc(c, func(_ string, value any) bool { return value == nil })
	return c
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only for a client that has gone.
}
