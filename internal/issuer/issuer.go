// Package issuer makes the server an OpenID issuer: it signs tokens that say which run holds them, and publishes
// the keys that a cloud checks them with.
package issuer

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/google/uuid"
)

// The routes, under the issuer's URL. Neither needs a sign-in.
const (
	DiscoveryRoute = "/.well-known/openid-configuration"
	KeysRoute      = "/.well-known/jwks.json"
)

const (
	// algorithm is the one that AWS, Google Cloud and Azure all take.
	algorithm = jose.RS256
	// shortLife is for a token that the worker trades at once.
	shortLife = 5 * time.Minute
	// longLife is for Azure, whose providers trade the token themselves whenever they first meet a service.
	longLife            = time.Hour
	azureAudiencePrefix = "api://"
	// skew backdates a token, as Google refuses one whose issue time is not in its own past.
	skew = time.Minute
)

// Issuer signs for the runs of all tenants, and publishes the keys. A token's subject says whose run it is.
type Issuer struct {
	// URL is the server's public one, with no slash at its end.
	URL  string
	Keys Keys
	Log  *slog.Logger
}

// Token returns a signed statement of an identity, good for one audience.
func (i *Issuer) Token(ctx context.Context, id Identity, audience string) (string, error) {
	key, err := i.Keys.signing(ctx)
	if err != nil {
		return "", err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", fmt.Errorf("use the signing key: %w", err)
	}
	now, life := time.Now(), shortLife
	if strings.HasPrefix(audience, azureAudiencePrefix) {
		life = longLife
	}
	standard := jwt.Claims{
		Issuer: i.URL, Subject: id.Subject(), Audience: jwt.Audience{audience}, ID: uuid.NewString(),
		IssuedAt: jwt.NewNumericDate(now.Add(-skew)), NotBefore: jwt.NewNumericDate(now.Add(-skew)), Expiry: jwt.NewNumericDate(now.Add(life)),
	}
	token, err := jwt.Signed(signer).Claims(standard).Claims(id.claims()).Serialize()
	if err != nil {
		return "", fmt.Errorf("sign an identity token: %w", err)
	}
	i.Log.Info("issued an identity token", "run", id.Run, "subject", standard.Subject, "audience", audience, "jti", standard.ID)
	return token, nil
}

type discovery struct {
	Issuer        string   `json:"issuer"`
	KeysURL       string   `json:"jwks_uri"`
	ResponseTypes []string `json:"response_types_supported"`
	SubjectTypes  []string `json:"subject_types_supported"`
	Algorithms    []string `json:"id_token_signing_alg_values_supported"`
	Scopes        []string `json:"scopes_supported"`
	Claims        []string `json:"claims_supported"`
}

// ServeDiscovery answers at DiscoveryRoute.
func (i *Issuer) ServeDiscovery(w http.ResponseWriter, _ *http.Request) {
	publish(w, discovery{
		Issuer: i.URL, KeysURL: i.URL + KeysRoute,
		ResponseTypes: []string{"id_token"}, SubjectTypes: []string{"public"}, Algorithms: []string{string(algorithm)}, Scopes: []string{"openid"},
		Claims: []string{
			"iss", "sub", "aud", "jti", "iat", "nbf", "exp", "tenant", "tenant_id", "repository", "repository_id", "operation",
			"environment", "directory", "workspace", "fork", "run_id", "pull_request", "dest_branch", "commit",
		},
	})
}

// ServeKeys answers at KeysRoute.
func (i *Issuer) ServeKeys(w http.ResponseWriter, r *http.Request) {
	keys, err := i.Keys.published(r.Context())
	if err != nil {
		i.Log.Warn("cannot publish the signing keys", "error", err)
		http.Error(w, "the server could not read its keys just now; its log says why", http.StatusServiceUnavailable)
		return
	}
	publish(w, jose.JSONWebKeySet{Keys: keys})
}

func publish[T any](w http.ResponseWriter, document T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "public, max-age=300")
	_ = json.NewEncoder(w).Encode(document) // It fails only when the reader has gone.
}
