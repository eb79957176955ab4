package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"stategraph/e2e/stage"
	"stategraph/internal/outbox"
	"stategraph/internal/sandbox"
	"stategraph/internal/vcs"
)

var (
	marker = regexp.MustCompile(`^<!-- stategraph:\S+ -->\n`)
	// engineBlock is an engine's output, and engineGist the lines of it that every version words alike.
	engineBlock = regexp.MustCompile("(?s)```(diff|text)\n.*?\n```\n\n</details>")
	engineGist  = regexp.MustCompile("^(```|</details>|Plan: |Apply complete|Error: |  # \\S+ (will|must) |[-+!] +input )")

	volatile = []struct {
		pattern *regexp.Regexp
		with    string
	}{
		{marker, ""},
		{stage.RunLink, "LOG"},
		{regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), "UUID"},
		{regexp.MustCompile("`[0-9a-f]{7}`"), "`COMMIT`"},
		{regexp.MustCompile(`\b[0-9a-f]{40}\b`), "COMMIT"},
		{regexp.MustCompile(`127\.0\.0\.1:\d+`), "HOST"},
		{regexp.MustCompile("The worker `[^`]+`"), "The worker `NAME`"},
		{regexp.MustCompile(`\b1\.\d+\.\d+\b`), "VERSION"},
		{regexp.MustCompile("(?s)(could not be read\n\nNothing was run.\n\n```text\n).*?\n```"), "${1}GIT'S ERROR\n```"},
	}
)

// conversation is everything on the scenario's pull requests, less what differs from one run to the next.
func (w *world) conversation() string {
	var out strings.Builder
	for _, p := range w.pulls {
		fmt.Fprintf(&out, "# Pull request %d (%s)\n\n", p.Number(), p.State())
		for _, c := range p.Comments() {
			who := c.Author
			if outbox.IsOurs(c.Body) {
				who, c.Body = "Stategraph", w.inCommonWords(c.Body)
			}
			if c.Hidden {
				who += " (minimised)"
			}
			fmt.Fprintf(&out, "──── %s\n\n%s\n\n", who, strings.TrimSpace(w.stable(c.Body)))
		}
		out.WriteString("──── statuses\n\n")
		for _, s := range w.repo.Statuses(p.Head()) {
			fmt.Fprintf(&out, "- %s: %s, %s\n", s.Name, commonState(s.State), w.inCommonWords(s.Description))
		}
		out.WriteString("\n")
	}
	return strings.TrimSpace(out.String()) + "\n"
}

func (w *world) stable(body string) string {
	body = strings.ReplaceAll(body, w.dir, "$WORK")
	for _, v := range volatile {
		body = v.pattern.ReplaceAllString(body, v.with)
	}
	return engineBlock.ReplaceAllStringFunc(body, func(block string) string {
		lines := slices.DeleteFunc(strings.Split(block, "\n"), func(line string) bool { return !engineGist.MatchString(line) })
		if len(lines) > 20 {
			lines = slices.Concat(lines[:10], []string{"[…]"}, lines[len(lines)-5:])
		}
		return strings.Replace(strings.Join(lines, "\n"), "</details>", "\n</details>", 1)
	})
}

func (w *world) compareGolden(path, got string) {
	if len(w.pulls) == 0 || w.noGolden {
		return
	}
	if *update && !w.borrowsGolden {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			w.t.Error(err)
		}
		return
	}
	want, err := os.ReadFile(path)
	if w.borrowsGolden {
		want, got = forgeError.ReplaceAll(want, []byte("$1")), forgeError.ReplaceAllString(got, "$1")
	}
	if err != nil {
		w.t.Errorf("%v; write it with -update", err)
	} else if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		w.t.Errorf("the conversation differs from %s (-want +got):\n%s", path, diff)
	}
}

// checkInvariants holds every scenario to the rules on secrets and statuses.
func (w *world) checkInvariants() {
	shown := w.everythingShown()
	for _, secret := range []string{w.forge.Token(), w.forge.WebhookSecret(), workerToken} {
		if strings.Contains(shown, secret) {
			w.t.Errorf("the secret %q is in a comment, a log or the database", secret)
		}
	}
	for _, commit := range w.heads {
		current := slices.ContainsFunc(w.pulls, func(p *sandbox.Pull) bool { return p.Head() == commit && p.State() != vcs.Closed })
		for _, s := range w.repo.Statuses(commit) {
			// This one waits for a person, not for a run.
			awaitsApply := current && s.Name == "stategraph apply" && strings.Contains(s.Description, "appl") && s.Description != "Applying"
			if strings.HasPrefix(s.Name, "stategraph") && !s.State.Final() && !awaitsApply {
				w.t.Errorf("the status %q is left pending on %.7s: %s", s.Name, commit, s.Description)
			}
		}
	}
	w.checkGitLabInvariants()
}

// everythingShown gathers the comments, the logs that they link to, the server's log and what it stores as text.
func (w *world) everythingShown() string {
	var all strings.Builder
	for _, p := range w.pulls {
		for _, c := range p.Comments() {
			all.WriteString(c.Body)
			if stage.RunLink.MatchString(c.Body) {
				all.WriteString(stage.LinkedLog(w.t, w.adminKey, c.Body))
			}
		}
	}
	log, err := os.ReadFile(w.path("server.log"))
	if err != nil {
		w.t.Error(err)
	}
	all.Write(log)

	for _, table := range []string{"runs", "tasks", "log_chunks", "outbox", "river_job", "repositories", "kept_states",
		"states", "transactions", "resources", "instances", "outputs"} {
		var rows string
		// With this setting, bytes that are text show as text.
		query := `SELECT coalesce(string_agg(t::text, ''), '') FROM set_config('bytea_output', 'escape', true), ` + table + ` t`
		if err := w.db.QueryRow(w.t.Context(), query).Scan(&rows); err != nil {
			w.t.Error(err)
		}
		all.WriteString(rows)
	}
	return all.String()
}
