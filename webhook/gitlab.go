package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
)

// GitLabHook is a secret token, and the store that takes what is sent with it. GitLab does not sign its payloads,
// so it is for the store to refuse a project that the secret has no say over.
type GitLabHook struct {
	// Secret matches nothing if it is blank.
	Secret string
	Store  Store
}

// NewGitLab returns the handler for GitLab's project and group webhooks. It calls hooks for each request, and gives
// the delivery to the store whose secret is in X-Gitlab-Token. If several share that secret, each is tried until
// one neither refuses nor ignores it. It answers:
//
//   - 200 once the delivery is stored, or when there is nothing to do, since GitLab disables a hook that keeps failing;
//   - 400 to a body that it cannot use;
//   - 401 unless the token is one of the secrets;
//   - 403 when the store refuses the delivery, and 500 when the store or hooks fails;
//   - 405 to anything but a POST, and 413 to a body larger than [MaxBody].
//
// A nil log means [slog.Default].
func NewGitLab(hooks func(context.Context) ([]GitLabHook, error), log *slog.Logger) (http.Handler, error) {
	if hooks == nil {
		return nil, errors.New("the GitLab webhook handler needs a source of secrets")
	}
	log = cmp.Or(log, slog.Default())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var matched gitLabStores
		if token := r.Header.Get("X-Gitlab-Token"); token != "" {
			all, err := hooks(r.Context())
			if err != nil {
				log.ErrorContext(r.Context(), "webhook secrets not read", "error", err)
				http.Error(w, "the token could not be checked: send the delivery again", http.StatusInternalServerError)
				return
			}
			matched = matchGitLabToken(token, all)
		}
		(&handler{dialect: gitLab{known: len(matched) > 0}, store: matched, log: log}).ServeHTTP(w, r)
	}), nil
}

// matchGitLabToken compares digests, and all of them, so that its time tells neither a secret's length nor its place.
func matchGitLabToken(token string, hooks []GitLabHook) (matched gitLabStores) {
	claimed := sha256.Sum256([]byte(token))
	for _, hook := range hooks {
		// HTTP drops the blanks around a header's value.
		secret := strings.TrimSpace(hook.Secret)
		if sum := sha256.Sum256([]byte(secret)); subtle.ConstantTimeCompare(claimed[:], sum[:]) == 1 && secret != "" {
			matched = append(matched, hook.Store)
		}
	}
	return matched
}

// gitLabStores are the stores of one secret.
type gitLabStores []Store

func (stores gitLabStores) StoreDelivery(ctx context.Context, d Delivery) error {
	err := ErrRefused
	for _, store := range stores {
		if err = store.StoreDelivery(ctx, d); !errors.Is(err, ErrRefused) && !errors.Is(err, ErrIgnored) {
			break
		}
	}
	return err
}

func (stores gitLabStores) Skipped(id, repository string, why error) {
	for _, store := range stores {
		if observer, ok := store.(Observer); ok {
			observer.Skipped(id, repository, why)
		}
	}
}

// gitLab is the dialect of one request, whose token has been looked up.
type gitLab struct{ known bool }

func (g gitLab) verifier(h http.Header) (func(body []byte) bool, error) {
	switch {
	case h.Get("X-Gitlab-Token") == "":
		return nil, errors.New("the X-Gitlab-Token header is missing: give the webhook a secret token on GitLab")
	case !g.known:
		return nil, errors.New("the token is wrong: check that GitLab's secret token is this server's webhook secret")
	}
	return func([]byte) bool { return true }, nil
}

func (gitLab) translate(h http.Header, body []byte) (Delivery, error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	d, err := translateGitLab(body)
	// X-Gitlab-Webhook-UUID changes on a resend, and X-Gitlab-Event-UUID is shared by the events of one cause. A
	// GitLab too old to send a key sends the same body again.
	d.ID = cmp.Or(h.Get("Idempotency-Key"), h.Get("Webhook-Id"), fmt.Sprintf("sha256:%x", sha256.Sum256(body)))
	return d, err
}
