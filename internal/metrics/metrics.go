// Package metrics counts what one server does, for Prometheus.
//
// Every label's values are listed in the code, and every series exists from the start. So nothing that a user or a
// stranger sends can add one, and a rate sees the first failure too.
package metrics

import (
	"log/slog"
	"net/http"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const namespace = "stategraph"

// Buckets, in seconds.
var (
	callBuckets = []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}
	runBuckets  = []float64{.25, 1, 2.5, 5, 15, 30, 60, 120, 300, 600, 1800, 3600, 10800}
)

// Metrics is one server's. It is safe for concurrent use.
type Metrics struct {
	registry *prometheus.Registry

	requests, webhooks, forgeCalls, jobs timed
	runsEnded, leasesExpired             *prometheus.CounterVec
	runWait, runDuration                 *prometheus.HistogramVec
	loopFailures                         *prometheus.CounterVec
}

// New returns metrics that are all at zero. version is the program's.
func New(version string) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Namespace: namespace, Name: "build_info", Help: "Always 1. The labels name the release.",
		ConstLabels: prometheus.Labels{"version": version, "go_version": runtime.Version()},
	})
	build.Set(1)
	m.registry.MustRegister(build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.declareHTTP()
	m.declareWork()
	return m
}

// Handler serves /metrics.
func (m *Metrics) Handler(log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ErrorHandling: promhttp.ContinueOnError,
	}))
	return mux
}

// label is a label's name, and all the values that it takes.
type label struct {
	name   string
	values []string
}

func labelOf[T ~string](name string, values ...T) label {
	l := label{name: name}
	for _, v := range values {
		l.values = append(l.values, string(v))
	}
	return l
}

// combine returns the labels' names, and every combination of their values.
func combine(labels []label) (names []string, series [][]string) {
	series = [][]string{nil}
	for _, l := range labels {
		var longer [][]string
		for _, start := range series {
			for _, value := range l.values {
				longer = append(longer, append(start[:len(start):len(start)], value))
			}
		}
		names, series = append(names, l.name), longer
	}
	return names, series
}

func (m *Metrics) counter(name, help string, labels ...label) *prometheus.CounterVec {
	names, series := combine(labels)
	vec := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, names)
	for _, values := range series {
		vec.WithLabelValues(values...)
	}
	m.registry.MustRegister(vec)
	return vec
}

func (m *Metrics) histogram(name, help string, buckets []float64, by label) *prometheus.HistogramVec {
	vec := prometheus.NewHistogramVec(prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets}, []string{by.name})
	for _, value := range by.values {
		vec.WithLabelValues(value)
	}
	m.registry.MustRegister(vec)
	return vec
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(namespace+"_"+name, help, labels, nil)
}
