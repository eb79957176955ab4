package runpages

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"stategraph/internal/console"
	"stategraph/internal/page"
	"stategraph/internal/protocol"
	"stategraph/internal/report"
	"stategraph/internal/run"
)

const (
	// A run's page has this much of a plan, in lines and in characters, and names so many of its addresses.
	previewLines     = 200
	previewLength    = 16_000
	previewAddresses = 10
	// A plan's own page has this much.
	pageLines     = 5000
	pageAddresses = 500
	// blockLines is how many lines the browser lays out at once, as they come into view.
	blockLines = 100
	// longestLine is where a line is broken, in characters, so that no block is huge.
	longestLine = 2000
)

var planPage = console.NewView[wholePlan](files, "plan.html", "parts.html")

type wholePlan struct {
	Run      row
	Dirspace dirspace
	Next     string
}

func (p Pages) plan(ctx context.Context, c *console.Call) error {
	r, err := p.inspect(ctx, c)
	if err != nil {
		return err
	}
	works, err := run.Works(ctx, p.Pool, r.Overview, pageAddresses)
	if err != nil {
		return err
	}
	position := natural(c.Param("task"))
	if position < 0 || position >= len(works) || !works[position].Planned {
		return console.ErrNotYours
	}
	planned := r.Overview
	if id := works[position].PlanRun; id != nil {
		if planned, err = run.Find(ctx, p.Pool, c.Tenant(), *id); err != nil {
			return err
		}
	}
	if err := planned.CheckLog(); err != nil {
		return err
	}
	texts, err := run.PlanTexts(ctx, p.Pool, r.Overview, []int{position}, protocol.MaxOutput)
	if err != nil {
		return err
	}
	lines, err := page.Slice(page.Request{Size: pageLines, After: c.Page().After}, colour(texts[position]))
	if err != nil {
		return err
	}
	return planPage.Show(c, wholePlan{Run: row{r.Digest}, Dirspace: dirspace{Work: works[position], Plan: blocks(lines.Items)}, Next: lines.Next})
}

// passage is one or more lines of a plan, with the class that colours them.
type passage struct{ Class, Text string }

// block is some passages, no two neighbours of which have the same class.
type block []passage

var classes = map[string]string{"+": "add", "~": "change", "-": "destroy", "-/+": "replace", "+/-": "replace"}

// colour returns a passage for each line.
func colour(plan string) (coloured []passage) {
	if plan == "" {
		return nil
	}
	lines := strings.Split(plan, "\n")
	for i, sign := range report.Signs(lines) {
		class := classes[sign]
		switch line := lines[i]; {
		case strings.HasSuffix(line, "# forces replacement"):
			class = "replace"
		case strings.HasPrefix(line, "  # "), strings.HasPrefix(line, "Plan: "):
			class = "run-headline"
		}
		for part := range slices.Chunk([]rune(lines[i]+"\n"), longestLine) {
			coloured = append(coloured, passage{class, string(part)})
		}
	}
	return coloured
}

func blocks(lines []passage) (all []block) {
	for some := range slices.Chunk(lines, blockLines) {
		var b block
		for _, line := range some {
			if last := len(b) - 1; last >= 0 && b[last].Class == line.Class {
				b[last].Text += line.Text
			} else {
				b = append(b, line)
			}
		}
		all = append(all, b)
	}
	return all
}

// preview takes at most the first previewLength characters of a plan.
func preview(start string) (shown []block, goesOn bool) {
	lines := colour(start)
	if goesOn = utf8.RuneCountInString(start) == previewLength; goesOn {
		lines = lines[:len(lines)-1] // It may be half a line.
	}
	return blocks(lines[:min(len(lines), previewLines)]), goesOn || len(lines) > previewLines
}
