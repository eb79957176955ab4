package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// timed counts something by its class and outcome. It is timed by class alone, since a histogram is a dozen series.
type timed struct {
	total    *prometheus.CounterVec
	duration *prometheus.HistogramVec
}

// timed declares NAMEs_total and NAME_duration_seconds.
func (m *Metrics) timed(name, what string, class, outcome label) timed {
	return timed{
		total:    m.counter(name+"s_total", what+".", class, outcome),
		duration: m.histogram(name+"_duration_seconds", what+", by how long they took.", callBuckets, class),
	}
}

func (t timed) observe(class, outcome string, took time.Duration) {
	t.total.WithLabelValues(class, outcome).Inc()
	t.duration.WithLabelValues(class).Observe(took.Seconds())
}
