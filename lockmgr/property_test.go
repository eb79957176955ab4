package lockmgr_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stategraph/dirspace"
	"stategraph/lockmgr"
)

// pull is what the model knows of a pull request, without asking the ledger.
type pull struct {
	lockmgr.Pull
	lockmgr.Progress
	// guards holds what its applies and its merge should have locked since its last unlock, and when.
	guards map[guard]int
	// needs holds what its latest plans need, and uses what each guard covers.
	needs map[dirspace.Key]usage
	uses  map[guard]usage
	// plain holds the guards that are on the dirspace itself.
	plain map[guard]bool
	// waiting is true from a refusal until it has heard that it is free.
	waiting bool
}

// guard is a dirspace, for one destination or for "" (all).
type guard struct {
	key    dirspace.Key
	branch string
}

// usage is how each block of a state is used. The last stands for those that no plan names.
type usage [4]use

type use int

const (
	unused use = iota
	read
	written
)

var everything = usage{written, written, written, written}

func (u usage) clashes(v usage) bool {
	for i := range u {
		if min(u[i], v[i]) > unused && max(u[i], v[i]) == written {
			return true
		}
	}
	return false
}

func (u usage) slice() (s lockmgr.Slice) {
	if u == everything {
		return lockmgr.Slice{Whole: true}
	}
	for i, how := range u {
		switch address := string(rune('a' + i)); how {
		case written:
			s.Scope = append(s.Scope, address)
		case read:
			s.Context = append(s.Context, address)
		case unused:
		}
	}
	return s
}

func (p *pull) usageOf(c lockmgr.Claim) usage {
	if c.ByResource {
		return p.needs[c.Key]
	}
	return everything
}

func (p *pull) guardOf(c lockmgr.Claim) guard {
	if c.PerBranch && !c.ByResource {
		return guard{c.Key, p.Branch}
	}
	return guard{key: c.Key}
}

func (g guard) meets(h guard) bool {
	return g.key == h.key && (g.branch == h.branch || g.branch == "" || h.branch == "")
}

// machine is a repository where pull requests do anything that a forge lets them.
type machine struct {
	ledger *lockmgr.Ledger
	pulls  []*pull
	clock  int
}

var (
	branches = rapid.SampledFrom([]string{"main", "main", "release"})
	policies = rapid.SampledFrom([]lockmgr.Claim{strict, strict, strict, onApply, onMerge, never})
	uses     = rapid.SampledFrom([]use{unused, unused, read, written})
)

func (m *machine) actions() map[string]func(*rapid.T) {
	inState := func(states ...lockmgr.State) func(*pull) bool {
		return func(p *pull) bool { return slices.Contains(states, p.State) }
	}
	isOpen := inState(lockmgr.Open)
	apply := m.on(func(p *pull) bool { return p.State != lockmgr.Closed && !p.Applying }, m.startApply)
	return map[string]func(*rapid.T){
		"open":        m.open,
		"push":        m.on(isOpen, m.push),
		"plan":        m.on(func(p *pull) bool { return p.State != lockmgr.Closed && !p.Applying }, m.plan),
		"retarget":    m.on(isOpen, func(t *rapid.T, p *pull) { p.Branch = branches.Draw(t, "branch") }),
		"start apply": apply,
		"ask again":   apply,
		"end apply":   m.on(func(p *pull) bool { return p.Applying }, m.endApply),
		"merge":       m.on(isOpen, m.merge),
		"close":       m.on(isOpen, func(_ *rapid.T, p *pull) { p.State, p.waiting = lockmgr.Closed, false }),
		"reopen":      m.on(inState(lockmgr.Closed), func(_ *rapid.T, p *pull) { p.State = lockmgr.Open }),
		"unlock": m.on(func(p *pull) bool { return len(p.guards) > 0 }, func(_ *rapid.T, p *pull) {
			m.ledger.Unlock(p.Number)
			clear(p.guards)
		}),
		"": m.check,
	}
}

