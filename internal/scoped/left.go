package scoped

import (
	"bytes"

	"stategraph/internal/engine"
)

// leftState is the state file that a workflow's later commands find. Nothing that they do to it is delivered.
type leftState struct {
	file string
	data []byte
}

// leave notes the state file as it is now.
func (e *Engine) leave(sh engine.Shell) {
	e.left = &leftState{file: e.dir.stateFile(sh)}
	e.left.data, _ = engine.ReadStateFile(e.left.file) // One that cannot be read counts as none.
}

func (l *leftState) changed() bool {
	now, _ := engine.ReadStateFile(l.file)
	return now != nil && !bytes.Equal(now, l.data)
}
