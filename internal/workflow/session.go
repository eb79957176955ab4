package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/mask"
	"stategraph/internal/protocol"
)

// session is what a series of steps shares: those of a task, or the hooks of a run.
type session struct {
	dir, scratch string
	log          io.Writer
	steps        StepLog
	// stepPrefix starts the name of each step.
	stepPrefix string
	// applies is true in an apply run.
	applies bool
	// idToken is Site.IDToken, and so nil where there is no server.
	idToken func(ctx context.Context, audience string) (string, error)
	// hostEnviron is Site.Environ, which no step or config can change.
	hostEnviron []string
	// env is read afresh for each step, so a step may add to it for those that follow.
	env environment
	// changed names the variables that steps have set or unset.
	changed map[string]bool
	// isolation holds the engine's variables that no step may change.
	isolation map[string]string
	// masker holds the secrets known so far, and added those of them that commands asked to have masked.
	masker    *mask.Masker
	added     []string
	leftovers leftovers
	// reportsFailure is true where the step that fails the series has no Result.Output to speak for it.
	reportsFailure bool
	records        []record
	// raised holds the gates of the step under way.
	raised []protocol.Gate
}

func newSession(site Site, applies bool) *session {
	masker := mask.NewDistinctive(site.Secrets...).With(site.Masked...).With(secretValues(parseEnviron(site.Environ))...)
	return &session{
		dir: site.Root, scratch: site.Scratch, log: site.Log, steps: site.Steps, applies: applies,
		idToken: site.IDToken, hostEnviron: site.Environ, masker: masker,
	}
}

// record is what a step did.
type record struct {
	protocol.Step
	output string
	failed bool
	// tolerated marks a failure that was ignored or became gates.
	tolerated bool
	shown     bool
	gates     []protocol.Gate
}

// step is a protocol.Step with its variables expanded.
type step struct {
	protocol.Step
	// args is the whole cmd of a command, and the extra arguments of an engine step.
	args  []string
	shell *shell
	// name, if set, is the label of a command that is no step of the workflow.
	name string
}

func isEngine(s protocol.Step) bool {
	return s.Type == protocol.StepInit || s.Type == protocol.StepPlan || s.Type == protocol.StepApply
}

// isCommand reports a step that has a cmd.
func isCommand(s protocol.Step) bool {
	return s.Type == protocol.StepRun || s.Type == protocol.StepGates || s.Type == protocol.StepEnv
}

func isPolicy(s protocol.Step) bool {
	return s.Type == protocol.StepConftest || s.Type == protocol.StepCheckov || s.Type == protocol.StepOPA
}

// isCheck reports a step whose output can be shown, and whose failure can be ignored or become a gate.
func isCheck(s protocol.Step) bool { return s.Type == protocol.StepRun || isPolicy(s) }

// label names a step in messages. It is never expanded, since a variable may hold a secret.
func (s step) label() string {
	if s.name != "" {
		return s.name
	}
	if !isCommand(s.Step) {
		return fmt.Sprintf("the %s step", s.Type)
	}
	return fmt.Sprintf("the %s step `%s`", s.Type, s.shell.session.commandText(s.Step))
}

func (s *session) commandText(def protocol.Step) string {
	words := def.Cmd
	if !isCommand(def) {
		words = append([]string{string(def.Type)}, def.ExtraArgs...)
	}
	return cutEnd(s.clean(strings.Join(words, " ")), maxCommand)
}

func (s *session) shell(stepEnv map[string]string) *shell {
	env := maps.Clone(s.env.values)
	maps.Copy(env, stepEnv)
	maps.Copy(env, s.isolation)
	env["PWD"] = s.dir
	return &shell{session: s, env: env}
}

// expand readies a step, and learns the secrets in its variables.
func (s *session) expand(def protocol.Step) (step, error) { return s.expandIn(s.env, def, "") }

