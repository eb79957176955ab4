package gitlab

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"stategraph/internal/vcs/adapter"
)

// wordsOf says plainly what the body of a refusal does. A proxy's page of HTML says no more than the status.
func wordsOf(status int, body []byte) string {
	var reply struct {
		Message     json.RawMessage `json:"message"`
		Error       json.RawMessage `json:"error"`
		Description string          `json:"error_description"`
	}
	words := strings.TrimSpace(string(body))
	if json.Unmarshal(body, &reply) == nil || strings.HasPrefix(words, "<") {
		words = cmp.Or(flatten(reply.Message), reply.Description, flatten(reply.Error))
	}
	words = strings.TrimPrefix(words, strconv.Itoa(status)+" ")
	return adapter.Shorten(adapter.OneLine(cmp.Or(words, http.StatusText(status))), maxQuote)
}

// flatten reads a message, which is a text, a list of them, or what is wrong with each field: "note is too long".
func flatten(message json.RawMessage) string {
	var (
		text   string
		list   []json.RawMessage
		fields map[string]json.RawMessage
		parts  []string
	)
	switch {
	case json.Unmarshal(message, &text) == nil:
		return text
	case json.Unmarshal(message, &list) == nil:
		for _, item := range list {
			parts = append(parts, flatten(item))
		}
		return strings.Join(parts, ", ")
	case json.Unmarshal(message, &fields) == nil:
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			// These two stand for the request as a whole.
			if name == "base" || name == "error" {
				parts = append(parts, flatten(fields[name]))
			} else {
				parts = append(parts, name+" "+flatten(fields[name]))
			}
		}
	}
	return strings.Join(parts, "; ")
}
