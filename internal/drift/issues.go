package drift

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/report"
)

// linkRefresh is the age at which an issue is rewritten although it says the same, since links to logs expire.
const linkRefresh = 21 * 24 * time.Hour

// wholeSchedule is the subject of the issue that covers all of a schedule's dirspaces.
const wholeSchedule = ""

// subjectOf is the subject of a dirspace's own issue.
func subjectOf(key dirspace.Key) string { return fmt.Sprintf("%q %q", key.Dir, key.Workspace) }

// Issue is what an issue should say.
type Issue struct {
	// Subject is wholeSchedule or a dirspace.
	Subject string
	Title   string
	Body    report.Comment
	Closed  bool
	// Digest covers what it says, but not the links, which differ in every cycle.
	Digest    string
	WrittenAt time.Time
}

// publish brings the issues in line with the findings. Within a cycle it only opens them, so that none goes back and forth.
func (p *pass) publish() {
	groups, open := p.groups(), map[string]Issue{}
	maps.Copy(open, p.Issues)
	for _, subject := range slices.Sorted(maps.Keys(groups)) {
		findings := groups[subject]
		old, exists := open[subject]
		isNews := (p.actions.Runs.Report != nil || p.refusedPlan) && slices.ContainsFunc(findings, func(f Finding) bool { return f.open() && !f.Skipped.exists() })
		if exists && p.Schedule.Running || !exists && !isNews {
			continue
		}
		issue := p.write(subject, findings)
		if exists && !issue.Closed && issue.Digest == old.Digest && (!isNews || p.Now.Sub(old.WrittenAt) < linkRefresh) {
			continue
		}
		p.actions.Issues = append(p.actions.Issues, issue)
		if open[subject] = issue; issue.Closed {
			delete(open, subject)
		}
	}
	p.Issues = open
}

// groups sorts the findings by the subject of their issue. An open issue that covers nothing any more has no findings.
func (p *pass) groups() map[string][]Finding {
	groups := map[string][]Finding{}
	for subject := range p.Issues {
		groups[subject] = nil
	}
	if p.Schedule.GroupBy == "" {
		return groups
	}
	for _, key := range slices.SortedFunc(maps.Keys(p.Findings), dirspace.Key.Compare) {
		subject := wholeSchedule
		if p.Schedule.GroupBy == config.GroupByDirspace {
			subject = subjectOf(key)
		}
		groups[subject] = append(groups[subject], p.Findings[key])
	}
	return groups
}

func (p *pass) write(subject string, findings []Finding) Issue {
	content := report.DriftIssue{Schedule: p.Schedule.Name, Closed: !slices.ContainsFunc(findings, Finding.open), Dropped: len(findings) == 0}
	if subject != wholeSchedule && len(findings) > 0 {
		content.Only = &findings[0].Key
	}
	// A long table is cut short, so what needs attention goes first.
	rest := slices.DeleteFunc(slices.Clone(findings), Finding.open)
	digest := sha256.New()
	for _, f := range append(slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !f.open() }), rest...) {
		result, why := f.Outcome()
		if result == "" || subject == wholeSchedule && f.State == Clean && !f.Skipped.exists() {
			continue
		}
		row := report.DriftRow{
			Key: f.Key, Result: strings.ToUpper(result[:1]) + result[1:], Note: why.Why, Pull: why.Pull,
			Run: f.Run, Output: f.Output, Error: f.Error,
		}
		if f.State == Drifted || f.State == Reconciled {
			row.Changes = &f.Changes
		}
		content.Rows = append(content.Rows, row)
		fmt.Fprintf(digest, "%q %q %q %q %q\n", f.Key, result, why, f.Fingerprint, f.Error)
	}

	issue := Issue{Subject: subject, Closed: content.Closed, Digest: fmt.Sprintf("%x", digest.Sum(nil)), WrittenAt: p.Now}
	issue.Title, issue.Body = p.Report.Drift(content)
	return issue
}