func (s *session) expandIn(from environment, def protocol.Step, name string) (step, error) {
	env, args, err := from.expandStep(def)
	expanded := step{Step: def, args: args, shell: s.shell(env), name: name}
	if err != nil {
		return expanded, fmt.Errorf("%s: %w", expanded.label(), err)
	}
	if secrets := secretValues(env); len(secrets) > 0 {
		s.masker = s.masker.With(secrets...)
	}
	return expanded, nil
}

// runOwn runs a step that needs no engine.
func (s *session) runOwn(ctx context.Context, st step) (string, error) {
	switch st.Type {
	case protocol.StepOIDC:
		return "", s.runOIDC(ctx, st)
	case protocol.StepEnv:
		return s.runEnv(ctx, st)
	default:
		return s.runCommand(ctx, st)
	}
}

// clean makes text fit to send.
func (s *session) clean(text string) string {
	text = strings.ReplaceAll(PlainText(text), s.scratch+string(filepath.Separator), "")
	return s.masker.String(strings.Trim(text, "\n"))
}

// note adds a line of our own to the log.
func (s *session) note(text string) { fmt.Fprintln(s.log, s.clean(text)) }

// holds reports whether a condition is met by an outcome.
func holds(when protocol.When, failed bool) bool {
	return when == protocol.Always || (when == protocol.OnFailure) == failed
}

// stepFunc runs a step and returns its output.
type stepFunc func(context.Context, step) (string, error)

// runSteps runs the steps that are due. It returns the first failure, with the output of its step.
func (s *session) runSteps(ctx context.Context, steps []protocol.Step, run stepFunc) (string, error) {
	return s.runStepsAfter(ctx, false, steps, run)
}

// runStepsAfter is runSteps for a series that follows other work, which may have failed.
func (s *session) runStepsAfter(ctx context.Context, failed bool, steps []protocol.Step, run stepFunc) (output string, failure error) {
	for _, def := range steps {
		when := protocol.OnSuccess
		if !isEngine(def) {
			when = cmp.Or(def.RunOn, when)
		}
		if !holds(when, failed || failure != nil) {
			continue
		}
		if ctx.Err() != nil {
			return output, cmp.Or(failure, context.Cause(ctx))
		}

		end := s.begin(ctx, s.commandText(def))
		r, err := s.attempt(ctx, def, run)
		end(r.failed)
		switch {
		case err == nil:
			r.shown = isCheck(def) && holds(cmp.Or(def.VisibleOn, protocol.OnFailure), r.failed)
		case failure == nil:
			output, failure, r.shown = r.output, err, s.reportsFailure && (isCheck(def) || def.Type == protocol.StepEnv && r.output != "")
		default:
			s.note(err.Error())
			r.output, r.shown = cmp.Or(r.output, err.Error()), isCheck(def)
		}
		// Twice what is ever sent, so that the last cut also takes any secret that this one splits.
		r.output = cutMiddle(r.output, 2*outputLimit(def))
		s.records = append(s.records, r)
	}
	return output, failure
}

// attempt runs one step. The error is nil for a failure that is ignored or becomes gates.
func (s *session) attempt(ctx context.Context, def protocol.Step, run stepFunc) (record, error) {
	r := record{Step: def, failed: true}
	expanded, err := s.expand(def)
	if err != nil {
		return r, err
	}
	s.raised = nil
	r.output, err = run(ctx, expanded)
	gates := s.raised

	// Only the failure of a program that ran can be overruled. Any other is a mistake in the workflow.
	exit, exited := errors.AsType[*engine.ExitError](err)
	overruled := exited && ctx.Err() == nil && isCheck(def) && (def.IgnoreErrors || len(def.OnError) > 0)
	if overruled {
		gates = def.OnError
	} else if err != nil {
		return r, err
	}
	if refusal := s.admit(gates); refusal != nil {
		return r, errors.Join(err, fmt.Errorf("%s %w", expanded.label(), refusal))
	}
	if overruled {
		s.note(exit.Error() + "; going on, as the step allows")
	}
	r.failed, r.tolerated, r.gates = overruled, overruled, gates
	return r, nil
}
