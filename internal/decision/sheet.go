package decision

import (
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// fillSheet records how things stand in the end, for the console. While git is away, the last sheet says more.
func (p *pass) fillSheet() {
	if p.Change.Blocked(change.Unreadable) {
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
