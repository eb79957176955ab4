package lockmgr_test

import (
	"testing"

	"stategraph/lockmgr"
)

// story drives a ledger as a server would, and checks it along the way.
type story struct {
	*testing.T
	*lockmgr.Ledger
}

var live = lockmgr.Progress{Applied: true, Live: true}

func (s story) changes(number int, dirs string) { s.Update(open(number, "main", strict, dirs)) }

func (s story) applies(number int, dirs string) {
	s.Helper()
	s.changes(number, dirs)
	equal(s, s.Apply(number), true)
}

// needs makes a pull request one that writes some blocks of the dirspace A.
func (s story) needs(number int, blocks ...string) {
	s.Update(open(number, "main", byResource, "A"))
	s.SetNeeds(number, []lockmgr.Need{{Key: key('A'), Slice: lockmgr.Slice{Scope: blocks}}})
}

func (s story) becomes(number int, state lockmgr.State) {
	p := s.Pull(number)
	p.State = state
	s.Update(p)
}

func (s story) merges(number int, left string) {
	s.becomes(number, lockmgr.Merged)
	s.Merge(number, unsettled(left))
	s.Settle(number, unsettled(left))
}

func (s story) closes(number int, p lockmgr.Progress) {
	s.becomes(number, lockmgr.Closed)
	s.Settle(number, p)
}

func (s story) holds(number int, dirs string) {
	s.Helper()
	equal(s, letters(s.Held(number)), dirs)
}

func (s story) refused(number int, by ...int) {
	s.Helper()
	equal(s, s.Apply(number), false)
	equal(s, lockmgr.Holders(s.Blockers(number)), by)
	s.Wait(number)
}

