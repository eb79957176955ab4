package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

const (
	smallEstate, largeEstate = 100, 10_000
	blocksPerFile            = 100
)

// BenchmarkScopedPlan sets the plan of a change to five blocks among 10,000 against the stock engine's full plan of it,
// and against the same change among 100.
func BenchmarkScopedPlan(b *testing.B) {
	for _, layout := range []struct {
		name    string
		perFile int
	}{{"100-files", blocksPerFile}, {"one-file", largeEstate}} {
		b.Run(layout.name, func(b *testing.B) {
			once(b, func() map[string]float64 { return measurePlans(b, layout.perFile) })
		})
	}
}

func measurePlans(b *testing.B, perFile int) map[string]float64 {
	s := newGraphServer(b)
	small, large := newEstate(b, s, smallEstate, perFile), newEstate(b, s, largeEstate, perFile)
	var smalls, warms, colds, stocks []time.Duration
	for round := range 9 {
		must.Do(os.RemoveAll(large.cacheDir()))
		colds = append(colds, large.planChange(fmt.Sprint(" cold ", round)))
		warms = append(warms, large.planChange(fmt.Sprint(" warm ", round)))
		smalls = append(smalls, small.planChange(fmt.Sprint(" warm ", round)))
		if round%3 == 0 {
			took, out := large.time("tofu", "plan", "-no-color", "-state="+large.stateFile(), "-out="+large.planFile()+".stock")
			stage.Matches(b, out, fiveChanges) // So the state that was made up is right for all the others.
			stocks = append(stocks, took)
		}
	}
	little, warm, cold, stock := median(smalls).Seconds(), median(warms).Seconds(), median(colds).Seconds(), median(stocks).Seconds()
	return map[string]float64{
		"stock-s": stock, "among-100-s": little,
		"warm-s": warm, "warm-speedup": stock / warm, "warm-growth": warm / little,
		"cold-s": cold, "cold-speedup": stock / cold, "cold-growth": cold / little,
	}
}

const fiveChanges = `Plan: 0 to add, 5 to change, 0 to destroy`

// planChange edits five blocks that lie far apart. Each edit is new, so that no cache knows the files that it touches.
func (e estate) planChange(edit string) time.Duration {
	edits := map[int]string{}
	for i := range 5 {
		edits[i*e.blocks/5] = edit
	}
	e.write(edits)
	took, out := e.time(stage.Binary(e.b), "plan", "--out", e.planFile())
	stage.Matches(e.b, out, fiveChanges, "scope: 5 of ")
	return took
}

// BenchmarkDisjointApplies sets eight applies to one state, of 5 seconds each, against one.
func BenchmarkDisjointApplies(b *testing.B) {
	for _, blocks := range []int{smallEstate, largeEstate} {
		b.Run(fmt.Sprint(blocks, "-blocks"), func(b *testing.B) {
			once(b, func() map[string]float64 { return measureApplies(b, blocks) })
		})
	}
}

func measureApplies(b *testing.B, blocks int) map[string]float64 {
	team := []estate{newEstate(b, newGraphServer(b), blocks, blocksPerFile)}
	for len(team) < 8 {
		team = append(team, team[0].clone())
	}
	var ones, eights []time.Duration
	for round := range 3 {
		ones = append(ones, applyTogether(team, 1, fmt.Sprint("one", round)))
		eights = append(eights, applyTogether(team, len(team), fmt.Sprint("eight", round)))
	}
	one, eight := median(ones).Seconds(), median(eights).Seconds()
	return map[string]float64{"one-s": one, "eight-s": eight, "ratio": eight / one}
}

// applyTogether has some of a team each plan a new slow resource, and times their applies from the first start to the
// last end. It leaves everyone with all that was applied.
func applyTogether(team []estate, people int, round string) time.Duration {
	b, binary := team[0].b, stage.Binary(team[0].b)
	add := func(e estate, i int) {
		name := fmt.Sprint(round, "_", i)
		text := fmt.Appendf(nil, "resource \"terraform_data\" %q {\n  provisioner \"local-exec\" {\n    command = \"sleep 5\"\n  }\n}\n", name)
		must.Do(os.WriteFile(filepath.Join(e.dir(), name+".tf"), text, 0o644))
	}
	for i, e := range team[:people] {
		add(e, i)
		_, out := e.time(binary, "plan", "--out", e.planFile())
		stage.Matches(b, out, `Plan: 1 to add, 0 to change, 0 to destroy`)
	}

	var applies errgroup.Group
	start := time.Now()
	for _, e := range team[:people] {
		applies.Go(func() error {
			_, err := e.run(binary, "apply", e.planFile())
			return err
		})
	}
	if err := applies.Wait(); err != nil {
		b.Fatal(err)
	}
	took := time.Since(start)

	for _, e := range team {
		for i := range people {
			add(e, i)
		}
		e.commit()
	}
	return took
}
