package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"stategraph/internal/scope"
)

const (
	// maxScopes is how many dirspaces of one comment explain their scope.
	maxScopes = 20
	// maxWhy is how many nodes of one scope are explained.
	maxWhy = 100
)

// scoped lists the plans that the graph engine has chosen a scope for.
func scoped(entries []entry) []entry {
	var found []entry
	for _, e := range entries {
		if e.Result != nil && e.Result.Scope != nil && !e.superseded {
			found = append(found, e)
		}
	}
	return found
}

// apart calls out what plans would change that is not in the pull request's diff.
func (w Writer) apart(entries []entry) []string {
	var blocks []string
	for _, e := range scoped(entries) {
		if reasons := e.Result.Scope.Apart; len(reasons) > 0 && e.changes != nil {
			blocks = append(blocks, fmt.Sprintf("> [!IMPORTANT]\n> The plan of %s also covers what this pull request does not change:\n%s",
				named(e.Key()), w.reasonList("> - ", reasons, listed)))
		}
	}
	return firstScopes(blocks)
}

// scopes says how much of its state each plan covers.
func (w Writer) scopes(entries []entry) []string {
	var blocks []string
	for _, e := range scoped(entries) {
		s := e.Result.Scope
		lines := []string{named(e.Key()) + " · " + s.Headline()}
		for _, why := range s.Widened[:min(len(s.Widened), listed)] {
			lines = append(lines, "- Widened: "+prose(why))
		}
		if more := len(s.Widened) - listed; more > 0 {
			lines = append(lines, "- Widened for "+count(more, "more reason"))
		}
		if len(s.LeftOut) > 0 {
			lines = append(lines, w.reasonList("- Left out: ", s.LeftOut, listed))
		}
		if len(s.Later) > 0 {
			lines = append(lines, "- Worked out after the apply: "+list(s.Later, code))
		}
		blocks = append(blocks, strings.Join(lines, "\n"))
	}
	return firstScopes(blocks)
}

func firstScopes(blocks []string) []string {
	if more := len(blocks) - maxScopes; more > 0 {
		return append(blocks[:maxScopes], fmt.Sprintf("The full log has the same for %s.", count(more, "more dirspace")))
	}
	return blocks
}

// scopeDetails says why each node is in its plan.
func (w Writer) scopeDetails(entries []entry) []detail {
	var details []detail
	for _, e := range scoped(entries) {
		if why := e.Result.Scope.Why; len(why) > 0 && len(details) < maxScopes {
			details = append(details, detail{summary: summaryOf(e.Key()) + ": why each block is in the plan", body: w.reasonList("- ", why, maxWhy)})
		}
	}
	return details
}

func (w Writer) reasonList(bullet string, reasons []scope.Reason, most int) string {
	var lines []string
	for _, r := range reasons[:min(len(reasons), most)] {
		lines = append(lines, bullet+code(r.Address)+" "+w.phrase(r.Text))
	}
	if more := len(reasons) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("%s%d more", bullet, more))
	}
	return strings.Join(lines, "\n")
}

// pullAtEnd is how a worker, which does not know the forge, names a pull request.
var pullAtEnd = regexp.MustCompile(`(?s)^(.+) pull request #(\d{1,9})$`)

// phrase shows a reason, with the pull request that it ends in as a link.
func (w Writer) phrase(text string) string {
	match := pullAtEnd.FindStringSubmatch(text)
	if match == nil {
		return prose(text)
	}
	number, _ := strconv.Atoi(match[2]) // Nine digits always fit.
	return prose(match[1]) + " " + w.Pull(number)
}