func TestRules(t *testing.T) {
	tests := map[string]func(story){
		"an apply locks until merged and settled": func(s story) {
			s.applies(1, "A")
			s.Settle(1, live)
			s.holds(1, "A")
			s.merges(1, "")
			s.holds(1, "")
		},
		"a lock that a merge widens queues behind whoever had the new part": func(s story) {
			s.needs(1, "x")
			s.Apply(1)
			s.needs(2, "y")
			s.Apply(2)
			s.needs(1, "x", "y")
			s.merges(1, "A")
			s.refused(1, 2)
			equal(s, s.Apply(2), true)
		},
		"a claim with no slice takes nothing until its merge, and then all": func(s story) {
			s.needs(1)
			s.Apply(1)
			s.holds(1, "")
			s.merges(1, "A")
			s.needs(2, "x")
			s.refused(2, 1)
		},
		"a failed apply locks too, past the merge": func(s story) {
			s.applies(1, "A")
			s.merges(1, "A")
			s.holds(1, "A")
		},
		"a merge locks what is unsettled until it is settled": func(s story) {
			s.changes(1, "AB")
			s.merges(1, "B")
			s.holds(1, "B")
			equal(s, letters(s.Settle(1, unsettled(""))), "B")
			s.holds(1, "")
		},
		"applying one dirspace holds all until all are settled": func(s story) {
			s.applies(1, "AB")
			s.merges(1, "B")
			s.holds(1, "AB")
			s.Settle(1, unsettled(""))
			s.holds(1, "")
		},
		"one lock blocks every dirspace of another": func(s story) {
			s.applies(1, "B")
			s.changes(2, "BC")
			s.refused(2, 1)
			s.holds(2, "")
			s.applies(3, "C")
		},
		"a merge with no changes takes no lock": func(s story) {
			s.changes(1, "AB")
			s.merges(1, "")
			s.holds(1, "")
		},
		"a push keeps the lock, even if it drops the dirspace": func(s story) {
			s.applies(1, "A")
			s.changes(1, "B")
			s.Settle(1, live)
			s.holds(1, "A")
		},
		"closed before its queued apply began": func(s story) {
			s.applies(1, "A")
			s.closes(1, lockmgr.Progress{})
			s.holds(1, "")
			equal(s, s.Apply(1), false)
		},
		"closed after an apply": func(s story) {
			s.applies(1, "A")
			s.closes(1, live)
			s.holds(1, "A")
		},
		"nothing is released under a running apply": func(s story) {
			s.applies(1, "A")
			for _, state := range []lockmgr.State{lockmgr.Open, lockmgr.Closed, lockmgr.Merged} {
				s.becomes(1, state)
				s.Settle(1, lockmgr.Progress{Applying: true})
				s.holds(1, "A")
			}
		},
		"merged past a lock, it waits for the holder's merge": func(s story) {
			s.applies(1, "A")
			s.changes(2, "A")
			s.merges(2, "A")
			s.holds(1, "A")
			s.holds(2, "A")
			equal(s, s.Sharers(1), []int{2})
			s.refused(2, 1)
			equal(s, s.Apply(1), true)
			s.merges(1, "")
			equal(s, s.Apply(2), true)
		},
		"either of two merged holders may apply the tip": func(s story) {
			for _, number := range []int{1, 2} {
				s.changes(number, "A")
				s.merges(number, "A")
			}
			equal(s, []bool{s.Apply(2), s.Apply(1)}, []bool{true, true})
		},
		"merged holders of different destinations take turns": func(s story) {
			s.changes(1, "A")
			s.Update(open(2, "release", strict, "A"))
			s.merges(1, "A")
			s.merges(2, "A")
			s.refused(2, 1)
			equal(s, s.Apply(1), true)
		},
		"per-branch locks conflict within a destination": func(s story) {
			s.Update(open(1, "main", perBranch, "A"))
			s.Update(open(2, "release", perBranch, "A"))
			s.Update(open(3, "main", perBranch, "A"))
			s.Update(open(4, "other", strict, "A"))
			equal(s, []bool{s.Apply(1), s.Apply(2)}, []bool{true, true})
			s.refused(3, 1)
			s.refused(4, 1, 2)
		},
		"retargeting neither carries a per-branch lock along nor drops it": func(s story) {
			s.Update(open(1, "main", perBranch, "A"))
			s.Update(open(2, "release", perBranch, "A"))
			equal(s, []bool{s.Apply(1), s.Apply(2)}, []bool{true, true})
			s.Update(open(1, "release", perBranch, "A"))
			s.refused(1, 2)
			s.Update(open(3, "main", perBranch, "A"))
			s.refused(3, 1)
		},
		"after an unlock, an apply or a merge locks again": func(s story) {
			s.applies(1, "A")
			equal(s, letters(s.Unlock(1)), "A")
			s.Settle(1, live)
			s.holds(1, "")
			s.applies(1, "A")
			s.holds(1, "A")
			s.Unlock(1)
			s.merges(1, "A")
			s.holds(1, "A")
		},
		"only those who were refused hear of a release, when the last blocker goes": func(s story) {
			s.applies(1, "A")
			s.applies(2, "B")
			s.changes(3, "AB")
			s.changes(4, "AB")
			s.refused(3, 1, 2)
			s.Unlock(1)
			equal(s, s.TakeNews(3), lockmgr.News{})
			s.merges(2, "")
			equal(s, s.Uninformed(), []int{3})
			equal(s, s.TakeNews(3), lockmgr.News{Freed: []int{2}})
			equal(s, s.TakeNews(3), lockmgr.News{})
			s.holds(3, "")
		},
		"two holders push into each other's dirspace": func(s story) {
			s.applies(1, "A")
			s.applies(2, "B")
			s.changes(1, "AB")
			equal(s, s.Cycle(1), nil)
			s.changes(2, "AB")
			equal(s, [][]int{s.Cycle(1), s.Cycle(2)}, [][]int{{1, 2}, {2, 1}})
			s.Unlock(2)
			equal(s, s.Apply(1), true)
		},
		"a waiter hears once that the holder is closed": func(s story) {
			s.applies(1, "A")
			s.changes(2, "A")
			s.refused(2, 1)
			s.closes(1, live)
			equal(s, s.Uninformed(), []int{2})
			equal(s, s.TakeNews(2), lockmgr.News{Abandoned: s.Held(1)})
			equal(s, s.TakeNews(2), lockmgr.News{})
		},
		"a closed waiter hears nothing": func(s story) {
			s.applies(1, "A")
			s.changes(2, "A")
			s.refused(2, 1)
			s.closes(2, lockmgr.Progress{})
			s.Wait(2)
			s.Unlock(1)
			equal(s, s.Uninformed(), nil)
		},
		"closed after the undoing apply": func(s story) {
			s.applies(1, "A")
			s.closes(1, lockmgr.Progress{Applied: true})
			s.holds(1, "")
		},
		"a dirspace that is claimed twice is locked once": func(s story) {
			s.applies(1, "AA")
			s.holds(1, "A")
		},
		"an unknown pull request cannot apply": func(s story) { s.refused(7) },
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(story{t, &lockmgr.Ledger{}}) })
	}
}

func TestPolicies(t *testing.T) {
	tests := map[string]struct {
		policy                 lockmgr.Claim
		afterApply, afterMerge string
	}{
		"strict": {strict, "A", "A"},
		"apply":  {onApply, "A", ""},
		"merge":  {onMerge, "", "A"},
		"none":   {never, "", ""},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			s := story{t, &lockmgr.Ledger{}}
			s.Update(open(1, "main", tt.policy, "A"))
			equal(t, s.Apply(1), true)
			s.holds(1, tt.afterApply)
			s.Unlock(1)
			s.merges(1, "A")
			s.holds(1, tt.afterMerge)

			s.applies(2, "B")
			s.Update(open(3, "main", tt.policy, "B"))
			s.refused(3, 2)
		})
	}
}
