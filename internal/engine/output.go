package engine

import (
	"regexp"
	"strings"
)

var (
	// banner is what every command prints first when the machine's CLI configuration is at fault.
	banner = regexp.MustCompile(`(?m)^There are some problems with the CLI configuration:\n(?:[╷│╵].*\n|\n)*` +
		`(?:As a result of the above problems, .*\n+)?`)
	accountStart = regexp.MustCompile(`(?m)^(?:Note: Objects have changed outside of |\w+ will perform the following actions:|` +
		`No changes\. |Changes to Outputs:|Warning: )`)
	progressLine = regexp.MustCompile(`(?m)^\S.*: (?:Refreshing state\.\.\.|Reading\.\.\.|Still reading\.\.\.|Read complete after |Preparing import\.\.\.).*\n`)
	trailer      = regexp.MustCompile(`(?m)^(?:─+\n+)?Saved the plan to:\s.*\n+To perform exactly these actions,[^:]*:\n.*\n?`)
)

// WithoutBanner drops the engine's complaints about the CLI configuration, which only an operator can mend.
func WithoutBanner(output string) string { return banner.ReplaceAllString(output, "") }

// PlanAccount cuts a plan's output down to its changes and warnings. This is for people only: counts come from the
// JSON, and wording that is not known here is left in.
func PlanAccount(output string) string {
	output = progressLine.ReplaceAllString(output, "")
	if at := accountStart.FindStringIndex(output); at != nil {
		output = output[at[0]:]
	}
	if strings.Contains(output, "Saved the plan to:") {
		output = trailer.ReplaceAllString(output, "")
	}
	return output
}
