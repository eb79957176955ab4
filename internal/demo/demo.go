// Package demo plays a short story on the real server, database and engine, with the sandbox for a forge, and then
// hands the keyboard over.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
)

// Options says where a demo is shown.
type Options struct {
	// Forge is "github", the default, or "gitlab".
	Forge string
	// Once ends the demo after the story, with no prompt.
	Once bool

	In  io.Reader
	Out io.Writer
	// Interactive is true when In is a terminal, which echoes what is typed and can end the demo with Ctrl-D.
	Interactive bool
	// Colour allows escape sequences in Out.
	Colour bool
	// Columns is the width of Out, or zero if it has none.
	Columns int
}

// Run plays the demo until the user quits or ctx ends, and then removes all that it made.
func Run(ctx context.Context, opts Options) (err error) {
	site, ok := flavours[cmp.Or(opts.Forge, "github")]
	if !ok {
		return fmt.Errorf("the demo has no forge %q: choose github or gitlab", opts.Forge)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out := &screen{flavour: site, out: opts.Out, style: newStyle(opts.Colour, opts.Columns), broken: stop}

	out.heading("Stategraph demo")
	out.say("Starting PostgreSQL, the Stategraph server and a stand-in for " + site.name + ", all on this machine…")
	w := &world{site: site.kind}
	defer func() {
		if closeErr := w.close(); closeErr != nil {
			err = errors.Join(err, closeErr)
		} else if err == nil {
			out.say("The demo has stopped, and its files are gone. To connect a repository of your own, see `stategraph serve --help`.")
		}
	}()

	err = w.play(ctx, out, opts)
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case opts.Once || out.err != nil:
		return errors.Join(errors.New("the demo was stopped before its end"), out.err)
	}
	out.print("") // past the terminal's ^C
	return nil
}

func (w *world) play(ctx context.Context, out *screen, opts Options) error {
	if err := w.start(ctx); err != nil {
		return err
	}
	s, err := w.session(infra, out)
	if err != nil {
		return err
	}
	if err := s.tellStory(ctx); err != nil {
		return s.withLog(err)
	}
	if opts.Once {
		s.say("To see all this in the web console, run the demo without `--once`: it then stays up, and ends with a link.")
		return nil
	}
	if err := s.fillConsole(ctx); err != nil {
		return s.withLog(err)
	}
	if err := s.handOver(ctx, opts.Interactive); err != nil {
		return s.withLog(err)
	}
	return s.withLog(s.prompt(ctx, opts.In, opts.Interactive))
}
