package scoped

import (
	"context"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/txn"
)

// created is how both engines say that they have made something. Only an operator acts on it.
var created = regexp.MustCompile(`(?m)^([\w.-]+(?:\[[^\n]+?\][\w.-]*)*): Creation complete after \S+(?: \[\w+=(.+)\])?$`)

// journal gathers from an apply's output what it has made. OpenTofu saves its state seldom, so after a kill this may
// be all that is known of an object.
type journal struct {
	ticket *ticket
	mu     sync.Mutex
	made   []txn.Made
}

// Write takes whole lines.
func (j *journal) Write(lines []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, match := range created.FindAllSubmatch(lines, -1) {
		// A provisioner can print such a line too, with any address.
		if state, address := j.ticket.place(string(match[1])); state != uuid.Nil {
			j.made = append(j.made, txn.Made{State: state, Address: address, ID: string(match[2])})
		}
	}
	return len(lines), nil
}

func (j *journal) pending() []txn.Made {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.made)
}

// drop forgets the first n entries, which have been delivered.
func (j *journal) drop(n int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.made = j.made[n:]
}

// echoing is a shell whose programs' output also goes to a writer.
type echoing struct {
	engine.Shell
	to io.Writer
}

func (e echoing) Run(ctx context.Context, cmd engine.Command) (string, error) {
	cmd.Echo = e.to
	return e.Shell.Run(ctx, cmd)
}
