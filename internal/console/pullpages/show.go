package pullpages

import (
	"context"
	"net/url"
	"time"

	"stategraph/internal/console"
	"stategraph/internal/locks"
	"stategraph/internal/page"
	"stategraph/internal/pull"
	"stategraph/internal/run"
)

// recent is how many runs, and how many interventions, a pull request's page lists.
const recent = 8

// overdue is how long a look may take before the page says that it is out of date.
const overdue = 15 * time.Second

var pullView = console.NewView[standing](files, "pull.html", "picture.html", "parts.html")

// standing is all that a pull request's page shows.
type standing struct {
	pull.Detail
	Holder        locks.Holder
	Awaited       []int
	Runs          []run.Overview
	Interventions []pull.Intervention
}

func (p Pages) show(ctx context.Context, c *console.Call) error {
	record, err := p.find(ctx, c)
	if err != nil {
		return err
	}
	var s standing
	if s.Detail, err = pull.Describe(ctx, p.Pool, record.ID); err != nil {
		return err
	}
	if s.Holder, err = locks.HeldBy(ctx, p.Pool, record.Ref); err != nil {
		return err
	}
	if s.Awaited, err = locks.Awaited(ctx, p.Pool, record.Ref); err != nil {
		return err
	}
	if s.Interventions, err = pull.LastInterventions(ctx, p.Pool, record.Ref, recent); err != nil {
		return err
	}
	runs, err := run.List(ctx, p.Pool, c.Tenant(), run.Filter{Repository: s.Repository, Pull: s.Number}, page.Request{Size: recent})
	if err != nil {
		return err
	}
	s.Runs = runs.Items
	return pullView.Show(c, s)
}

// OnForge is the pull request's address, unless the forge gave one that is no web page.
func (s standing) OnForge() string {
	if u, err := url.Parse(s.URL); err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" {
		return ""
	}
	return s.URL
}

// Overdue reports whether a reason to look again has waited for so long that the forge must be failing.
func (s standing) Overdue() bool { return s.Behind != nil && *s.Behind > overdue }

// sentence is one whose references to pull requests can be linked.
type sentence struct {
	Spans      pull.Sentence
	Repository string
}

// Say readies a sentence for the template of that name.
func (s standing) Say(spans pull.Sentence) sentence { return sentence{spans, s.Repository} }
