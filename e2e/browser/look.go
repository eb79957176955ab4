package browser

import (
	"context"
	_ "embed"
	"fmt"
	"os"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"stategraph/internal/testkit/must"
)

const (
	windowHeight = 800
	// tallest is where a screenshot is cut off.
	tallest = 4000
)

// Look is a colour scheme and the width of a window.
type Look struct {
	Name, Scheme string
	Width        int64
}

// Looks are those in which every page must work. A tab starts with the first.
var Looks = []Look{{"light-wide", "light", 1280}, {"dark-wide", "dark", 1280}, {"dark-phone", "dark", 390}, {"light-phone", "light", 390}}

// Wear gives the tab a look.
func (tab *Tab) Wear(l Look) {
	tab.t.Helper()
	run(tab, "resize the window", chromedp.EmulateViewport(l.Width, windowHeight))
	call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: l.Scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

//go:embed flaws.js
var flawsScript string

// Flaws lists what is wrong with the page's layout and structure.
func (tab *Tab) Flaws() []string {
	tab.t.Helper()
	return Eval[[]string](tab, flawsScript)
}

// Nameless lists the controls that a screen reader would have no name for.
func (tab *Tab) Nameless() (controls []string) {
	tab.t.Helper()
	for _, p := range run(tab, "read the page", readOutline).withRole(usable) {
		if p.name == "" {
			controls = append(controls, fmt.Sprintf("%.200s", run(tab, "read a control", on[string](p, "function () { return this.outerHTML }"))))
		}
	}
	return controls
}

// Screenshot saves the page as a PNG file.
func (tab *Tab) Screenshot(path string) {
	tab.t.Helper()
	must.Do(os.WriteFile(path, run(tab, "take a screenshot", screenshot), 0o644))
}

func screenshot(ctx context.Context, t *chromedp.Target) ([]byte, error) {
	size, err := script[[2]float64]("() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]")(ctx, t)
	if err != nil {
		return nil, err
	}
	shot, err := cdp.Call(ctx, t, page.CaptureScreenshot, page.CaptureScreenshotParams{
		CaptureBeyondViewport: new(true), Clip: &page.Viewport{Width: size[0], Height: min(size[1], tallest), Scale: 1},
	})
	return shot.Data, err
}
