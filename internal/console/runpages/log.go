package runpages

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"unicode/utf8"

	"stategraph/internal/console"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
)

// A window is at most this large, so that a browser can lay it out within a few frames.
const (
	windowBytes = 32 << 10
	windowLines = 500
)

var stepPage = console.NewView[stepWindow](files, "step.html", "parts.html")

type stepWindow struct {
	Run    row
	Step   run.Step
	Window window
}

// window is a part of a step's output. Its offsets and the whole output's size are in bytes.
type window struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Size int    `json:"size"`
	Text string `json:"text"`
}

// read returns the window that starts at the parameter from, or ends at before, or else the last one.
func (p Pages) read(ctx context.Context, c *console.Call) (s run.Step, w window, err error) {
	id, err := c.ID("run")
	if err != nil {
		return s, w, err
	}
	if s, err = run.FindStep(ctx, p.Pool, c.Tenant(), id, natural(c.Param("attempt")), natural(c.Param("step"))); err != nil {
		return s, w, hidden(err)
	}
	w = window{Size: s.Bytes, To: s.Bytes}
	forward := c.Value("from") != ""
	if forward {
		w.From = min(natural(c.Value("from")), w.Size)
		w.To = min(w.From+windowBytes, w.Size)
	} else {
		if c.Value("before") != "" {
			w.To = min(natural(c.Value("before")), w.Size)
		}
		w.From = max(w.To-windowBytes, 0)
	}
	if w.From < 0 || w.To < 0 {
		return s, w, refusal.Invalid.Errorf("from and before are places in the output, in bytes, such as 0")
	}
	text, err := s.Read(ctx, p.Pool, w.From, w.To)
	if forward {
		text = head(text, w.To < w.Size)
		w.To = w.From + len(text)
	} else {
		text = tail(text, w.From > 0)
		w.From = w.To - len(text)
	}
	w.Text = string(bytes.ToValidUTF8(text, nil))
	return s, w, err
}

// head keeps the first lines of a text. If that was cut at its end, so is the half of a line or of a character.
func head(text []byte, cut bool) []byte {
	if lines := bytes.SplitAfterN(text, []byte("\n"), windowLines+1); len(lines) > windowLines || cut && len(lines) > 1 {
		return text[:len(text)-len(lines[len(lines)-1])]
	}
	for i := len(text) - 1; i >= 0; i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				return text[:i]
			}
			break
		}
	}
	return text
}

// tail is head for the last lines of a text that may have been cut at its start.
func tail(text []byte, cut bool) []byte {
	extra := bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")) + 1 - windowLines
	// A line that fills most of the window is shown in part, or there would be next to nothing to see.
	if cut && bytes.Contains(text[:len(text)/2], []byte("\n")) {
		extra = max(extra, 1)
	}
	for range extra {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}

// step shows a window as a page, which needs no script.
func (p Pages) step(ctx context.Context, c *console.Call) error {
	r, err := p.inspect(ctx, c)
	if err != nil {
		return err
	}
	if err := r.CheckLog(); err != nil {
		return err
	}
	s, w, err := p.read(ctx, c)
	if err != nil {
		return err
	}
	return stepPage.Show(c, stepWindow{Run: row{r.Digest}, Step: s, Window: w})
}

// window hands one to runlog.js.
func (p Pages) window(ctx context.Context, c *console.Call) error {
	_, w, err := p.read(ctx, c)
	if err != nil {
		return err
	}
	c.Writer.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(c.Writer).Encode(w)
}

func (p Pages) download(ctx context.Context, c *console.Call) error {
	r, err := p.inspect(ctx, c)
	if err != nil {
		return err
	}
	if err := r.CheckLog(); err != nil {
		return err
	}
	c.Download(fmt.Sprintf("%s-%s.log", r.Kind, r.ID), "text/plain; charset=utf-8")
	if err := run.CopyLog(ctx, p.Pool, c.Writer, r.ID, r.Attempt); err != nil {
		// It is too late for a page. A broken connection tells the browser that the file is not whole.
		p.Log.Warn("sending a log failed", "run", r.ID, "error", err)
		panic(http.ErrAbortHandler)
	}
	return nil
}
