package decision

import (
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// fillSheet records how things stand in the end, for the console. The last sheet says more while git is away, and
// when what is wrong with the destination today is no mark against a pull request that was merged long ago.
func (p *pass) fillSheet() {
	bygone := p.Record.State == vcs.Merged && !p.lockedOnMerge && len(p.Ledger.Held(p.Record.Number)) == 0
	if p.Change.Blocked(change.Unreadable) || bygone && p.Change.Obstacle != nil {
		return
	}
	var forecast policy.Verdict
	if p.Change.Config != nil && p.Record.State != vcs.Closed {
		forecast = policy.Forecast(p.request("", run.ByApply, 0), p.preview)
	}
	sheet := p.Report.Sheet(p.outlook(), forecast, p.Pull.UnmergedFork() && !p.AllowForks)
	sheet.Head, sheet.DestTip = p.Record.Head, p.Change.DestTip
	p.actions.Sheet = &sheet
}
