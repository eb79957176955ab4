package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
)

// watch collects what goes wrong in a tab.
type watch struct {
	mu     sync.Mutex
	faults []string
	// refusal is the status that an answer is about to come with, or zero.
	refusal int
	// page and requests give faults their addresses.
	page     string
	requests map[network.RequestID]string
}

func (w *watch) note(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if fault := w.faultIn(event); fault != "" {
		w.faults = append(w.faults, w.page+": "+fault)
	}
}

func (w *watch) faultIn(event any) string {
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		if e.Type == runtime.ConsoleAPICalledTypeError || e.Type == runtime.ConsoleAPICalledTypeAssert {
			return "console error: " + describe(e.Args...)
		}
	case *runtime.EventExceptionThrown:
		return "uncaught exception: " + describe(e.ExceptionDetails.Exception)
	case *log.EventEntryAdded:
		// Breaches of the content security policy come this way. Requests are judged below.
		if e.Entry.Level == log.EntryLevelError && e.Entry.Source != log.EntrySourceNetwork {
			return fmt.Sprintf("%s error: %s", e.Entry.Source, e.Entry.Text)
		}
	case *inspector.EventTargetCrashed:
		return "the tab crashed"
	case *network.EventRequestWillBeSent:
		w.requests[e.RequestID] = e.Request.URL
		if e.Type == network.ResourceTypeDocument {
			w.page = e.Request.URL
		}
	case *network.EventLoadingFailed:
		// Leaving a page cancels its requests.
		if !e.Canceled {
			return fmt.Sprintf("the request for %s failed: %s", w.requests[e.RequestID], cmp.Or(e.ErrorText, string(e.BlockedReason)))
		}
	case *network.EventResponseReceived:
		return w.faultInResponse(e)
	}
	return ""
}

func (w *watch) faultInResponse(e *network.EventResponseReceived) string {
	switch status := int(e.Response.Status); {
	// The browser asks for the icon by itself, on a site that names none.
	case status < http.StatusBadRequest || strings.HasSuffix(e.Response.URL, "/favicon.ico"):
		return ""
	case status == w.refusal:
		w.refusal = 0
		return ""
	default:
		return fmt.Sprintf("the request for %s got the status %d", e.Response.URL, status)
	}
}

func describe(values ...*runtime.RemoteObject) string {
	var texts []string
	for _, v := range values {
		if v != nil {
			texts = append(texts, cmp.Or(v.Description, string(v.Value)))
		}
	}
	return strings.Join(texts, " ")
}

// expect lets one answer come with a status. It returns the status that was still awaited.
func (w *watch) expect(status int) (unmet int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	unmet, w.refusal = w.refusal, status
	return unmet
}

func (w *watch) all() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Compact(slices.Clone(w.faults))
}
