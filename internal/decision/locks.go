package decision

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"stategraph/internal/change"
	"stategraph/internal/outbox"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

var lockStates = map[vcs.PullState]lockmgr.State{vcs.Open: lockmgr.Open, vcs.Merged: lockmgr.Merged, vcs.Closed: lockmgr.Closed}

// updateLedger tells the lock rules what the pull request now is. While its dirspaces are unknown, the last known stand.
func (p *pass) updateLedger() {
	party := p.Ledger.Pull(p.Record.Number)
	party.Number, party.State, party.Branch = p.Record.Number, lockStates[p.Record.State], p.Record.DestBranch
	if p.claimedBefore = party.Claims; p.Change.Config != nil {
		party.Claims = nil
		for _, d := range p.Change.Dirspaces {
			if d.Kind != change.Empty {
				party.Claims = append(party.Claims, d.Claim)
			}
		}
	}
	p.Ledger.Update(party)
}

// followLife takes and releases the locks that a merge or a close calls for.
func (p *pass) followLife() {
	if p.lockedOnMerge = p.lockOnMerge(); p.lockedOnMerge {
		p.rememberMerge()
	}
	p.releaseSettled()

	if live := p.board.Live(); p.Record.State == vcs.Closed && len(live) > 0 {
		p.say(fmt.Sprintf("closed:%d", p.Record.Round), fixed(p.Report.ClosedLive(live, p.Ledger.Held(p.Record.Number))))
	}
}

// tellOfMerge says that a merge has left locks, unless autoapply is seeing to them or has said why not.
func (p *pass) tellOfMerge() {
	held := p.Ledger.Held(p.Record.Number)
	manual := p.board.Where(func(s *progress.Standing) bool { return s.Open() && !p.autoapplies(s) })
	if !p.lockedOnMerge || len(held) == 0 || len(manual) == 0 && (len(p.actions.Runs.Queue) > 0 || len(p.says) > 0) ||
		p.board.ForLocks().Applying && len(p.actions.Runs.Queue) == 0 {
		return
	}
	p.Ledger.Wait(p.Record.Number)
	p.say("merged", func(o report.Outlook) report.Comment { return p.Report.MergedUnsettled(held, o) })
}

// lockOnMerge locks what a merge left unsettled, each dirspace once, so that an unlock lasts. It returns whether it looked.
func (p *pass) lockOnMerge() bool {
	stage := pull.Guessed
	if p.Change.Config != nil || p.Change.Ignored != "" {
		stage = pull.Taken
	}
	before := p.Record.MergeLocks
	if p.Record.State != vcs.Merged || before == pull.Taken || before == stage || p.Change.Blocked(change.Unreadable) {
		return false
	}
	p.Record.MergeLocks = stage

	left := p.board.ForLocks()
	left.Unsettled = maps.Clone(left.Unsettled)
	if before == pull.Guessed {
		for _, claim := range p.claimedBefore {
			delete(left.Unsettled, claim.Key)
		}
	}
	if p.Change.Ignored == "" {
		p.Ledger.Merge(p.Record.Number, left)
	}
	return true
}

func (p *pass) releaseSettled() {
	// A merge that could not be read may have brought changes that nobody knows of yet.
	if p.Record.State == vcs.Merged && p.Record.MergeLocks != pull.Taken {
		return
	}
	if len(p.Ledger.Settle(p.Record.Number, p.board.ForLocks())) > 0 {
		p.assess()
	}
}

// takeNews tells a pull request that was refused what has become of the locks in its way. It returns whether they are gone.
func (p *pass) takeNews() (freed bool) {
	if p.Change.Blocked(change.Unreadable) {
		return false // the new plan could not be made, so the news keeps
	}
	news := p.Ledger.TakeNews(p.Record.Number)
	if len(news.Abandoned) > 0 {
		reasons := policy.Holding(p.Ledger, p.Record.Number, news.Abandoned)
		p.say("abandoned:"+p.NewID().String(), func(o report.Outlook) report.Comment { return p.Report.Abandoned(reasons, o) })
	}
	if len(news.Freed) == 0 || len(p.board.ForLocks().Unsettled) == 0 || p.board.ForLocks().Applying {
		return false
	}
	p.Record.Refusal = nil
	p.say("freed:"+p.NewID().String(), func(o report.Outlook) report.Comment { return p.Report.Freed(news.Freed, o) })
	return true
}

// lockedSince reports whether a comment that came late was written before an apply or a merge that took locks.
func (p *pass) lockedSince(c pull.Comment) bool {
	mergedLater := p.Record.State == vcs.Merged && !c.WrittenAt.IsZero() && c.WrittenAt.Before(p.Pull.MergedAt)
	appliedLater := slices.ContainsFunc(p.History, func(r *run.Run) bool { return r.Kind == protocol.Apply && r.CommentID > c.ID })
	return (mergedLater || appliedLater) && len(p.Ledger.Held(p.Record.Number)) > 0
}

func (p *pass) unlock(c pull.Comment, numbers []int, req policy.Request) {
	if reasons := policy.Unlock(req); reasons != nil {
		p.refuse(c, "unlock", reasons)
		return
	}
	if len(numbers) == 0 {
		numbers = []int{p.Record.Number}
	}
	if slices.Contains(numbers, p.Record.Number) && p.lockedSince(c) {
		p.decline(c, "it was written before a later apply or merge", p.Report.UnlockTooLate())
		return
	}
	p.allow(nil, nil)
	var releases []report.Release
	p.actions.Elsewhere = map[int]outbox.Comment{}
	for _, number := range numbers {
		locks := p.release(number)
		releases = append(releases, report.Release{Pull: number, Locks: locks})
		if number != p.Record.Number && len(locks) > 0 {
			p.actions.Wake = append(p.actions.Wake, number)
			p.actions.Elsewhere[number] = outbox.Comment{
				Key:      "unlocked:" + strconv.FormatInt(c.ID, 10),
				Versions: p.Report.UnlockedFrom(c.Author, p.Record.Number, locks),
			}
		}
	}
	p.assess()
	p.reply(c, fixed(p.Report.Unlocked(releases)))
}

// release takes a pull request's locks from it, and names them in the last action noted.
func (p *pass) release(number int) []lockmgr.Lock {
	locks := p.Ledger.Unlock(number)
	for _, lock := range locks {
		p.entry().Details.Dirspaces = append(p.entry().Details.Dirspaces, fmt.Sprintf("%s of #%d", lock.Key, number))
	}
	return locks
}
