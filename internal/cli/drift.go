package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"stategraph/internal/console/runpages"
	"stategraph/internal/drift"
	"stategraph/internal/server"
)

func newDriftStatusCommand(withStore storeOpener) *cobra.Command {
	var publicURL string
	command := &cobra.Command{
		Use:   "drift",
		Short: "List the drift schedules, when they run, and what they found",
		Args:  cobra.NoArgs,
		RunE: withStore(func(cmd *cobra.Command, _ []string, store *server.Store) error {
			list, err := drift.List(cmd.Context(), store.Pool)
			if err == nil {
				printDrift(cmd.OutOrStdout(), list, runpages.URL(strings.TrimRight(publicURL, "/")))
			}
			return err
		}),
	}
	command.Flags().StringVar(&publicURL, "public-url", "", "the server's `URL`, for links to logs (default: print only their paths)")
	return command
}

func printDrift(w io.Writer, list []drift.Status, logURL func(uuid.UUID) string) {
	if len(list) == 0 {
		fmt.Fprintln(w, "No drift schedule is known. The server learns of a repository from its first webhook, such as a push,\n"+
			"and then reads the drift section of the config on its default branch.")
	}
	for _, status := range list {
		printLine(w, 0, "%s", status.Repo)
		if status.Failure != "" {
			printLine(w, 1, "The default branch could not be read: %s", status.Failure)
		}
		if status.Problem != "" {
			printLine(w, 1, "Nothing runs until the default branch's config is mended:")
			for line := range strings.SplitSeq(status.Problem, "\n") {
				printLine(w, 2, "%s", line)
			}
		}
		for _, s := range status.Schedules {
			printSchedule(w, s, logURL)
		}
	}
}

func printSchedule(w io.Writer, s drift.ScheduleStatus, logURL func(uuid.UUID) string) {
	when := func(t time.Time, otherwise string) string {
		if t.IsZero() {
			return otherwise
		}
		return t.UTC().Format(minuteLayout)
	}
	last := when(s.StartedAt, "never")
	if s.Running {
		last += " (still running)"
	}
	printLine(w, 1, "%s: %s", s.Name, s.Definition)
	printLine(w, 2, "last run %s, next %s", last, when(s.NextAt, "never"))

	if !s.StartedAt.IsZero() && len(s.Findings) == 0 {
		printLine(w, 2, "its tag query matched no dirspace")
	}

	clean := 0
	for _, f := range s.Findings {
		if _, why := f.Outcome(); f.State == drift.Clean && why.Why == "" {
			clean++
			continue
		}
		printLine(w, 2, "%s: %s", f.Key, describeFinding(f))
		if f.Run != uuid.Nil && f.State != drift.Clean {
			printLine(w, 3, "log: %s", logURL(f.Run))
		}
	}
	if clean > 0 {
		printLine(w, 2, "without drift: %d", clean)
	}
	for _, issue := range s.Issues {
		if issue.Number != 0 {
			printLine(w, 2, "issue #%d: %s", issue.Number, issue.Title)
		}
		if issue.Failure != "" {
			printLine(w, 2, "the issue %q could not be written: %s", issue.Title, issue.Failure)
		}
	}
}

func describeFinding(f drift.Finding) string {
	result, why := f.Outcome()
	text := cmp.Or(result, "not planned yet")
	if c := f.Changes; (f.State == drift.Drifted || f.State == drift.Reconciled) && !c.Uncounted {
		text += fmt.Sprintf(" (add %d, change %d, replace %d, destroy %d)", c.Add, c.Change, len(c.Replace), len(c.Destroy))
	}
	if detail := cmp.Or(why.String(), f.Error); detail != "" {
		text += ": " + detail
	}
	return text
}
