//go:build system && linux

package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// API calls the API server as one user. It shares no code with the executor's client, which it is there to check.
type API struct {
	url, token string
	client     *http.Client
}

// Core is the path of something in the core group, such as "pods" or "pods/NAME/status".
func Core(namespace, resource string) string {
	return "/api/v1/namespaces/" + namespace + "/" + resource
}

// In is [Core] for another group, such as "batch".
func In(group, namespace, resource string) string {
	return "/apis/" + group + "/v1/namespaces/" + namespace + "/" + resource
}

// Do sends one object and decodes the answer into another; either may be nil. A refusal is an [apierrors.StatusError].
func (a API) Do(ctx context.Context, method, path string, in, out any) error {
	body, err := a.open(ctx, method, path, in)
	if err != nil {
		return err
	}
	defer body.Close()
	if out == nil {
		_, err = io.Copy(io.Discard, body)
		return err
	}
	return json.NewDecoder(body).Decode(out)
}

func (a API) open(ctx context.Context, method, path string, in any) (io.ReadCloser, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, a.url+path, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+a.token)
	req.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/strategic-merge-patch+json")
	}
	resp, err := a.client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	var refusal apierrors.StatusError
	if err := json.NewDecoder(resp.Body).Decode(&refusal.ErrStatus); err != nil {
		return nil, fmt.Errorf("%s %s: %s", method, path, resp.Status)
	}
	return nil, &refusal
}

// Get reads one object.
func Get[T any](ctx context.Context, a API, path string) (object T, err error) {
	err = a.Do(ctx, http.MethodGet, path, nil, &object)
	return object, err
}

// List reads a collection.
func List[T any](ctx context.Context, a API, path string) ([]T, error) {
	list, err := Get[struct{ Items []T }](ctx, a, path)
	return list.Items, err
}

// As returns the API as a service account sees it.
func (a API) As(ctx context.Context, namespace, account string) (API, error) {
	var request authenticationv1.TokenRequest
	err := a.Do(ctx, http.MethodPost, Core(namespace, "serviceaccounts/"+account+"/token"), request, &request)
	a.token = request.Status.Token
	return a, err
}
