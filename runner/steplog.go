package runner

import (
	"time"

	"stategraph/internal/protocol"
)

// setUp names what is printed before the first step, as when an engine is downloaded.
const setUp = "set-up"

// stepLog takes the masked output of steps that run one after another: a task's, the hooks' or a builder's.
// What is printed between two steps, such as why the first failed, goes with the first.
type stepLog struct {
	log   *runLog
	task  *int
	label string
	// step is the latest, and nil before the first. The log's mutex guards it.
	step *protocol.LogStep
}

func (s *stepLog) Write(p []byte) (int, error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if s.step == nil {
		s.start(setUp)
	}
	s.log.add(s.step, p)
	return len(p), nil
}

// Begin starts a step.
func (s *stepLog) Begin(name string) {
	s.End(protocol.Succeeded) // Only the set-up can still be open.
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	s.start(name)
}

func (s *stepLog) start(name string) {
	s.step = &protocol.LogStep{Number: s.log.steps, Task: s.task, Label: s.label, Name: name, StartedAt: time.Now()}
	s.log.steps++
	s.log.add(s.step, nil)
}

// End ends the step under way, if there is one.
func (s *stepLog) End(outcome protocol.Outcome) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if s.step != nil && s.step.EndedAt == nil {
		s.step.EndedAt, s.step.Outcome = new(time.Now()), outcome
		s.log.add(s.step, nil)
	}
}
