package scope

import (
	"strconv"

	"stategraph/lockmgr"
)

// MaxReasons bounds each list of a [Summary] that is only for reading.
const MaxReasons = 1000

// Summary is a [Choice] as people and the lock rules see it.
type Summary struct {
	// Slice is what an apply locks.
	Slice lockmgr.Slice `json:"slice"`
	// Resources counts the managed instances in the scope, and Total those of the state. Both include what the plan adds.
	Resources int `json:"resources"`
	Total     int `json:"total"`
	// Widened says why the scope is larger than the change is known to need.
	Widened []string `json:"widened,omitempty"`
	// Why has a reason for each node of the slice: the seeds, the rest of the scope, then the context.
	Why []Reason `json:"why,omitempty"`
	// Apart holds the seeds that are no part of the change itself, and LeftOut what differs from the state but is not
	// planned. Their reasons say who last applied them.
	Apart   []Reason `json:"apart,omitempty"`
	LeftOut []Reason `json:"left_out,omitempty"`
	// Later lists the outputs, and the locals that feed only those, that are worked out after the apply. They gather
	// more than the change needs.
	Later []string `json:"later,omitempty"`
	// Owned is set if the plan was refused because other pull requests have applied parts of the slice.
	Owned []Ownership `json:"owned,omitempty"`
}

// Reason is a phrase about a node, such as "depends on aws_vpc.main".
type Reason struct {
	Address string `json:"address"`
	Text    string `json:"text"`
}

// Ownership is what an unmerged pull request has applied.
type Ownership struct {
	Pull      int      `json:"pull"`
	Addresses []string `json:"addresses"`
}

// Headline is the summary in a line, as in "scope: 5 of 3,200 resources".
func (s Summary) Headline() string {
	noun := " resources"
	if s.Total == 1 {
		noun = " resource"
	}
	return "scope: " + grouped(s.Resources) + " of " + grouped(s.Total) + noun
}

func grouped(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
