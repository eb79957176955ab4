package stage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"stategraph/internal/testkit/must"
)

// Gate is a provisioner that holds up its resource until the gate is opened, or the test has ended.
func Gate(name string) string {
	return fmt.Sprintf(`provisioner "local-exec" {
    command = "echo $PPID $PWD > $GATES/%[1]s.reached; while [ -e $GATES/%[1]s.reached ] && [ ! -e $GATES/%[1]s.open ]; do sleep 0.05; done"
  }`, name)
}

// Held is an engine that waits at a gate.
type Held struct {
	PID int
	Dir string
}

// Reach waits until an engine is at a gate.
func (s *Shell) Reach(name string) Held {
	s.T.Helper()
	var line string
	s.Until("an engine is at the gate "+name, func() (whole bool) {
		text, _ := os.ReadFile(filepath.Join(s.Home, name+".reached")) // It may not be there yet.
		line, whole = strings.CutSuffix(string(text), "\n")
		return whole
	})
	pid, dir, _ := strings.Cut(line, " ")
	return Held{must.Get(strconv.Atoi(pid)), dir}
}

// Open lets every engine through a gate, from now on.
func (s *Shell) Open(name string) {
	must.Do(os.WriteFile(filepath.Join(s.Home, name+".open"), nil, 0o600))
}

// Until waits for a condition.
func (s *Shell) Until(what string, holds func() bool) {
	s.T.Helper()
	if err := Until(func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		s.T.Fatalf("waiting until %s: %v", what, err)
	}
}