// on makes an action of something that happens to one pull request, after which the server looks at it again.
func (m *machine) on(can func(*pull) bool, do func(*rapid.T, *pull)) func(*rapid.T) {
	return func(t *rapid.T) {
		able := slices.DeleteFunc(slices.Clone(m.pulls), func(p *pull) bool { return !can(p) })
		if len(able) == 0 {
			m.open(t)
			return
		}
		p := able[rapid.IntRange(0, len(able)-1).Draw(t, "which")]
		do(t, p)
		m.ledger.Update(p.Pull)
		m.ledger.Settle(p.Number, p.Progress)
		if p.done() {
			clear(p.guards)
		}
	}
}

// done reports whether the branch and the infrastructure no longer differ on the pull request's account.
func (p *pull) done() bool {
	for g := range p.guards {
		if p.State == lockmgr.Merged && p.Unsettled[g.key] {
			return false
		}
	}
	return !p.Applying && (p.State == lockmgr.Merged || !p.Applied || p.State == lockmgr.Closed && !p.Live)
}

func (m *machine) open(t *rapid.T) {
	if len(m.pulls) == 6 {
		return
	}
	p := &pull{Pull: open(len(m.pulls)+1, branches.Draw(t, "branch"), never, ""), guards: map[guard]int{}, uses: map[guard]usage{}, plain: map[guard]bool{}}
	m.push(t, p)
	m.pulls = append(m.pulls, p)
	m.ledger.Update(p.Pull)
	m.plan(t, p)
}

func (m *machine) plan(t *rapid.T, p *pull) {
	p.needs = map[dirspace.Key]usage{}
	var needs []lockmgr.Need
	for _, c := range p.Claims {
		u := everything
		if rapid.IntRange(0, 9).Draw(t, "whole") < 9 {
			u = usage{uses.Draw(t, "a"), uses.Draw(t, "b"), uses.Draw(t, "c")}
		}
		p.needs[c.Key], needs = u, append(needs, lockmgr.Need{Key: c.Key, Slice: u.slice()})
	}
	m.ledger.SetNeeds(p.Number, needs)
	p.waiting = p.waiting && m.blockers(p) != nil
}

func (m *machine) push(t *rapid.T, p *pull) {
	p.Claims, p.Unsettled = nil, map[dirspace.Key]bool{}
	for _, letter := range rapid.SliceOfNDistinct(rapid.RuneFrom([]rune("ABCD")), 1, 2, rapid.ID).Draw(t, "dirspaces") {
		c := policies.Draw(t, "policy")
		c.Key, c.PerBranch = key(letter), rapid.IntRange(0, 3).Draw(t, "per branch") == 3
		c.ByResource = letter > 'B' && rapid.IntRange(0, 9).Draw(t, "other engine") < 9
		p.Claims, p.Unsettled[c.Key] = append(p.Claims, c), true
	}
}

func (m *machine) guard(p *pull, merging bool, when func(lockmgr.Claim) bool) {
	m.clock++
	for _, c := range p.Claims {
		g, u := p.guardOf(c), p.usageOf(c)
		if u == (usage{}) && merging {
			u = everything
		}
		if !when(c) || u == (usage{}) {
			continue
		}
		if p.guards[g] == 0 {
			p.guards[g], p.uses[g], p.plain[g] = m.clock, u, false
		}
		for i, how := range p.uses[g] {
			u[i] = max(u[i], how)
		}
		if merging && (u != p.uses[g] || !c.ByResource && !p.plain[g]) {
			p.guards[g] = m.clock
		}
		p.uses[g], p.plain[g] = u, p.plain[g] || !c.ByResource
	}
}

// inTheWay reports whether p must wait for q: q guards something that p changes, p did not guard it first, and they
// would not both apply the same tip.
func inTheWay(p, q *pull) bool {
	if p == q || p.State == lockmgr.Merged && q.State == lockmgr.Merged && p.Branch == q.Branch {
		return false
	}
	for _, c := range p.Claims {
		for theirs, since := range q.guards {
			first := false
			for ours, at := range p.guards {
				first = first || at < since && ours.meets(theirs) && ours.meets(p.guardOf(c)) && p.uses[ours].clashes(q.uses[theirs])
			}
			if theirs.meets(p.guardOf(c)) && q.uses[theirs].clashes(p.usageOf(c)) && !first {
				return true
			}
		}
	}
	return false
}

