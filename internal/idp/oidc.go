package idp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"stategraph/internal/auth"
)

// OIDCOptions says which OpenID provider to use, and whom of its people to believe.
type OIDCOptions struct {
	Issuer string
	Client Client
	// Label defaults to "single sign-on".
	Label string
	// Domains, unless empty, are the only ones whose addresses may sign in.
	Domains []string
	// TrustEmail believes an address of which the provider does not say whether it is verified.
	TrustEmail bool
}

type openID struct {
	OIDCOptions
	known     atomic.Pointer[discovery]
	discovery singleflight.Group
}

type discovery struct {
	provider *oidc.Provider
	grant    grant
}

// OIDC signs people in under their email addresses. It first calls the provider when someone does, so that a
// provider that is down does not keep a server from starting.
func OIDC(opts OIDCOptions) Provider { return &openID{OIDCOptions: opts} }

func (o *openID) ID() string    { return "oidc" }
func (o *openID) Label() string { return cmp.Or(o.OIDCOptions.Label, "single sign-on") }

// discover remembers only a success.
func (o *openID) discover(ctx context.Context) (*discovery, error) {
	if known := o.known.Load(); known != nil {
		return known, nil
	}
	_, err, _ := o.discovery.Do("", func() (any, error) {
		// Others may be waiting, so this outlives a browser that leaves.
		provider, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), httpClient), o.Issuer)
		if err != nil {
			return nil, fmt.Errorf("read the issuer's configuration: %w", err)
		}
		g := grant{client: o.Client, endpoint: provider.Endpoint(), scopes: []string{oidc.ScopeOpenID, "email"}}
		o.known.Store(&discovery{provider: provider, grant: g})
		return nil, nil
	})
	return o.known.Load(), err
}

func (o *openID) Begin(ctx context.Context, a Attempt) (string, error) {
	d, err := o.discover(ctx)
	if err != nil {
		return "", err
	}
	return d.grant.begin(a, oidc.Nonce(a.nonce())), nil
}

func (o *openID) Finish(ctx context.Context, a Attempt, code string) (auth.Account, error) {
	d, err := o.discover(ctx)
	if err != nil {
		return auth.Account{}, err
	}
	token, err := d.grant.finish(ctx, a, code)
	if err != nil {
		return auth.Account{}, err
	}
	who, err := d.verify(ctx, a, token)
	if err != nil {
		return auth.Account{}, fmt.Errorf("check the ID token: %w", err)
	}
	// Some providers keep the ID token thin, and tell the rest only when asked.
	if (who.Email == "" || who.verdict() == unsaid) && d.provider.UserInfoEndpoint() != "" {
		if who, err = d.complete(ctx, who, token); err != nil {
			return auth.Account{}, fmt.Errorf("ask for the user's claims: %w", err)
		}
	}
	return auth.Account{Issuer: o.Issuer, Subject: who.Subject, Name: who.Email}, o.admit(who)
}

func (d *discovery) verify(ctx context.Context, a Attempt, token *oauth2.Token) (who claims, err error) {
	raw, _ := token.Extra("id_token").(string) // A missing one fails as malformed.
	id, err := d.provider.Verifier(&oidc.Config{ClientID: d.grant.client.ID}).Verify(ctx, raw)
	if err == nil {
		err = id.Claims(&who)
	}
	switch {
	case err != nil:
		return who, err
	case id.Nonce != a.nonce():
		return who, errors.New("its nonce is that of another sign-in")
	case who.Party != "" && who.Party != d.grant.client.ID:
		return who, errors.New("it was issued to another client")
	}
	return who, nil
}

// complete takes the address and the verdict on it from one source, so that neither is paired with another's.
func (d *discovery) complete(ctx context.Context, who claims, token *oauth2.Token) (claims, error) {
	var more claims
	info, err := d.provider.UserInfo(oidc.ClientContext(ctx, httpClient), oauth2.StaticTokenSource(token))
	if err == nil {
		err = info.Claims(&more)
	}
	switch {
	case err != nil:
		return who, err
	case more.Subject != who.Subject:
		return who, errors.New("they are another user's")
	case more.Email == "":
		return who, nil
	}
	return more, nil
}
