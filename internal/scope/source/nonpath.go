package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stategraph/internal/scope"
)

// holdsLabels goes by the name of an argument, a local or a variable. Nearly every resource has the same tags, so one
// that happened to name a directory would have an edit there reach them all.
func holdsLabels(name string) bool {
	word := name[strings.LastIndexAny(name, "._")+1:]
	return word == "tags" || word == "labels" || word == "annotations"
}

// scanLabels takes no string for a path, unless a function reads it.
func (s *scanner) scanLabels(expr hclsyntax.Expression) {
	before := len(s.uses)
	s.scan(expr)
	s.uses = append(s.uses[:before], withoutMentions(s.uses[before:])...)
}

func withoutMentions(uses []use) []use {
	return slices.DeleteFunc(uses, func(u use) bool { return u.how == mentioned })
}

// isComputed is true of a resource's identifier, which is no path, and of where one of several archives is written,
// for which the reference is edge enough.
func (s *scanner) isComputed(expr hclsyntax.Expression) bool {
	var last hcl.Traversal
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		last = e.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		last = e.Traversal
	default:
		return false
	}
	attr, _ := last[len(last)-1].(hcl.TraverseAttr)
	root := rootOf(expr)
	address, ok := addressOf(root)
	if attr.Name == "output_path" {
		return strings.HasPrefix(address, "data.archive_file.")
	}
	isResource := ok && scope.KindOf(address) == scope.Resource && !s.isBound(root.RootName())
	return isResource && slices.Contains([]string{"arn", "id", "self_link"}, attr.Name)
}

// rootOf gives the traversal that indexes and attributes are applied to, if there is one.
func rootOf(expr hclsyntax.Expression) hcl.Traversal {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		return rootOf(e.Source)
	case *hclsyntax.IndexExpr:
		return rootOf(e.Collection)
	default:
		return nil
	}
}
