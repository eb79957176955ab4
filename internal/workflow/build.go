package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"stategraph/internal/builder"
	"stategraph/internal/engine"
	"stategraph/internal/protocol"
)

// maxBuildFailure is how much of a failed script's standard error is reported. The log has the rest.
const maxBuildFailure = 2000

// Build runs a builder's script in the site's root, and returns its output as it is stored. The error's text is fit
// to send. The site's Scratch must exist.
func Build(ctx context.Context, site Site, job builder.Job) ([]byte, error) {
	s := newSession(site, false)
	defer s.leftovers.stop()
	end := s.begin(ctx, string(job.Builder))
	output, err := s.build(ctx, site, job)
	end(err != nil)
	if err != nil {
		return nil, errors.New(s.clean(err.Error()))
	}
	return output, nil
}

func (s *session) build(ctx context.Context, site Site, job builder.Job) (_ []byte, err error) {
	// Any pull request may reuse the output, so the script is not told which one asked.
	site.Pull = 0
	choice, _ := engine.Choose(protocol.Task{Dir: "."}, site.Root)
	if s.env, err = site.baseEnvironment(choice); err != nil {
		return nil, err
	}
	s.env.set("RUN_KIND", "")
	s.env.set("ENGINE_NAME", "")
	s.env.set("TF_CMD", "")

	sh := s.shell(nil)
	p, err := sh.script(job)
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", job.Builder, err)
	}
	var printed []byte
	p.Read = func(stdout *os.File) (err error) {
		printed, err = io.ReadAll(io.LimitReader(stdout, builder.MaxOutput+1))
		return err
	}
	// A script that prints without end would fill the disk long before its time is up.
	p.maxStdout = builder.MaxOutput
	_, err = sh.run(ctx, p)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx) // What an interrupted script printed may be only a part.
	} else if errors.Is(err, errTooMuch) {
		return nil, job.Builder.TooMuch()
	} else if exit, ok := errors.AsType[*engine.ExitError](err); ok {
		return nil, fmt.Errorf("%w\n%s", exit, cutMiddle(s.clean(exit.Output), maxBuildFailure))
	} else if err != nil {
		return nil, err
	}

	// The output is stored and shown. A complaint about it quotes a piece, which masking might not know.
	leak := fmt.Errorf("%s printed a secret: print a variable's name, such as $TOKEN, in place of its value", job.Builder)
	if _, marked := cutAddMasks(string(printed)); len(marked) > 0 || s.reveals(printed) {
		return nil, leak
	}
	output, err := job.Builder.Accept(printed, site.Root)
	if s.reveals(output) {
		return nil, leak
	}
	return output, err
}

func (s *session) reveals(text []byte) bool { return s.masker.String(string(text)) != string(text) }

// script saves a job's script and input. It reads "#!" itself, since the kernel may refuse to run a file just written.
func (s *shell) script(job builder.Job) (process, error) {
	words := []string{"bash"}
	if first, _, _ := strings.Cut(job.Script, "\n"); strings.HasPrefix(first, "#!") {
		line := strings.TrimSpace(first[2:])
		words = []string{line}
		if i := strings.IndexAny(line, " \t"); i >= 0 {
			words = []string{line[:i], strings.TrimSpace(line[i:])}
		}
	}
	program, err := s.findProgram(words[0])
	if err != nil {
		return process{}, fmt.Errorf("there is no program %q: install it on the machine that runs the script, or name another on the script's #! line", words[0])
	}
	file := filepath.Join(s.session.scratch, string(job.Builder))
	return process{
		Command: engine.Command{Label: string(job.Builder), Program: program, Args: append(words[1:], file), Custom: true},
		stdin:   file + ".json",
	}, errors.Join(os.WriteFile(file, []byte(job.Script), 0o600), os.WriteFile(file+".json", job.Input, 0o600))
}
