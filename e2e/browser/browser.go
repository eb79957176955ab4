// Package browser uses pages in headless Chromium as a person would: it finds things by their text and their labels,
// and works them with the mouse and the keyboard. Whatever a page gets wrong on the way fails the test.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/chromedp/chromedp"
)

// pathVariable names the browser's program, for one that is in none of the usual places.
const pathVariable = "CHROMIUM"

// programs is searched in the same order by scripts/setup. Chrome comes first, since on Ubuntu the others are snaps.
var programs = []string{
	"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
}

func find() (string, error) {
	if path := os.Getenv(pathVariable); path != "" {
		return exec.LookPath(path)
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither Chromium nor Chrome is installed: run scripts/setup chromium, or name the program in " + pathVariable)
}

var (
	// started is the browser that all of a package's tests share. It has a new profile.
	started = sync.OnceValues(start)
	stop    = func() {}
)

func start() (context.Context, error) {
	path, err := find()
	if err != nil {
		return nil, err
	}
	allocator, free := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU,
		// Chromium's own sandbox does not start as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// Neither the browser nor a page may reach past loopback.
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	)...)
	ctx, _ := chromedp.NewContext(allocator)
	stop = func() {
		// Asked to close, it stops writing to its profile before that is removed.
		_ = chromedp.Cancel(ctx)
		free()
	}
	if err := chromedp.Do(ctx); err != nil {
		return nil, fmt.Errorf("start %s: %w", path, err)
	}
	return ctx, nil
}

// Stop closes the browser, if a test has started it. No tab may be in use. The next one starts another browser.
func Stop() {
	stop()
	started, stop = sync.OnceValues(start), func() {}
}
