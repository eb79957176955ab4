// Package refusal tells a request that is turned down from one that went wrong. A refusal's text is for whoever
// asked: it says why, and what to do. Any other error is for the server's log.
package refusal

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
)

// Kind is the reason for a refusal, in a word that programs can test.
type Kind string

// The kinds of refusal.
const (
	// Invalid is input that is wrong whatever the server holds.
	Invalid Kind = "invalid"
	// Unauthenticated is a missing or dead key, and Forbidden one that may not do this.
	Unauthenticated Kind = "unauthenticated"
	Forbidden       Kind = "forbidden"
	NotFound        Kind = "not_found"
	// Conflict is input that does not fit what the server holds.
	Conflict Kind = "conflict"
	Locked   Kind = "locked"
	TooLarge Kind = "too_large"
	TimedOut Kind = "timed_out"
	// Busy is worth another try.
	Busy Kind = "busy"
	// Unavailable waits for the server's operator.
	Unavailable Kind = "unavailable"
)

// Error is a refusal.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a refusal of this kind.
func (k Kind) Errorf(format string, args ...any) error {
	return &Error{Kind: k, Message: fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of a refusal, or "" for any other error.
func KindOf(err error) Kind {
	if r, ok := errors.AsType[*Error](err); ok {
		return r.Kind
	}
	return ""
}

var statuses = map[Kind]int{
	Invalid:         http.StatusBadRequest,
	Unauthenticated: http.StatusUnauthorized,
	Forbidden:       http.StatusForbidden,
	NotFound:        http.StatusNotFound,
	Conflict:        http.StatusConflict,
	TooLarge:        http.StatusRequestEntityTooLarge,
	Locked:          http.StatusLocked,
	Busy:            http.StatusTooManyRequests,
	Unavailable:     http.StatusServiceUnavailable,
	TimedOut:        http.StatusGatewayTimeout,
}

// Status is the HTTP status that says this. For what is no refusal, it is that of a fault.
func (k Kind) Status() int { return cmp.Or(statuses[k], http.StatusInternalServerError) }
