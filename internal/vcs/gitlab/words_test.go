package gitlab

import (
	"net/http"
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestRefusalsAreInPlainWords(t *testing.T) {
	for body, want := range map[string]string{
		`{"message": "400 Bad request - Note is blank"}`:                          "Bad request - Note is blank",
		`{"message": {"note": ["is too long", "is rude"], "at": ["is missing"]}}`: "at is missing; note is too long, is rude",
		`{"message": {"base": ["It cannot be merged"]}}`:                          "It cannot be merged",
		`{"message": ["one", "two"]}`:                                             "one, two",
		`{"error": "state is invalid"}`:                                           "state is invalid",
		`{"error": "invalid_token", "error_description": "Token is\nexpired."}`:   "Token is expired.",
		`{"message": null}`:                                                       "Bad Request",
		`{"message": 7}`:                                                          "Bad Request",
		`Retry later`:                                                             "Retry later",
		`<html>`:                                                                  "Bad Request",
		``:                                                                        "Bad Request",
	} {
		verify.Equal(t, wordsOf(http.StatusBadRequest, []byte(body)), want)
	}
}
