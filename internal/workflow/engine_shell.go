package workflow

import "stategraph/internal/protocol"

// LookPath finds a program as a run step would.
func (s *shell) LookPath(name string) (string, error) { return s.findProgram(name) }

// Environ lists the programs' variables.
func (s *shell) Environ() []string {
	environ := make([]string, 0, len(s.env))
	for name, value := range s.env {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// Expand replaces the variables in a command of the engine's configuration.
func (s *shell) Expand(words []string) ([]string, error) {
	_, expanded, err := environment{values: s.env}.expandStep(protocol.Step{Type: protocol.StepRun, Cmd: words})
	return expanded, err
}

// Show logs a text for people, and returns it as it was logged.
func (s *shell) Show(text string) string {
	text, secrets := cutAddMasks(text)
	if !s.session.addMasks(secrets) {
		text = tooManyMasks
	}
	text = s.session.clean(PlainText(text)) + "\n"
	s.session.note(text)
	return text
}
