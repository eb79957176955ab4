package gitcache

import (
	"context"
	"errors"
	"io"
	"regexp"

	"stategraph/internal/git"
)

// Before 2.40, a git that fails to read an object looks for its file, and calls it corrupt if it is there. So it says
// the same of a sound object that a fetch wrote between the two looks. A command meets that only if it walks what
// is still arriving: repack and prune, which spare all recent objects, and another fetch.

var saysCorrupt = regexp.MustCompile(`fatal: loose object ([0-9a-f]{40}) .* is corrupt`)

// maxFalseAlarms is far more than a busy mirror causes, and only keeps a failing disk from causing a loop.
const maxFalseAlarms = 10

// pastFalseAlarms calls try again for as long as it fails over an object that turns out to be sound.
func (m *Mirror) pastFalseAlarms(ctx context.Context, try func(context.Context) error) error {
	for alarms := 0; ; alarms++ {
		if err := try(ctx); alarms == maxFalseAlarms || !m.isFalseAlarm(ctx, err) {
			return err
		}
	}
}

func (m *Mirror) isFalseAlarm(ctx context.Context, err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok {
		return false
	}
	named := saysCorrupt.FindStringSubmatch(failure.Stderr)
	if named == nil {
		return false
	}
	read := m.command("cat-file", "-p", named[1])
	read.Stdout = io.Discard
	return read.Run(ctx) == nil
}
