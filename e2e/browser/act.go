package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The keys that have no character of their own.
const (
	Enter  = kb.Enter
	Escape = kb.Escape
	TabKey = kb.Tab
)

// maxTabStops is more than any page has.
const maxTabStops = 300

// on calls a JavaScript function with a part's element as this.
func on[T any](p *part, function string, args ...any) chromedp.Action[T] {
	return func(ctx context.Context, t *chromedp.Target) (result T, err error) {
		element, err := cdp.Call(ctx, t, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: p.element})
		if err != nil {
			return result, err
		}
		this := func(call *runtime.CallFunctionOnParams) { call.ObjectID = element.Object.ObjectID }
		return chromedp.CallFunctionOn[T](function, this, args...)(ctx, t)
	}
}

const aim = `function () {
	this.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
	const box = this.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
	const hit = document.elementFromPoint(x, y);
	if (!this.contains(hit) && hit?.closest("label")?.control !== this) throw new Error("it is covered by " + hit?.outerHTML.slice(0, 200));
	return [x, y];
}`

// click waits until the mouse can reach a control, and returns the click.
func (tab *Tab) click(roles []string, name string) chromedp.Action[chromedp.Void] {
	tab.t.Helper()
	var at [2]float64
	tab.find(roles, name, func(p *part) (err error) {
		at, err = try(tab, on[[2]float64](p, aim))
		return err
	})
	return chromedp.MouseClickXY(at[0], at[1])
}

// Click clicks a control that leads to no other page.
func (tab *Tab) Click(name string) {
	tab.t.Helper()
	run(tab, "click "+name, tab.click(pressed, name))
}

// Follow clicks a link or a button, and waits for the page that it leads to.
func (tab *Tab) Follow(name string) {
	tab.t.Helper()
	run(tab, "follow "+name, loading(tab.click(pressed, name)))
}

func loading(step chromedp.Action[chromedp.Void]) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, step)
		return err
	})
}

// Fill replaces the text in the field with a label.
func (tab *Tab) Fill(label, text string) {
	tab.t.Helper()
	tab.find(fields, label, func(p *part) error {
		_, err := try(tab, on[chromedp.Void](p, "function () { this.focus(); this.select() }"))
		return err
	})
	tab.Press(kb.Backspace)
	call(tab, input.InsertText, input.InsertTextParams{Text: text})
}

// Choose picks an option from the list with a label. The open list is no part of the page, so the mouse cannot.
func (tab *Tab) Choose(label, option string) {
	tab.t.Helper()
	run(tab, "choose "+option, on[chromedp.Void](tab.find(fields, label, nil), `function (text) {
		const options = [...this.options], option = options.find((o) => o.label === text);
		if (!option) throw new Error("the options are " + options.map((o) => o.label));
		option.selected = true;
		for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
	}`, option))
}

// Press types keys wherever the focus is.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	run(tab, fmt.Sprintf("press %q", keys), chromedp.KeyEvent(keys))
}

// Submit presses Enter, and waits for the page that it leads to.
func (tab *Tab) Submit() {
	tab.t.Helper()
	run(tab, "press Enter", loading(chromedp.KeyEvent(Enter)))
}

// TabTo presses Tab until a control has the focus, and fails unless that shows.
func (tab *Tab) TabTo(name string) {
	tab.t.Helper()
	control := tab.find(usable, name, nil)
	for presses := 0; !run(tab, "find the focus", on[bool](control, "function () { return this === document.activeElement }")); presses++ {
		if presses == maxTabStops {
			tab.fail("tab to "+name, errors.New("the focus never gets there"))
		}
		tab.Press(TabKey)
	}
	if !run(tab, "look at the focus", on[bool](control, `function () {
		const style = getComputedStyle(this);
		return style.outlineStyle !== "none" || style.boxShadow !== "none";
	}`)) {
		tab.fail("tab to "+name, errors.New("nothing shows that it has the focus"))
	}
}

// Download clicks a control that saves a file, and returns the file.
func (tab *Tab) Download(name string) (filename, content string) {
	tab.t.Helper()
	dir := tab.t.TempDir()
	run(tab, "allow downloads", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
			Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, BrowserContextID: chromedp.FromContext(ctx).BrowserContextID, DownloadPath: dir,
		})
		return err
	}))
	tab.Click(name)
	tab.until("download "+name, func() error {
		// A file gets its name by a rename, once it is whole.
		files, err := os.ReadDir(dir)
		if err != nil || len(files) != 1 {
			return errors.Join(err, fmt.Errorf("the files are %v", files))
		} else if filename = files[0].Name(); strings.HasPrefix(filename, ".") || filepath.Ext(filename) == ".crdownload" {
			return errors.New("it has not finished")
		}
		data, err := os.ReadFile(filepath.Join(dir, filename))
		content = string(data)
		return err
	})
	return filename, content
}
