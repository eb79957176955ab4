package lockmgr

import (
	"slices"

	"stategraph/dirspace"
)

// Need is the part of a dirspace's state that a pull request's latest plan there needs.
type Need struct {
	Key   dirspace.Key `json:"key"`
	Slice Slice        `json:"slice"`
}

// SetNeeds gives a pull request's claims by resource their slices, which must be sorted and must not change
// afterwards. A claim with none is in nobody's way, and waits for nobody. It takes and releases nothing.
func (l *Ledger) SetNeeds(number int, needs []Need) {
	p, known := l.parties[number]
	if !known || slices.EqualFunc(p.needs, needs, Need.equal) {
		return
	}
	informed := len(p.waits) > 0 && slices.Equal(p.waits, l.waitsNow(number))
	p.needs = slices.Clone(needs)
	l.put(p)
	if informed {
		l.Wait(number) // what its own plans change is no news to it
	}
}

// Shared lists the addresses over which a lock is in a pull request's way. It is empty if the lock is on
// the whole of its dirspace.
func (l *Ledger) Shared(number int, lock Lock) []string {
	wanted := l.parties[number].wanted()
	i := slices.IndexFunc(wanted, func(want Lock) bool { return want.Key == lock.Key })
	if i < 0 || lock.Whole() {
		return nil
	}
	return lock.Slice.Conflicts(wanted[i].extent())
}

// Whole reports whether the lock leaves nothing of its dirspace to others.
func (l Lock) Whole() bool { return l.extent().Whole }

// Conflicts reports whether the lock holds something that a slice needs, or needs something that it writes.
func (l Lock) Conflicts(s Slice) bool { return len(l.extent().Conflicts(s)) > 0 }

func (l Lock) extent() Slice {
	if l.Slice == nil {
		return Slice{Whole: true}
	}
	return *l.Slice
}

// widened returns the lock with another's resources added. It is the very same value if none is new.
func (l Lock) widened(by Lock) Lock {
	if l.Slice == nil || by.Slice == nil {
		l.Slice = nil
	} else if both := l.Slice.Union(*by.Slice); !both.Equal(*l.Slice) {
		l.Slice = &both
	}
	return l
}

// wanted lists the lock that each of the party's claims would take, in their order.
func (p party) wanted() []Lock {
	needs := make(map[dirspace.Key]Slice, len(p.needs))
	for _, need := range p.needs {
		needs[need.Key] = need.Slice
	}
	locks := make([]Lock, len(p.Claims))
	for i, c := range p.Claims {
		if locks[i] = p.lockFor(c); c.ByResource {
			locks[i].Slice = new(needs[c.Key])
		}
	}
	return locks
}

func (n Need) equal(m Need) bool { return n.Key == m.Key && n.Slice.Equal(m.Slice) }
