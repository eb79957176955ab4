// Package idp has an identity provider say who someone is: by OpenID Connect, or by a forge's OAuth. It keeps
// nothing, neither a sign-in that is under way nor a provider's token.
package idp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/oauth2"

	"stategraph/internal/auth"
)

// requestTime bounds each call to a provider, for which a person waits.
const requestTime = 10 * time.Second

var httpClient = &http.Client{Timeout: requestTime}

// Provider is a site that people sign in with.
type Provider interface {
	// ID is the provider's part of the console's addresses, and Label what people know it as.
	ID() string
	Label() string
	// Begin returns the address to send the browser to.
	Begin(ctx context.Context, a Attempt) (string, error)
	// Finish trades the code that the browser came back with. Only a refusal is fit to show to the person.
	Finish(ctx context.Context, a Attempt, code string) (auth.Account, error)
}

// Attempt is one browser's trip to a provider and back.
type Attempt struct {
	// Secret is known to that browser alone. The state, the nonce and PKCE's verifier all come from it, so any
	// server can finish what another began.
	Secret string
	// Callback is where the browser comes back to. Each provider has its own, so that none can answer for another.
	Callback string
}

// NewAttempt returns an attempt with a new secret.
func NewAttempt(callback string) Attempt { return Attempt{Secret: rand.Text(), Callback: callback} }

// Owns reports whether the state that a browser came back with is this attempt's.
func (a Attempt) Owns(state string) bool {
	return a.Secret != "" && subtle.ConstantTimeCompare([]byte(state), []byte(a.state())) == 1
}

func (a Attempt) state() string    { return a.derive("state") }
func (a Attempt) nonce() string    { return a.derive("nonce") }
func (a Attempt) verifier() string { return a.derive("verifier") }

func (a Attempt) derive(purpose string) string {
	sum := sha256.Sum256([]byte(purpose + " " + a.Callback + " " + a.Secret))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Client is this server's registration with a provider.
type Client struct{ ID, Secret string }

// grant is the authorization code grant with PKCE, which all of the providers use.
type grant struct {
	client   Client
	endpoint oauth2.Endpoint
	scopes   []string
}

func (g grant) config(a Attempt) *oauth2.Config {
	return &oauth2.Config{ClientID: g.client.ID, ClientSecret: g.client.Secret, Endpoint: g.endpoint, Scopes: g.scopes, RedirectURL: a.Callback}
}

func (g grant) begin(a Attempt, more ...oauth2.AuthCodeOption) string {
	return g.config(a).AuthCodeURL(a.state(), append(more, oauth2.S256ChallengeOption(a.verifier()))...)
}

func (g grant) finish(ctx context.Context, a Attempt, code string) (*oauth2.Token, error) {
	token, err := g.config(a).Exchange(context.WithValue(ctx, oauth2.HTTPClient, httpClient), code, oauth2.VerifierOption(a.verifier()))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Not its text, which may quote the request, code and all.
		return nil, fmt.Errorf("trade the code: the provider answered %s, with the error %.80q; check the client's id and secret", refused.Response.Status, refused.ErrorCode)
	} else if err != nil {
		return nil, fmt.Errorf("trade the code: %w", err)
	}
	return token, nil
}
