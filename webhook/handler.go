package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"
)

// storeTimeout is the longest that any forge waits for an answer.
const storeTimeout = 30 * time.Second

// dialect is what differs between forges.
type dialect interface {
	// verifier returns the test that the body must pass, or an error if the headers alone rule it out.
	verifier(http.Header) (func(body []byte) bool, error)
	// translate reads a verified request. For an event of no interest, its error wraps ErrIgnored.
	translate(h http.Header, body []byte) (Delivery, error)
}

type handler struct {
	dialect dialect
	store   Store
	log     *slog.Logger
}

func newHandler(d dialect, store Store, log *slog.Logger) (http.Handler, error) {
	if store == nil {
		return nil, errors.New("the webhook handler needs a store")
	}
	return &handler{dialect: d, store: store, log: cmp.Or(log, slog.Default())}, nil
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, message := h.receive(w, r)
	if status >= http.StatusBadRequest && status < http.StatusInternalServerError {
		h.log.WarnContext(r.Context(), "webhook turned away", "delivery", claimedID(r.Header), "code", status, "reason", message, "from", r.RemoteAddr)
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	fmt.Fprintln(w, message)
}

// claimedID is the delivery's id as the headers give it. It may be a stranger's text, and is only for the log.
func claimedID(h http.Header) string {
	return fmt.Sprintf("%.*s", maxID, cmp.Or(h.Get("X-GitHub-Delivery"), h.Get("Idempotency-Key"), h.Get("Webhook-Id")))
}

var tooLarge = fmt.Sprintf("the body is larger than %d MiB", MaxBody>>20)

func isTooLarge(err error) bool { return errors.As(err, new(*http.MaxBytesError)) }

func (h *handler) receive(w http.ResponseWriter, r *http.Request) (status int, message string) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return http.StatusMethodNotAllowed, "webhooks are sent with POST"
	}
	if r.ContentLength > MaxBody {
		return http.StatusRequestEntityTooLarge, tooLarge
	}
	limited := http.MaxBytesReader(w, r.Body, MaxBody)
	verify, err := h.dialect.verifier(r.Header)
	if err != nil {
		// Only reading tells the size of a chunked body. None of it is kept.
		if r.ContentLength < 0 {
			if _, err := io.Copy(io.Discard, limited); isTooLarge(err) {
				return http.StatusRequestEntityTooLarge, tooLarge
			}
		}
		return http.StatusUnauthorized, err.Error()
	}
	// The buffer grows with what arrives: Content-Length is still a stranger's word.
	body, err := io.ReadAll(limited)
	if isTooLarge(err) {
		return http.StatusRequestEntityTooLarge, tooLarge
	}
	if err != nil {
		return http.StatusBadRequest, "the body was cut short"
	}
	if !verify(body) {
		return http.StatusUnauthorized, "the signature is wrong: check that the forge and this server have the same webhook secret"
	}

	d, err := h.dialect.translate(r.Header, body)
	if err == nil {
		err = d.validate()
	}
	if err == nil {
		return h.keep(r.Context(), d)
	}
	if observer, ok := h.store.(Observer); ok {
		observer.Skipped(d.ID, d.Repo.Path, err)
	}
	if errors.Is(err, ErrIgnored) {
		return http.StatusOK, err.Error()
	}
	return http.StatusBadRequest, err.Error()
}

func (h *handler) keep(ctx context.Context, d Delivery) (status int, message string) {
	// A forge that hangs up does not send the delivery again, so it is stored all the same.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	switch err := h.store.StoreDelivery(ctx, d); {
	case err == nil:
		return http.StatusOK, "stored"
	case errors.Is(err, ErrIgnored):
		return http.StatusOK, err.Error()
	case errors.Is(err, ErrRefused):
		return http.StatusForbidden, err.Error()
	default:
		h.log.ErrorContext(ctx, "webhook not stored", "delivery", d.ID, "repo", d.Repo.Path, "error", err)
		return http.StatusInternalServerError, "the delivery could not be stored: send it again"
	}
}
