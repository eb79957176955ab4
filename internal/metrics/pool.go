package metrics

import (
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
)

// WatchPool reports on a pool of database connections. name must be a constant.
func (m *Metrics) WatchPool(name string, pool *pgxpool.Pool) {
	opts := func(metric, help string) prometheus.Opts {
		return prometheus.Opts{Namespace: namespace, Subsystem: "database", Name: metric, Help: help, ConstLabels: prometheus.Labels{"pool": name}}
	}
	m.registry.MustRegister(
		prometheus.NewGaugeFunc(prometheus.GaugeOpts(opts("connections_in_use", "Connections that are in use.")),
			func() float64 { return float64(pool.Stat().AcquiredConns()) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts(opts("connections_max", "The most connections that a pool opens.")),
			func() float64 { return float64(pool.Stat().MaxConns()) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts(opts("wait_seconds_total", "Time spent waiting for a connection.")),
			func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() }),
	)
}
