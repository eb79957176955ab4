package local

import (
	"bytes"
	"io"
	"regexp"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
)

// commandLine matches the line that a workflow logs as it starts one of the engine's commands.
var commandLine = regexp.MustCompile(`^\$ \S+ (\w+)\n$`)

func commandOf(line []byte) string {
	if match := commandLine.FindSubmatch(line); match != nil {
		return string(match[1])
	}
	return ""
}

// planLog keeps what the engine's last plan printed.
type planLog struct {
	text     bytes.Buffer
	planning bool
}

func (l *planLog) Write(lines []byte) (int, error) {
	if command := commandOf(lines); command != "" {
		if l.planning = command == "plan"; l.planning {
			l.text.Reset()
		}
	} else if l.planning {
		l.text.Write(lines)
	}
	return len(lines), nil
}

// whole returns a plan's output with its middle, which a result has lost if it is long. Nobody should approve
// what they could not read.
func (l *planLog) whole(output string) string {
	if len(output) > protocol.MaxOutput/2 && l.text.Len() > len(output) {
		return engine.PlanAccount(l.text.String())
	}
	return output
}

// applyLog passes on what follows the init of an apply, which begins with the id of its transaction.
type applyLog struct {
	out   io.Writer
	begun bool
}

// Write never fails: that nobody is reading is no reason to stop an apply.
func (l *applyLog) Write(lines []byte) (int, error) {
	if command := commandOf(lines); command != "" {
		l.begun = l.begun || command == "apply"
	} else if l.begun || bytes.HasPrefix(lines, []byte("Applying in the transaction ")) {
		_, _ = l.out.Write(lines)
	}
	return len(lines), nil
}
