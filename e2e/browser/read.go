package browser

import (
	"errors"
	"fmt"
	"strings"
)

const visibleText = "() => document.body.innerText"

// See waits until the page shows all of some texts.
func (tab *Tab) See(texts ...string) {
	tab.t.Helper()
	tab.await(texts, true)
}

// SeeNo waits until the page shows none of some texts.
func (tab *Tab) SeeNo(texts ...string) {
	tab.t.Helper()
	tab.await(texts, false)
}

func (tab *Tab) await(texts []string, shown bool) {
	tab.t.Helper()
	tab.until("wait for the page", func() error {
		page, err := try(tab, script[string](visibleText))
		page = squeeze(page)
		for _, text := range texts {
			switch found := strings.Contains(page, text); {
			case shown && !found:
				err = errors.Join(err, fmt.Errorf("%q does not show", text))
			case found && !shown:
				err = errors.Join(err, fmt.Errorf("%q shows", text))
			}
		}
		return err
	})
}

// Until waits until a JavaScript function is true of some texts.
func (tab *Tab) Until(function string, args ...string) {
	tab.t.Helper()
	tab.until(fmt.Sprintf("wait for %s of %q", function, args), func() error {
		holds, err := try(tab, script[bool](function, args...))
		if err == nil && !holds {
			return errors.New("it is false")
		}
		return err
	})
}

// Controls names the links, buttons and fields that the page shows now.
func (tab *Tab) Controls() []string {
	tab.t.Helper()
	return run(tab, "read the page", readOutline).withRole(usable).names()
}

// Focused names the control that has the focus, if one has.
func (tab *Tab) Focused() string {
	tab.t.Helper()
	for _, p := range run(tab, "read the page", readOutline).withRole(usable) {
		if p.focused {
			return p.name
		}
	}
	return ""
}

// Value returns what is in the field with a label.
func (tab *Tab) Value(label string) string {
	tab.t.Helper()
	return tab.find(fields, label, nil).value
}

// Near returns the tab, such that of several controls with one name it takes the one closest to a text.
func (tab *Tab) Near(text string) *Tab {
	narrowed := *tab
	narrowed.near = text
	return &narrowed
}

// find waits for a control. Unless ready is nil, that must succeed with it too.
func (tab *Tab) find(roles []string, name string, ready func(*part) error) (found *part) {
	tab.t.Helper()
	tab.until(fmt.Sprintf("find %q", name), func() error {
		page, err := try(tab, readOutline)
		if err != nil {
			return err
		}
		if found, err = page.withRole(roles).named(name, tab.near); err != nil || ready == nil {
			return err
		}
		return ready(found)
	})
	return found
}
