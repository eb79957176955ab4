package cli

import (
	"strings"
	"testing"
	"time"

	"stategraph/internal/audit"
	"stategraph/internal/table"
)

func TestSince(t *testing.T) {
	now := time.Date(2026, 2, 2, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"36h": "2026-02-01T00:00:00Z", "2026-01-31": "2026-01-31T00:00:00Z", "2026-01-31T09:00:00+01:00": "2026-01-31T08:00:00Z",
	} {
		if got, err := parseSince(text, now); err != nil || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%s: got %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"-1h", "0", "7d", "2026-02-30", "31/01/2026"} {
		if got, err := parseSince(text, now); err == nil {
			t.Errorf("%s: got %v, want an error", text, got)
		}
	}
}

func TestACommentCannotForgeAnAuditRow(t *testing.T) {
	var row strings.Builder
	entry := audit.Entry{Actor: "a", Outcome: audit.Refused, Details: audit.Details{Command: "x\ty\r\nz\x1b[2J\u202e", Reasons: []string{"no"}}}
	if err := (table.Table{Rows: [][]string{auditRow(audit.Record{Repo: "acme/infra", Entry: entry})}}).WriteText(&row); err != nil {
		t.Fatal(err)
	}
	if want := "0001-01-01T00:00:00Z  acme/infra  -  -  a  -  refused  x y  z [2J ; no\n"; row.String() != want {
		t.Errorf("got %q, want %q", row.String(), want)
	}
}

func TestOutputsThatAreNotMarkedAreNotPrinted(t *testing.T) {
	for _, collected := range []string{`{"password": "hunter2"}`, `{"password": {"value": "hunter2"}}`, `["hunter2"]`} {
		if got, err := withoutSensitive([]byte(collected)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, %v; want an error without the value", collected, got, err)
		}
	}
}
