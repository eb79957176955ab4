package report

import (
	"cmp"
	"slices"

	"stategraph/internal/change"
	"stategraph/internal/progress"
	"stategraph/internal/pull"
	"stategraph/internal/run"
)

// A picture holds at most this many layers, and this many cards in each.
const (
	mostLayers = 12
	mostCards  = 24
)

// defaultStack is the one that a config without stacks has.
const defaultStack = "default"

var stands = map[progress.Phase]pull.Stand{
	progress.Unplanned:     {Label: "not planned", Tone: pull.Warning},
	progress.Planning:      {Label: "planning", Tone: pull.Busy},
	progress.PlanFailed:    {Label: "plan failed", Tone: pull.Bad},
	progress.PlanCancelled: {Label: "plan cancelled", Tone: pull.Warning},
	progress.PlanStale:     {Label: "plan is stale", Tone: pull.Warning},
	progress.NoChanges:     {Label: "no changes", Tone: pull.Good},
	progress.Counted:       {Label: "resources remain", Tone: pull.Warning},
	progress.Ready:         {Label: "planned", Tone: pull.Due},
	progress.Applying:      {Label: "applying", Tone: pull.Busy},
	progress.ApplyLost:     {Label: "outcome unknown", Tone: pull.Bad},
	progress.ApplyFailed:   {Label: "apply failed", Tone: pull.Bad},
	progress.Applied:       {Label: "applied", Tone: pull.Good},
}

// urgency is the order in which dirspaces get the cards of a crowded layer.
var urgency = []pull.Tone{pull.Bad, pull.Busy, pull.Warning, pull.Due, pull.Good, ""}

func (o Outlook) picture() pull.Picture {
	layers, removed := o.byLayer(), o.Board.Where(func(s *progress.Standing) bool { return s.Kind == change.Removed })
	named := slices.ContainsFunc(o.Board.Standings, func(s *progress.Standing) bool { return s.Stack != "" && s.Stack != defaultStack })
	current := slices.IndexFunc(layers, func(layer []*progress.Standing) bool { return layer[0].Layer == o.Board.Layer })

	// The layer that is due stays in view, with the one before it.
	p := pull.Picture{Dirspaces: len(removed), Earlier: max(0, min(current-1, len(layers)-mostLayers))}
	p.Later = max(0, len(layers)-p.Earlier-mostLayers)
	for i, standings := range layers {
		if p.Dirspaces += len(standings); i >= p.Earlier && i < p.Earlier+mostLayers {
			layer := o.draw(standings, named)
			layer.Number, layer.Current = i+1, i == current
			p.Layers = append(p.Layers, layer)
		}
	}
	if removed != nil {
		p.Removed = new(o.draw(removed, false))
	}
	return p
}

// draw gives cards to the dirspaces that most need a look, and counts the rest.
func (o Outlook) draw(standings []*progress.Standing, byStack bool) (layer pull.Layer) {
	type placed struct {
		stack string
		pull.Card
	}
	cards := make([]placed, len(standings))
	for i, s := range standings {
		if cards[i].Card = o.card(s); byStack {
			cards[i].stack = s.Stack
		}
	}
	slices.SortStableFunc(cards, func(a, b placed) int {
		return slices.Index(urgency, a.Stand.Tone) - slices.Index(urgency, b.Stand.Tone)
	})
	shown := cards[:min(len(cards), mostCards)]
	for _, c := range cards[len(shown):] {
		c.Stand.Detail = ""
		i := slices.IndexFunc(layer.More, func(t pull.Tally) bool { return t.Stand == c.Stand })
		if i < 0 {
			i, layer.More = len(layer.More), append(layer.More, pull.Tally{Stand: c.Stand})
		}
		layer.More[i].Count++
	}

	// In order of name, a card keeps its place as its dirspace goes on.
	slices.SortFunc(shown, func(a, b placed) int { return cmp.Or(cmp.Compare(a.stack, b.stack), cmp.Compare(a.Name, b.Name)) })
	for i, c := range shown {
		if i == 0 || shown[i-1].stack != c.stack {
			layer.Stacks = append(layer.Stacks, pull.Stack{Name: c.stack})
		}
		stack := &layer.Stacks[len(layer.Stacks)-1]
		stack.Cards = append(stack.Cards, c.Card)
	}
	return layer
}

func (o Outlook) card(s *progress.Standing) pull.Card {
	c := pull.Card{Name: oneLine(name(s.Key)), Stand: stands[s.Phase]}
	if s.Plan.Run != nil {
		c.Run = s.Plan.Run.ID
	}
	switch {
	case s.Phase == progress.Applying, s.Phase == progress.ApplyLost, s.Phase == progress.ApplyFailed, s.Phase == progress.Applied:
		c.Run = s.Apply.Run.ID
	case s.Phase == progress.Ready:
		c.Stand.Detail = Totals([]*run.Task{s.Plan.Task})
	case s.Phase == progress.Planning, s.Phase == progress.NoChanges:
	case s.Applied:
		c.Stand, c.Run = stands[progress.Applied], s.Apply.Run.ID
	case s.Settled:
		c.Stand = pull.Stand{Label: "nothing to apply", Tone: pull.Good}
	case s.Refused():
		c.Stand = pull.Stand{Label: "locked out", Tone: pull.Warning, Detail: "another pull request holds its resources"}
	case !o.inPlay(s):
		if c.Stand = (pull.Stand{Label: "waits its turn"}); s.Conditional {
			c.Stand.Detail = "runs only if an output changes"
		}
	case s.Conditional && s.Phase == progress.Unplanned:
		c.Stand = pull.Stand{Label: "skipped", Detail: "no output that it needs changed"}
	}
	return c
}
