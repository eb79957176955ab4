package report

import (
	"fmt"
	"slices"
	"strings"

	"stategraph/dirspace"
	"stategraph/internal/protocol"
	"stategraph/internal/shellword"
)

// maxRadii is how many dirspaces of one comment show their blast radius.
const maxRadii = 5

// radii says what depends on the instances that plans replace or destroy. Each is a block of its own, so that a
// short comment can drop some.
func radii(entries []entry) []string {
	var blocks []string
	for _, e := range entries {
		if e.changes != nil && e.Result.Radius != nil {
			blocks = append(blocks, radius(e.Key(), e.changes, e.Result.Radius))
		}
	}
	if more := len(blocks) - maxRadii; more > 0 {
		blocks = append(blocks[:maxRadii], fmt.Sprintf("%s %s a blast radius too, which `stategraph blast-radius` lists.",
			count(more, "more dirspace"), pick(more, "has", "have")))
	}
	return blocks
}

func radius(key dirspace.Key, changes *protocol.Changes, r *protocol.Radius) string {
	lost := slices.Concat(changes.Destroy, changes.Replace)
	lines := []string{fmt.Sprintf("**Blast radius** of %s: %s in %s %s on what is replaced or destroyed.",
		named(key), count(r.Instances, "instance"), count(r.States, "state"), pick(r.Instances, "depends", "depend"))}
	for _, d := range r.Nearest {
		line := "- " + code(d.Address)
		if d.Dir != "" {
			line += " in " + named(dirspace.Key{Dir: d.Dir, Workspace: d.Workspace})
		}
		lines = append(lines, line)
	}
	if rest := r.Instances - len(r.Nearest); rest > 0 {
		address := "ADDRESS"
		if len(lost) == 1 {
			address = shellword.Quote(lost[0])
		}
		command := code("stategraph blast-radius " + address + " --state " + shellword.Quote(r.State))
		if len(r.Nearest) == 0 {
			return lines[0] + " In a terminal, " + command + " lists " + pick(rest, "it.", "them.")
		}
		lines = append(lines, fmt.Sprintf("- and %d more: in a terminal, %s lists them all", rest, command))
	}
	return strings.Join(lines, "\n")
}
