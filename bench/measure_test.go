package bench

import (
	"cmp"
	"slices"
	"testing"
	"time"
)

// measured is keyed by B so that each of -count's runs is measured afresh.
var measured = map[*testing.B]map[string]float64{}

// once reports a measurement that is too slow to repeat for each b.N that testing tries.
func once(b *testing.B, measure func() map[string]float64) {
	if measured[b] == nil {
		measured[b] = measure()
	}
	b.ReportMetric(0, "ns/op")
	for unit, value := range measured[b] {
		b.ReportMetric(value, unit)
	}
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func medianMillis(times []time.Duration) float64 { return millis(median(times)) }
