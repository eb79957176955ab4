package settings

import (
	"context"

	"stategraph/internal/console"
	"stategraph/internal/inbox"
	"stategraph/internal/installation"
	"stategraph/internal/page"
	"stategraph/webhook"
)

type deliveriesData struct {
	page.Page[inbox.Receipt]
	Filtered      bool
	Installations []installation.Summary
	Unverified    []inbox.Unverified
}

var outcomes = map[inbox.Outcome]console.Badge{
	inbox.Handled:  {Text: "handled", Tone: "good"},
	inbox.Waiting:  {Text: "waiting", Tone: "busy"},
	inbox.Held:     {Text: "held", Tone: "warning"},
	inbox.Repeat:   {Text: "repeat"},
	inbox.Ignored:  {Text: "ignored"},
	inbox.Unlisted: {Text: "outside the allowlist", Tone: "warning"},
	inbox.Refused:  {Text: "refused", Tone: "bad"},
	inbox.Failed:   {Text: "failed", Tone: "bad"},
}

var events = map[webhook.Kind]string{
	webhook.PullChanged: "Opened or changed",
	webhook.PullClosed:  "Merged or closed",
	webhook.Commented:   "Comment",
	webhook.Reviewed:    "Review",
	webhook.Enqueued:    "Merge queue",
	webhook.Pushed:      "Push",
}

func (deliveriesData) Outcomes() []inbox.Outcome           { return inbox.Outcomes }
func (deliveriesData) Badge(o inbox.Outcome) console.Badge { return outcomes[o] }
func (deliveriesData) Event(k webhook.Kind) string         { return events[k] }
func (deliveriesData) Kept() int                           { return inbox.Kept }

var deliveriesView = newView[deliveriesData]("deliveries.html")

func (p Pages) listDeliveries(ctx context.Context, c *console.Call) (err error) {
	filter := inbox.Filter{Installation: c.Value("installation"), Repository: c.Value("repository"), Outcome: inbox.Outcome(c.Value("outcome"))}
	data := deliveriesData{Filtered: filter != inbox.Filter{}}
	if data.Installations, err = p.Desk.List(ctx, c.Grant.Tenant); err != nil {
		return err
	}
	if data.Unverified, err = inbox.UnverifiedOf(ctx, p.Pool, c.Tenant()); err != nil {
		return err
	}
	data.Page, err = inbox.Receipts(ctx, p.Pool, c.Tenant(), filter, c.Page())
	return deliveriesView.ShowDespite(c, data, err)
}
