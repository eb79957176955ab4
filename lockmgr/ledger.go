package lockmgr

import (
	"slices"

	"stategraph/dirspace"
)

// Ledger is one repository's locks. The zero value is empty and ready for use.
type Ledger struct {
	locks   []Lock // oldest first
	parties map[int]party
	loaded  struct {
		locks   []Lock
		parties map[int]party
	}
}

// party is a pull request that holds a lock, waits for one, or is being looked at.
type party struct {
	Pull
	needs []Need
	waits []wait
}

// Update records what is now true of a pull request. It takes and releases nothing.
func (l *Ledger) Update(p Pull) {
	known := l.parties[p.Number]
	known.Pull = p.clone()
	if p.State == Closed {
		known.waits = nil
	}
	l.put(known)
}

func (l *Ledger) put(p party) {
	if l.parties == nil {
		l.parties = map[int]party{}
	}
	l.parties[p.Number] = p
}

// Pull returns what was last recorded of a pull request.
func (l *Ledger) Pull(number int) Pull { return l.parties[number].clone() }

// Held lists a pull request's locks, oldest first.
func (l *Ledger) Held(number int) []Lock {
	return slices.DeleteFunc(slices.Clone(l.locks), func(lock Lock) bool { return lock.Holder != number })
}

// Blockers lists the locks that keep a pull request from applying. One is enough to block all its dirspaces:
// half a change is not what anyone reviewed.
func (l *Ledger) Blockers(number int) []Lock {
	p := l.parties[number]
	wanted := make(map[dirspace.Key]Lock, len(p.Claims))
	for _, want := range p.wanted() {
		wanted[want.Key] = want
	}

	var blockers []Lock
	ahead := map[dirspace.Key][]Lock{}
	for _, lock := range l.locks {
		want, ok := wanted[lock.Key]
		switch {
		case !ok || !overlaps(lock, want):
		case lock.Holder == number:
			ahead[lock.Key] = append(ahead[lock.Key], lock)
		case !excludes(lock, want):
		case slices.ContainsFunc(ahead[lock.Key], func(own Lock) bool { return excludes(own, lock) }):
			// The other was merged past this one's lock, and waits its turn.
		case sameTip(p.Pull, l.parties[lock.Holder].Pull):
		default:
			blockers = append(blockers, lock)
		}
	}
	return blockers
}

// Against lists, oldest first, the locks in the way of something other than a pull request that would apply a
// branch to the whole of a dirspace.
func (l *Ledger) Against(c Claim, branch string) []Lock {
	var found []Lock
	for _, lock := range l.locks {
		if lock.Key == c.Key && overlaps(lock, Pull{Branch: branch}.lockFor(c)) {
			found = append(found, lock)
		}
	}
	return found
}

// sameTip reports whether both would apply the same code, so that neither can undo the other.
func sameTip(a, b Pull) bool {
	return a.State == Merged && b.State == Merged && a.Branch == b.Branch
}

// Apply takes the locks that an apply needs, on every dirspace that the pull request changes. If it is blocked, or
// closed, it takes none and returns false.
func (l *Ledger) Apply(number int) bool {
	if state := l.Pull(number).State; state != Open && state != Merged || len(l.Blockers(number)) > 0 {
		return false
	}
	p := l.parties[number]
	var taken []Lock
	for i, want := range p.wanted() {
		if p.Claims[i].OnApply && !want.extent().Empty() {
			taken = append(taken, want)
		}
	}
	l.take(taken)
	return true
}

// Merge locks what a pull request left unsettled when it was merged. Nobody can refuse a merge that has happened,
// so it locks even what others hold, and the whole state where it is not known what it needs. Call it once: calling
// it again would undo an unlock.
func (l *Ledger) Merge(number int, progress Progress) {
	p := l.parties[number]
	var taken []Lock
	for i, want := range p.wanted() {
		if want.extent().Empty() {
			want.Slice = &Slice{Whole: true}
		}
		if p.Claims[i].OnMerge && progress.Unsettled[want.Key] {
			taken = append(taken, want)
		}
	}
	// Others may have had the new part of a lock first, so one that has grown goes to the back.
	for _, grown := range l.take(taken) {
		l.locks = append(slices.DeleteFunc(l.locks, func(lock Lock) bool { return lock == grown }), grown)
	}
}

// take adds locks, or widens those that are there already. It returns the ones that grew.
func (l *Ledger) take(locks []Lock) (grown []Lock) {
	places := make(map[Lock]int, len(l.locks))
	for i, lock := range l.locks {
		places[lock.place()] = i
	}
	for _, lock := range locks {
		if i, held := places[lock.place()]; !held {
			places[lock.place()], l.locks = len(l.locks), append(l.locks, lock)
		} else if wider := l.locks[i].widened(lock); wider != l.locks[i] {
			l.locks[i], grown = wider, append(grown, wider)
		}
	}
	return grown
}

// Settle releases all of a pull request's locks if the destination branch and the infrastructure no longer differ
// on its account, and returns them.
func (l *Ledger) Settle(number int, p Progress) []Lock {
	var needed bool
	switch l.Pull(number).State {
	case Open:
		needed = p.Applied
	case Closed:
		needed = p.Live
	case Merged:
		needed = slices.ContainsFunc(l.Held(number), func(lock Lock) bool { return p.Unsettled[lock.Key] })
	}
	if needed || p.Applying {
		return nil
	}
	return l.Unlock(number)
}

// Unlock releases a pull request's locks whatever its state, and returns them.
func (l *Ledger) Unlock(number int) []Lock {
	held := l.Held(number)
	l.locks = slices.DeleteFunc(l.locks, func(lock Lock) bool { return lock.Holder == number })
	return held
}

// Sharers lists the other pull requests that hold a dirspace that this one changes, or any part of it.
func (l *Ledger) Sharers(number int) []int {
	claimed := map[dirspace.Key]bool{}
	for _, c := range l.Pull(number).Claims {
		claimed[c.Key] = true
	}
	return Holders(slices.DeleteFunc(slices.Clone(l.locks), func(lock Lock) bool {
		return lock.Holder == number || !claimed[lock.Key]
	}))
}

// Holders lists the pull requests that hold some locks, each once and in order.
func Holders(locks []Lock) []int {
	var numbers []int
	for _, lock := range locks {
		numbers = append(numbers, lock.Holder)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
