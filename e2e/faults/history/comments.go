package history

import (
	"regexp"
	"slices"
	"strings"
)

var (
	marker  = regexp.MustCompile(`^<!-- stategraph:\S+ -->\n`)
	runLink = regexp.MustCompile(`\[Full log\]\(\S+/runs/([-0-9a-f]+)\)`)
	askedBy = regexp.MustCompile("asked for by `([^`]+)`")
	lostBy  = regexp.MustCompile("The worker `([^`]+)` stopped answering")
)

// replies tells by its first words what a comment without a run can answer. A notice may also be posted unasked.
var replies = []struct {
	start  string
	verbs  []Verb
	notice bool
}{
	{"## Apply refused", []Verb{Apply}, false},
	{"There was nothing to apply", []Verb{Apply}, false},
	{"There is nothing to apply", []Verb{Apply}, false},
	{"The apply that was asked for did not go ahead", []Verb{Apply}, false},
	{"## Plan refused", []Verb{Plan}, true},
	{"There is nothing to plan", []Verb{Plan}, false},
	{"The plan that was asked for did not go ahead", []Verb{Plan}, false},
	{"## Unlock", []Verb{Unlock}, false},
	{"Nothing was unlocked", []Verb{Unlock}, false},
	{"Nothing was run: this pull request is closed", []Verb{Plan, Apply}, false},
	{"## The repository could not be read", []Verb{Plan, Apply}, true},
}

func group(re *regexp.Regexp, text string) string {
	if m := re.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// Starts reports whether the comment is Stategraph's, and begins with some words.
func (c Comment) Starts(words string) bool {
	return c.Verb == "" && strings.HasPrefix(marker.ReplaceAllString(c.Body, ""), words)
}

// Run is the id of the run whose result the comment is, if any.
func (c Comment) Run() string { return group(runLink, c.Body) }

// LostWorker is the worker that the comment says has vanished in an apply, if any.
func (c Comment) LostWorker() string { return group(lostBy, c.Body) }

func (c Comment) isApplyResult() bool { return c.Run() != "" && c.Starts("## Appl") }

// says reports whether a result's table gives a root an outcome.
func (c Comment) says(root, outcome string) bool {
	return strings.Contains(c.Body, "| `"+root+"` | "+outcome+" |")
}

// Answers reports whether the comment could be the answer to an earlier command.
func (c Comment) Answers(command Comment) bool {
	if c.Run() != "" {
		return group(askedBy, c.Body) == command.Author
	}
	for _, r := range replies {
		if c.Starts(r.start) {
			return slices.Contains(r.verbs, command.Verb)
		}
	}
	return false
}

// needsCommand reports whether Stategraph writes such a comment only when asked.
func (c Comment) needsCommand() bool {
	if c.Run() != "" {
		return askedBy.MatchString(c.Body)
	}
	for _, r := range replies {
		if c.Starts(r.start) {
			return !r.notice
		}
	}
	return false
}

func (c Comment) headline() string {
	line, _, _ := strings.Cut(marker.ReplaceAllString(c.Body, ""), "\n")
	return line
}

// checkAnswers pairs commands with answers. Most refusals do not name their command, so any pairing will do.
func (c *checker) checkAnswers(p Pull) {
	var (
		commands, answers []int
		// A lost apply's later result goes on from its first, and is no second answer.
		sequel = map[int]bool{}
		lost   = map[string]bool{}
		posted = map[string]bool{}
	)
	for i, comment := range p.Comments {
		if m := marker.FindString(comment.Body); m != "" && posted[m] {
			c.blame(AnsweredTwice, "#%d has %q twice", p.Number, comment.headline())
		} else {
			posted[m] = true
		}
		if run := comment.Run(); run != "" {
			sequel[i], lost[run] = lost[run], comment.LostWorker() != ""
		}
		if comment.Acknowledged {
			commands = append(commands, i)
		} else if comment.needsCommand() && !sequel[i] {
			answers = append(answers, i)
		}
	}
	fits := func(command, answer int) bool {
		return command < answer && p.Comments[command].Sent && !sequel[answer] && p.Comments[answer].Answers(p.Comments[command])
	}
	for _, i := range unpaired(commands, len(p.Comments), fits) {
		c.blame(CommandLost, "#%d has no answer to the %s by %s", p.Number, p.Comments[i].Verb, p.Comments[i].Author)
	}
	for _, i := range unpaired(answers, len(p.Comments), func(answer, command int) bool { return fits(command, answer) }) {
		c.blame(AnsweredTwice, "#%d has no command left for its comment %d, %q", p.Number, i+1, p.Comments[i].headline())
	}
}

// unpaired gives as many as it can of some items a partner of their own below n, and returns the rest.
func unpaired(items []int, n int, fits func(item, partner int) bool) (rest []int) {
	taken := map[int]int{}
	var pair func(item int, tried map[int]bool) bool
	pair = func(item int, tried map[int]bool) bool {
		for partner := range n {
			if tried[partner] || !fits(item, partner) {
				continue
			}
			tried[partner] = true
			if rival, ok := taken[partner]; !ok || pair(rival, tried) {
				taken[partner] = item
				return true
			}
		}
		return false
	}
	for _, item := range items {
		if !pair(item, map[int]bool{}) {
			rest = append(rest, item)
		}
	}
	return rest
}

// excuses are the only reasons for which a run may fail. Every plan and apply of the suite would work by itself.
var excuses = []string{
	"No result was reported, so what was applied is unknown", "An operator confirmed", "The run's worker vanished",
	// The graph engine refuses a plan that another pull request's merge has overtaken.
	"which this checkout lacks",
}

func (c *checker) checkFailures(p Pull) {
	for _, comment := range p.Comments {
		excused := slices.ContainsFunc(excuses, func(excuse string) bool { return strings.Contains(comment.Body, excuse) })
		// The headline counts a refused root as failed.
		refused := strings.Contains(comment.Body, "| 🔒 Refused |") && !strings.Contains(comment.Body, "| ❌ Failed |")
		if comment.Run() != "" && strings.Contains(comment.headline(), "failed") && !excused && !refused {
			c.blame(RunFailed, "#%d says:\n%s", p.Number, comment.Body)
		}
	}
}
