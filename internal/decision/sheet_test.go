package decision_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/change"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

func text(sentences ...pull.Sentence) string {
	var all strings.Builder
	for _, s := range slices.Concat(sentences...) {
		all.WriteString(s.Text)
	}
	return all.String()
}

func drawn(p pull.Picture) (layers []string) {
	for _, layer := range p.Layers {
		line := fmt.Sprint(layer.Number, map[bool]string{true: "*"}[layer.Current])
		for _, stack := range layer.Stacks {
			for _, card := range stack.Cards {
				line += fmt.Sprintf(" [%s/%s: %s]", stack.Name, card.Name, card.Stand.Label)
			}
		}
		layers = append(layers, line)
	}
	return layers
}

func TestTheSheetFollowsAPullRequestThroughItsLayers(t *testing.T) {
	w := newWorld(t, `
dirs: {app: {when_modified: {depends_on: "dir:net"}}}
stacks: {names: {base: {tag_query: "dir:net"}, top: {tag_query: "dir:app"}}}`, "net", "app")
	expect := func(stand string, layers ...string) {
		t.Helper()
		verify.Equal(t, w.sheet.Stand.Label, stand)
		verify.Equal(t, drawn(w.sheet.Picture), layers)
	}
	w.push("net", "app")
	w.reconcile()
	expect("planning", "1* [base/net: planning]", "2 [top/app: waits its turn]")
	w.work(protocol.Plan, nil)
	expect("ready to apply", "1* [base/net: planned]", "2 [top/app: waits its turn]")
	w.comment("apply")
	expect("applying", "1* [base/net: applying]", "2 [top/app: waits its turn]")
	w.work(protocol.Apply, nil)
	w.work(protocol.Plan, map[string]protocol.Result{"app": failure})
	expect("plan failed", "1 [base/net: applied]", "2* [top/app: plan failed]")
	verify.Equal(t, w.sheet.Picture.Layers[0].Stacks[0].Cards[0].Run, w.history[1].ID)
	w.comment("plan")
	w.work(protocol.Plan, map[string]protocol.Result{"app": noChanges})
	expect("applied", "1 [base/net: applied]", "2 [top/app: no changes]")
	w.pr.State = vcs.Closed
	w.reconcile()
	verify.Equal(t, w.sheet.Stand.Label, "closed after an apply")
}

func TestTheVerdictGivesTheReasonsThatAnApplyWouldGet(t *testing.T) {
	w := planned(t, `apply_requirements: {checks: [{tag_query: "", approved: {enabled: true}}]}`, map[string]protocol.Result{"b": failure}, "a", "b")
	w.ledger.Update(lockmgr.Pull{Number: 2, State: lockmgr.Open, Claims: []lockmgr.Claim{{Key: key("a"), OnApply: true}}})
	w.ledger.Apply(2)
	w.reconcile()
	verdict := w.sheet.Verdict
	w.comment("apply")

	refusal := strings.ReplaceAll(w.said[len(w.said)-1], "`", "")
	verify.Equal(t, len(verdict.Reasons), strings.Count(refusal, "\n- "))
	for i, says := range []string{"a is locked by #2", "an approving review", "b: the plan failed"} {
		if !strings.Contains(text(verdict.Reasons[i]), says) || !strings.Contains(refusal, says) {
			t.Errorf("the verdict says %q, want %q as in:\n%s", text(verdict.Reasons[i]), says, refusal)
		}
	}
	if unjudged := text(verdict.Unjudged...); !strings.Contains(unjudged, "the person who asks") || !strings.Contains(unjudged, "other checks") {
		t.Errorf("the verdict admits only %q", unjudged)
	}
}

func TestTheVerdictNamesThePartThatCanBeApplied(t *testing.T) {
	w := planned(t, "", map[string]protocol.Result{"b": failure}, "a", "b")
	verify.Equal(t, text(w.sheet.Verdict.Answer), "Only in part: stategraph apply dir:a applies what is ready.")
}

func TestAnObstacleIsTheVerdictUnlessGitIsAway(t *testing.T) {
	w := planned(t, "", nil, "a")
	for _, step := range []struct {
		kind  change.ObstacleKind
		stand string
	}{{change.Unreadable, "ready to apply"}, {change.Conflict, "cannot run"}} {
		f := w.facts()
		f.Change = &change.Change{Obstacle: &change.Obstacle{Kind: step.kind, Details: []string{"a/main.tf"}}}
		w.keep(w.decider().Decide(f))
		verify.Equal(t, w.sheet.Stand.Label, step.stand)
	}
	verify.Equal(t, w.sheet.Verdict.Lines, []string{"a/main.tf"})
}

func TestACrowdedPictureKeepsWhatNeedsALook(t *testing.T) {
	var roots []string
	for i := range 300 {
		roots = append(roots, fmt.Sprintf("r%03d", i))
	}
	picture := planned(t, "", map[string]protocol.Result{"r299": failure}, roots...).sheet.Picture
	layer := picture.Layers[0]
	cards := layer.Stacks[0].Cards
	verify.Equal(t, []int{picture.Dirspaces, len(cards), layer.More[0].Count}, []int{300, 24, 276})
	verify.Equal(t, cards[23].Stand.Label, "plan failed")
}

func TestALongChainShowsTheLayerThatIsDue(t *testing.T) {
	roots, yaml := []string{"r0"}, "dirs:\n"
	for i := 1; i < 20; i++ {
		roots, yaml = append(roots, fmt.Sprint("r", i)), yaml+fmt.Sprintf("  r%d: {when_modified: {depends_on: \"dir:r%d\"}}\n", i, i-1)
	}
	w := planned(t, yaml, nil, roots...)
	for range 4 {
		w.comment("apply")
		w.work(protocol.Apply, nil)
		w.work(protocol.Plan, nil)
	}
	p := w.sheet.Picture
	verify.Equal(t, []int{p.Earlier, len(p.Layers), p.Later}, []int{3, 12, 5})
	verify.Equal(t, drawn(p)[:2], []string{"4 [/r3: applied]", "5* [/r4: planned]"})
}

func TestTheApplyStatusLeadsToTheSheetUntilThereIsAnApply(t *testing.T) {
	w := planned(t, "", map[string]protocol.Result{"a": failure}, "a")
	links := func() []string {
		statuses := w.decider().Decide(w.facts()).Writes.Statuses
		return []string{statuses[len(statuses)-1].URL, statuses[len(statuses)-2].URL} // the summaries of plan and apply
	}
	verify.Equal(t, links(), []string{w.history[0].ID.String(), "the pull request"})
	w.comment("plan")
	w.work(protocol.Plan, nil)
	verify.Equal(t, links(), []string{w.history[1].ID.String(), "the pull request"})
	w.comment("apply")
	w.work(protocol.Apply, nil)
	verify.Equal(t, links(), []string{w.history[1].ID.String(), w.history[2].ID.String()})
}
