package graph

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

const maxName = 200

var validWorkspace = regexp.MustCompile(`^[\w.~@+=$&-]{1,200}$`)

// Name is what people call a state. It is written NAME, or NAME:WORKSPACE for another workspace than the default.
type Name struct {
	Name      string `json:"name"`
	Workspace string `json:"workspace"`
}

// ParseName reads NAME or NAME:WORKSPACE. It does not check them.
func ParseName(text string) Name {
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		return Name{Name: text[:i], Workspace: text[i+1:]}
	}
	return Name{Name: text, Workspace: config.DefaultWorkspace}
}

// NewName names a workspace of a state, or the default one if workspace is empty.
func NewName(name, workspace string) Name {
	return Name{Name: name, Workspace: cmp.Or(workspace, config.DefaultWorkspace)}
}

func (n Name) String() string {
	if n.Workspace == config.DefaultWorkspace && !strings.Contains(n.Name, ":") {
		return n.Name
	}
	return n.Name + ":" + n.Workspace
}

// Check says why a state cannot be given the name. Two slashes are kept for mirrors.
func (n Name) Check() error {
	name := n.Name
	switch {
	case uuid.Validate(name) == nil:
		return refusal.Invalid.Errorf("%s would be taken for a state's id: choose another name", diag.Quote(name))
	case !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) || len(name) > maxName || name != strings.TrimSpace(name) || !utf8.ValidString(name) ||
		strings.ContainsAny(name, ":*") || strings.Contains(name, "//") || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return refusal.Invalid.Errorf("%s cannot name a state: use one such as prod-network, of up to %d bytes, with a letter or a digit, no space at either end, and no :, *, // or line break", diag.Quote(name), maxName)
	case !validWorkspace.MatchString(n.Workspace):
		return refusal.Invalid.Errorf("%s cannot name a workspace: use letters, digits, dots, dashes and underscores", diag.Quote(n.Workspace))
	}
	return nil
}
