package protocol

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// MaxLogSteps is how many steps one attempt's log may have.
const MaxLogSteps = 100_000

// LogChunk is the next piece of one step's output, already masked. One without text tells of the step's start or end.
type LogChunk struct {
	// Seq counts from 0 within an attempt, so that a repeated chunk is stored once.
	Seq int `json:"seq"`
	// Step travels beside the text, so nothing that a program prints can start or end a step.
	Step LogStep `json:"step"`
	Text string  `json:"text,omitempty"`
}

// Check refuses a chunk that no worker would send.
func (c LogChunk) Check() error {
	within := func(n, end int) bool { return n >= 0 && n < end }
	switch s := c.Step; {
	case !within(c.Seq, math.MaxInt32):
		return fmt.Errorf("a log has no chunk %d", c.Seq)
	case !within(s.Number, MaxLogSteps):
		return fmt.Errorf("a log has no step %d", s.Number)
	case s.Task != nil && !within(*s.Task, math.MaxInt32):
		return fmt.Errorf("a run has no task %d", *s.Task)
	case !slices.Contains([]Outcome{"", Succeeded, Failed, Interrupted, Skipped}, s.Outcome):
		return fmt.Errorf("a step cannot have the outcome %.40q", s.Outcome)
	}
	return nil
}

// LogStep is a step as it stood when a chunk was sent. Its times are by the worker's clock.
type LogStep struct {
	// Number counts from 0 within an attempt, in the order of starting.
	Number int `json:"number"`
	// Task is nil for a hook or a builder's script.
	Task *int `json:"task,omitempty"`
	// Label says where it ran, such as "app:default" or "hooks", and Name what, such as "init".
	Label     string    `json:"label"`
	Name      string    `json:"name"`
	StartedAt time.Time `json:"started_at"`
	// EndedAt and Outcome are set once it has ended.
	EndedAt *time.Time `json:"ended_at,omitempty"`
	Outcome Outcome    `json:"outcome,omitempty"`
}

// LogPrinter writes a log's chunks as one text, in which each line starts with its step's label.
type LogPrinter struct {
	// Its Flush returns any error.
	*bufio.Writer
	// midLine is true when step has left a line unfinished.
	midLine bool
	step    int
}

// Print writes the next chunk.
func (p *LogPrinter) Print(chunk LogChunk) {
	for line := range strings.Lines(chunk.Text) {
		var lead string
		if p.midLine && p.step != chunk.Step.Number {
			lead, p.midLine = "\n", false
		}
		if !p.midLine {
			lead += "[" + chunk.Step.Label + "] "
		}
		_, _ = p.WriteString(lead + line)
		p.midLine, p.step = !strings.HasSuffix(line, "\n"), chunk.Step.Number
	}
}
