package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"stategraph/internal/engine"
)

const (
	// How long an interrupted program has before it is killed. Killing an apply loses what it has not yet saved.
	planGrace  = 10 * time.Second
	applyGrace = 15 * time.Minute
	// tailEvery is how often output is moved to the log. A program's end is noticed at once.
	tailEvery = 200 * time.Millisecond
	// tailBuffer is the longest line that is cleaned in one piece.
	tailBuffer = 64 << 10
	// maxPrinted stops a program that would fill the disk, and with it keep other runs from saving their states.
	maxPrinted = 256 << 20
)

var (
	errFlood = fmt.Errorf("it printed over %d MiB and was stopped; make it quieter", maxPrinted>>20)
	// errTooMuch gives the process no time to end well, since nobody will read its output.
	errTooMuch = fmt.Errorf("it printed more than can be used, so %w", ErrAbandoned)
)

// shell runs the programs of one step. It implements engine.Shell.
type shell struct {
	session *session
	env     map[string]string
}

func (s *shell) Dir() string { return s.session.dir }

func (s *shell) Getenv(name string) string { return s.env[name] }

// Run runs one of the engine's programs.
func (s *shell) Run(ctx context.Context, c engine.Command) (string, error) {
	return s.run(ctx, process{Command: c})
}

// process is a program to run.
type process struct {
	engine.Command
	// stdin is the file to read from, if any.
	stdin string
	// maxStdout, if set, is the most that Read has a use for. Printing more ends the process with errTooMuch.
	maxStdout int64
}

func (s *shell) run(ctx context.Context, c process) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	// Files, not pipes: if the worker died, SIGPIPE would kill an apply before it saved its state.
	output, err := os.CreateTemp(s.session.scratch, "output-")
	if err != nil {
		return "", err
	}
	defer output.Close()
	stdout := output
	if c.Read != nil {
		if stdout, err = unnamedFile(s.session.scratch); err != nil {
			return "", err
		}
		defer stdout.Close()
	}

	cmd := exec.Command(c.Program, c.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = cmp.Or(c.Dir, s.Dir()), stdout, output
	if c.stdin != "" {
		input, err := os.Open(c.stdin)
		if err != nil {
			return "", err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	for name, value := range s.env {
		if !slices.Contains(c.Unset, name) {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	if !c.Quiet {
		s.session.note("$ " + c.Label)
	}
	var record transcript
	log := s.session.log
	if c.ReadAlways || c.Quiet {
		log = io.Discard
	}
	if c.Echo != nil {
		log = io.MultiWriter(c.Echo, log)
	}
	masked := s.session.masker.Writer(io.MultiWriter(&record, log))
	var lines io.WriteCloser = masked
	if c.Custom {
		lines = &outputFilter{session: s.session, dst: masked}
	}
	follow := &tail{file: output, dst: lines}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	poll := func() {
		switch {
		case c.maxStdout > 0 && exceeds(stdout, c.maxStdout):
			stop(errTooMuch)
		case exceeds(output, maxPrinted), c.Custom && exceeds(stdout, maxPrinted):
			stop(errFlood)
		}
		follow.poll()
	}
	if c.Custom {
		err = s.session.leftovers.supervise(ctx, cmd, c, stdout, output, poll)
	} else {
		err = supervise(ctx, cmd, c, poll)
	}
	if err != nil && errors.Is(context.Cause(ctx), errFlood) {
		return "", errors.Join(fmt.Errorf("run %s: %w", c.Label, errFlood), lines.Close())
	}
	// Output that cannot be logged is no reason to call an apply that worked a failure.
	if logErr := errors.Join(follow.finish(), lines.Close()); logErr != nil {
		fmt.Fprintf(&record, "\nSome output was lost: %v\n", logErr)
	}
	text := engine.WithoutBanner(string(record.text))
	if errors.Is(context.Cause(ctx), errTooMuch) {
		return text, errTooMuch
	}
	if c.Read != nil && (err == nil || c.ReadAlways) {
		_, readErr := stdout.Seek(0, io.SeekStart)
		if readErr == nil {
			readErr = c.Read(stdout)
		}
		if readErr != nil {
			return text, fmt.Errorf("read the output of %s: %w", c.Label, readErr)
		}
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return text, &engine.ExitError{Label: c.Label, Code: exit.ExitCode(), Output: text}
	}
	if err != nil {
		return text, fmt.Errorf("run %s: %w", c.Label, err)
	}
	return text, nil
}

func exceeds(f *os.File, limit int64) bool {
	info, err := f.Stat()
	return err == nil && info.Size() > limit
}

// unnamedFile holds plan or state JSON, which must not be left on disk.
func unnamedFile(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "stdout-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// supervise runs cmd to its end, calling poll now and then, and stops it if ctx ends.
func supervise(ctx context.Context, cmd *exec.Cmd, c process, poll func()) error {
	// A session of its own has no terminal, so Ctrl-C adds no second interrupt to ours, and git or ssh fails
	// where it would wait for a password.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	grace := applyGrace
	if !c.Mutates {
		grace = planGrace
		dieWithParent(cmd.SysProcAttr)
	}
	// To the kernel the parent is this thread, which therefore must not pass to a goroutine that may end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	// A signal fails only when there is nothing left to stop.
	killGroup := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	ticker := time.NewTicker(tailEvery)
	defer ticker.Stop()
	stop := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case err := <-exited:
			if overdue != nil {
				if c.Custom && c.Mutates {
					awaitGroup(cmd.Process.Pid, planGrace) // A script can end before the program that it ran.
				}
				killGroup() // An interrupted engine leaves its provisioners' children behind.
			}
			return err
		case <-ticker.C:
			poll()
		case <-stop:
			stop, overdue = nil, time.After(grace)
			switch {
			case !c.Mutates && errors.Is(context.Cause(ctx), ErrAbandoned):
				killGroup()
			case c.Custom:
				_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
			default:
				// Exactly one interrupt, to the engine alone: at a second it quits without saving its state.
				_ = cmd.Process.Signal(os.Interrupt)
			}
		case <-overdue:
			killGroup()
		}
	}
}
