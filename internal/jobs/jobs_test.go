package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"stategraph/internal/vcs"
)

func TestARateLimitIsAWaitAndNoFailure(t *testing.T) {
	work := func(result error) (logged string, err error) {
		var out strings.Builder
		q := &Queue{handlers: map[Kind]Handler{Send: func(context.Context, int64, bool) error { return result }}}
		err = q.work(t.Context(), &river.Job[args]{JobRow: &rivertype.JobRow{Queue: string(Send)}}, slog.New(slog.NewTextHandler(&out, nil)))
		return out.String(), err
	}
	logged, err := work(fmt.Errorf("read the pull request: %w", &vcs.RateLimitError{RetryAfter: time.Minute}))
	if snooze, ok := errors.AsType[*river.JobSnoozeError](err); !ok || snooze.Duration != time.Minute || logged != "" {
		t.Errorf("a rate limit gave %v and logged %q, want a silent wait of a minute", err, logged)
	}
	if logged, err = work(errors.New("broken")); err == nil || !strings.Contains(logged, "level=WARN") {
		t.Errorf("a failure gave %v and logged %q, want an error and a warning", err, logged)
	}
}
