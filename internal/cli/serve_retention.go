package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"stategraph/internal/retention"
)

func retentionFlags(f *pflag.FlagSet, keep *retention.Policy) {
	*keep = retention.Default
	f.Var((*period)(&keep.Logs), "keep-logs", "how long a run's log is kept, as in 90d or 12h; 0 for ever")
	f.Var((*period)(&keep.Plans), "keep-plans", "how long a saved plan that nobody applies is kept; 0 for ever")
	f.Var((*period)(&keep.Deliveries), "keep-deliveries", "how long the record of a webhook is kept; 0 for ever")
}

const day = 24 * time.Hour

// period is a duration that may also be given in days.
type period time.Duration

func (p *period) Set(text string) error {
	d, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, bad := strconv.ParseUint(number, 10, 32); bad == nil && days <= uint64(math.MaxInt64/day) {
			d, err = time.Duration(days)*day, nil
		}
	}
	if err != nil || d < 0 {
		return errors.New("give whole days as in 90d, a duration as in 12h, or 0 to keep for ever")
	}
	*p = period(d)
	return nil
}

func (p *period) String() string {
	if d := time.Duration(*p); d%day != 0 {
		return d.String()
	}
	return strconv.FormatInt(int64(time.Duration(*p)/day), 10) + "d"
}

func (*period) Type() string { return "period" }
