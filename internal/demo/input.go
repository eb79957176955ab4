package demo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxLine is the length of the longest line of input, in bytes. GitHub takes no longer comment.
const maxLine = 64 << 10

// verb is what a line of input asks for.
type verb string

const (
	doNothing verb = ""
	doComment verb = "comment"
	doPulls   verb = "/pulls"
	doSwitch  verb = "/switch"
	doOpen    verb = "/open"
	doPush    verb = "/push"
	doMerge   verb = "/merge"
	doClose   verb = "/close"
	doReopen  verb = "/reopen"
	doStatus  verb = "/status"
	doConsole verb = "/console"
	doHelp    verb = "/help"
	doQuit    verb = "/quit"
)

type slashCommand struct {
	verb           verb
	argument, help string
}

func (c slashCommand) usage() string { return strings.TrimSpace(string(c.verb) + " " + c.argument) }

var slashCommands = []slashCommand{
	{doPulls, "", "List the pull requests"},
	{doSwitch, "N", "Go to pull request N"},
	{doOpen, "[ROOT]", "Open a pull request that changes app or network"},
	{doPush, "[ROOT]", "Push another change to this pull request"},
	{doMerge, "", "Merge this pull request"},
	{doClose, "", "Close it without merging"},
	{doReopen, "", "Open it again"},
	{doStatus, "", "Show all of its commit statuses"},
	{doConsole, "", "Print a new link to the web console"},
	{doHelp, "", "Show this"},
	{doQuit, "", "Stop the demo and remove its files"},
}

// request is a line of input, understood.
type request struct {
	verb verb
	// text is a comment's.
	text string
	// pull is the number to switch to.
	pull int
	// root is the one to change; empty for that of the current pull request.
	root string
}

// parseRequest reads a line. Whatever does not start with a slash is a comment.
func parseRequest(line string) (request, error) {
	if len(line) > maxLine {
		return request{}, fmt.Errorf("that line is longer than %d KiB, so it was not posted", maxLine>>10)
	}
	line = strings.TrimSpace(printable(line))
	switch {
	case line == "":
		return request{}, nil
	case line[0] != '/':
		return request{verb: doComment, text: line}, nil
	}

	words := strings.Fields(line)
	r, args := request{verb: verb(strings.ToLower(words[0]))}, words[1:]
	i := slices.IndexFunc(slashCommands, func(c slashCommand) bool { return c.verb == r.verb })
	switch {
	case r.verb == "/plan" || r.verb == "/apply" || r.verb == "/unlock":
		return request{}, fmt.Errorf("the bot takes its commands from comments: type stategraph %s", line[1:])
	case i < 0:
		return request{}, fmt.Errorf("there is no command %.40s; /help lists them", words[0])
	}

	misused := errors.New("usage: " + slashCommands[i].usage())
	switch {
	case r.verb == doSwitch && len(args) == 1:
		var err error
		if r.pull, err = strconv.Atoi(strings.TrimLeft(args[0], "#!")); err != nil || r.pull < 1 {
			return request{}, misused
		}
	case (r.verb == doOpen || r.verb == doPush) && len(args) == 1:
		if r.root = args[0]; !slices.Contains(roots, r.root) {
			return request{}, fmt.Errorf("there is no root %.40s; the roots are %s", r.root, strings.Join(roots, ", "))
		}
	case r.verb == doSwitch || len(args) > 0:
		return request{}, misused
	}
	return r, nil
}

// readLines sends each line of in, and closes the channel when no more can be read. A line that is too long is cut
// past maxLine, for parseRequest to refuse.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReader(in)
		var line []byte
		for {
			part, more, err := reader.ReadLine()
			if err != nil && len(line) == 0 {
				return
			}
			if len(line) <= maxLine {
				line = append(line, part...)
			}
			if more {
				continue
			}
			select {
			case lines <- string(line):
				line = line[:0]
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}