func (m *machine) blockers(p *pull) (numbers []int) {
	for _, q := range m.pulls {
		if inTheWay(p, q) {
			numbers = append(numbers, q.Number)
		}
	}
	return numbers
}

func (m *machine) startApply(t *rapid.T, p *pull) {
	blockers := m.blockers(p)
	if granted := m.ledger.Apply(p.Number); granted != (blockers == nil) {
		t.Fatalf("Apply(%d) = %t with %v in its way", p.Number, granted, blockers)
	}
	if blockers != nil {
		m.ledger.Wait(p.Number)
		p.waiting = true
		return
	}
	p.Applying = true
	m.guard(p, false, func(c lockmgr.Claim) bool { return c.OnApply })
}

func (m *machine) endApply(t *rapid.T, p *pull) {
	p.Applying = false
	switch rapid.SampledFrom([]string{"all", "one", "failed", "undid", "aborted"}).Draw(t, "outcome") {
	case "all":
		p.Applied, p.Live, p.Unsettled = true, true, nil
	case "one":
		p.Applied, p.Live = true, true
		delete(p.Unsettled, p.Claims[0].Key)
	case "failed":
		p.Applied, p.Live = true, true
	case "undid":
		p.Applied, p.Live = true, false
	}
}

func (m *machine) merge(_ *rapid.T, p *pull) {
	p.State = lockmgr.Merged
	m.ledger.Update(p.Pull)
	m.ledger.Merge(p.Number, p.Progress)
	m.guard(p, true, func(c lockmgr.Claim) bool { return c.OnMerge && p.Unsettled[c.Key] })
}

func (m *machine) check(t *rapid.T) {
	for _, p := range m.pulls {
		held := map[guard]bool{}
		for _, lock := range m.ledger.Held(p.Number) {
			g := guard{lock.Key, lock.Branch}
			if held[g] = true; !p.plain[g] {
				equal(t, lock.Slice, new(p.uses[g].slice()))
			}
		}
		if !maps.EqualFunc(held, p.guards, func(bool, int) bool { return true }) {
			t.Fatalf("%d holds %v, want %v", p.Number, held, p.guards)
		}
		equal(t, lockmgr.Holders(m.ledger.Blockers(p.Number)), m.blockers(p))
		m.checkCycle(t, p)
	}
	m.checkNews(t)
}

func (m *machine) checkCycle(t *rapid.T, p *pull) {
	reached := m.blockers(p)
	for i := 0; i < len(reached); i++ {
		for _, next := range m.blockers(m.pulls[reached[i]-1]) {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	ring := m.ledger.Cycle(p.Number)
	if deadlocked := slices.Contains(reached, p.Number); deadlocked != (len(ring) > 0 && ring[0] == p.Number) {
		t.Fatalf("Cycle(%d) = %v, but it waits for %v", p.Number, ring, reached)
	}
	for i, number := range ring {
		if next := ring[(i+1)%len(ring)]; !inTheWay(m.pulls[number-1], m.pulls[next-1]) {
			t.Fatalf("Cycle(%d) = %v, but %d does not wait for %d", p.Number, ring, number, next)
		}
	}
}

// checkNews wakes only those whom the ledger names, as a server does.
func (m *machine) checkNews(t *rapid.T) {
	heard := map[int]bool{}
	for _, number := range m.ledger.Uninformed() {
		heard[number] = len(m.ledger.TakeNews(number).Freed) > 0
	}
	for _, p := range m.pulls {
		freed := p.waiting && m.blockers(p) == nil
		if heard[p.Number] != freed {
			t.Fatalf("%d heard that it is free: %t, want %t", p.Number, heard[p.Number], freed)
		}
		p.waiting = p.waiting && !freed
		if again := m.ledger.TakeNews(p.Number); again.Freed != nil || again.Abandoned != nil {
			t.Fatalf("%d has news that nobody was woken for, or that it has had: %v", p.Number, again)
		}
	}
}

func TestAnyHistoryKeepsTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{ledger: &lockmgr.Ledger{}}
		t.Repeat(m.actions())
	})
}
