package console

import (
	"fmt"
	"html/template"

	"stategraph/internal/auth"
)

// showing is one rendering of a page.
type showing struct {
	*Call
	problem string
}

// funcs are what every template can call, besides the templates in parts.html.
func (s *showing) funcs() template.FuncMap {
	return template.FuncMap{
		// Links, as in {{href "runs" .ID}} and {{href "runs" | param "status" "failed"}}.
		"href":     func(segments ...any) Link { return s.Link(texts(segments)...) },
		"root":     func(segments ...any) Link { return s.Root(texts(segments)...) },
		"pullHref": func(repository string, number int) Link { return s.PullLink(repository, number) },
		"param":    func(name string, value any, l Link) Link { return l.With(name, fmt.Sprint(value)) },
		// here is this page, from the start of its listing.
		"here":  func() Link { return s.Here().With(afterParam, "") },
		"asset": func(name string) (Link, error) { return s.asset(name) },

		// typed is what a field of the form or the query held, for showing it again.
		"typed":    func(name string) string { return s.Request.Form.Get(name) },
		"can":      func(do auth.Capability) bool { return s.Can(do) },
		"operator": func() bool { return s.Principal.Key.Operator },
		"tenant":   func() string { return s.Grant.Tenant.Name },

		"ago": ago, "stamp": stamp, "span": Span, "number": Number, "plural": Plural, "short": short,

		// These are for the layout and the parts.
		"frame":     func() frame { return s.frame() },
		"problem":   func() string { return sentence(s.problem) },
		"formToken": func() string { return s.formToken() },
		"ticked":    ticked,
	}
}

func texts(values []any) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = fmt.Sprint(v)
	}
	return all
}
