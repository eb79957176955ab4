package idptest

import (
	"context"
	"net/http"
	"net/url"
)

// Consent stands in for a browser that is sent to a provider, and returns the address that it is sent back to.
func Consent(ctx context.Context, address string) (*url.URL, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	// Not a client, which would follow the redirect.
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return resp.Location()
}
