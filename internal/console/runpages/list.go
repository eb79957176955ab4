package runpages

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
	"stategraph/tagquery"
)

var listPage = console.NewView[listing](files, "list.html", "parts.html")

type listing struct {
	Statuses []string
	Kinds    []protocol.Kind
	Filtered bool
	// Wrong names the field that was refused, and Mistake is the place in a tag query.
	Wrong   string
	Mistake *mistake

	Runs []row
	Next string
	// BackTo is set if the search stopped short.
	BackTo time.Time
}

// row is a run as the list shows it.
type row struct{ run.Digest }

// Took is how long the run has worked, or empty if it never did or nobody knows when it stopped.
func (r row) Took() string {
	if r.StartedAt == nil || r.EndedAt == nil && r.Status != running {
		return ""
	}
	return between(*r.StartedAt, r.EndedAt)
}

// between is the time from a start to an end, or to now if there is none yet.
func between(start time.Time, end *time.Time) string {
	if end == nil {
		return console.Span(time.Since(start))
	}
	return console.Span(end.Sub(start))
}

// Subject says what the run was for.
func (r row) Subject() string {
	switch {
	case r.Title != "":
		return r.Title
	case r.Pull != 0:
		return "Pull request #" + strconv.Itoa(r.Pull)
	case r.Schedule != "":
		return "Drift schedule " + r.Schedule
	}
	return "Build for drift schedules"
}

// FoundNothing reports a plan that leaves everything as it is.
func (r row) FoundNothing() bool {
	return r.Kind == protocol.Plan && r.Status == succeeded && !r.Totals.HasChanges
}

func (p Pages) list(ctx context.Context, c *console.Call) error {
	l := listing{Statuses: run.Statuses, Kinds: run.Kinds}
	for _, name := range []string{"status", "repository", "pull", "user", "kind", "schedule", "tags"} {
		l.Filtered = l.Filtered || c.Value(name) != ""
	}
	f, wrong, err := readFilter(c.Value)
	if err != nil {
		l.Wrong, l.Mistake = wrong, locate(c.Value("tags"), err)
		return listPage.ShowDespite(c, l, err)
	}
	found, err := run.Search(ctx, p.Pool, c.Tenant(), f, c.Page())
	if err != nil {
		l.Wrong = "after"
		return listPage.ShowDespite(c, l, err)
	}
	digests, err := run.Digests(ctx, p.Pool, found.Items)
	for _, d := range digests {
		l.Runs = append(l.Runs, row{d})
	}
	l.Next, l.BackTo = found.Next, found.BackTo
	return listPage.ShowDespite(c, l, err)
}

// readFilter also names the field that it refuses.
func readFilter(value func(name string) string) (f run.Filter, wrong string, err error) {
	f = run.Filter{Repository: value("repository"), Schedule: value("schedule"), User: value("user"), Kind: protocol.Kind(value("kind")), Status: value("status")}
	if f.Status != "" && !slices.Contains(run.Statuses, f.Status) {
		return f, "status", refusal.Invalid.Errorf("there is no status %s: choose one of %s", diag.Quote(f.Status), strings.Join(run.Statuses, ", "))
	}
	if f.Kind != "" && !slices.Contains(run.Kinds, f.Kind) {
		return f, "kind", refusal.Invalid.Errorf("there is no kind %s: choose plan, apply or build", diag.Quote(string(f.Kind)))
	}
	if text := value("pull"); text != "" {
		number, err := strconv.ParseInt(strings.TrimLeft(text, "#!"), 10, 32)
		if f.Pull = int(number); err != nil || number < 1 {
			return f, "pull", refusal.Invalid.Errorf("give the pull request by its number, such as 42, and not as %s", diag.Quote(text))
		}
	}
	if f.Tags, err = run.ParseTags(value("tags")); err != nil {
		return f, "tags", err
	}
	return f, "", nil
}

// mistake is a tag query, cut at the character that is wrong.
type mistake struct{ Before, At, After string }

func locate(query string, err error) *mistake {
	wrong, ok := errors.AsType[tagquery.Error](err)
	if !ok || wrong.Pos.Column == 0 {
		return nil
	}
	// The space stands for what is missing at the end.
	text := []rune(query + " ")
	at := min(wrong.Pos.Column, len(text)) - 1
	return &mistake{string(text[:at]), string(text[at]), string(text[at+1:])}
}
