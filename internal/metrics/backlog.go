package metrics

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"

	"stategraph/internal/postgres"
)

// backlogTime leaves half of a scrape's usual time for the other metrics, which matter most when the database hangs.
const backlogTime = 5 * time.Second

// backlogQuery gives a count and the oldest age for each sort of unfinished work. It must not grow with history: each
// part reads a partial index, or a table whose rows go when their work is done.
const backlogQuery = `
	SELECT what, class, count(*), coalesce(extract(epoch FROM now() - min(since)), 0)::float8 FROM (
		SELECT 'queued', kind, created_at FROM runs WHERE state = 'queued'
		UNION ALL SELECT 'running', kind, NULL FROM runs WHERE state IN ('claimed', 'running')
		UNION ALL SELECT 'lost', kind, NULL FROM runs WHERE state = 'lost'
		UNION ALL SELECT 'outbox', lane, created_at FROM outbox WHERE done_at IS NULL
		UNION ALL SELECT 'pulls', '', min(created_at) FROM wakeups GROUP BY pull_id
		UNION ALL SELECT 'held', '', NULL FROM held_deliveries
		UNION ALL SELECT 'refused', '', NULL FROM installations WHERE failure <> '' AND NOT removed
	) work (what, class, since) GROUP BY what, class`

// stock is one sort of row of backlogQuery, and its gauges. oldest may be nil.
type stock struct {
	what          string
	classes       []string
	count, oldest *prometheus.Desc
}

const shared = " From the database, so the same on every server."

var (
	unclassed = []string{""}
	stocks    = []stock{
		{"queued", runKinds.values, describe("runs_queued", "Runs that wait for a worker."+shared, "kind"),
			describe("runs_queued_oldest_seconds", "The age of the oldest queued run."+shared, "kind")},
		{"running", runKinds.values, describe("runs_running", "Runs that a worker holds."+shared, "kind"), nil},
		{"lost", []string{"apply"}, describe("runs_lost", "Applies whose outcome is unknown."+shared, "kind"), nil},
		{"outbox", []string{"comment", "status", "merge", "cosmetic"}, describe("outbox_writes", "Writes that are owed to a forge."+shared, "lane"),
			describe("outbox_oldest_seconds", "The age of the oldest write that is owed."+shared, "lane")},
		{"pulls", unclassed, describe("pulls_waiting", "Pull requests that wait for a decision."+shared),
			describe("pulls_waiting_oldest_seconds", "The longest wait for a decision."+shared)},
		{"held", unclassed, describe("webhooks_held", "Webhooks that wait for a forge to place their repository."+shared), nil},
		{"refused", unclassed, describe("installations_refused", "Installations whose credentials the forge refuses."+shared), nil},
	}
	databaseUp = describe("database_up", "Whether this scrape could read the database.")
)

// WatchBacklog has each scrape read the unfinished work from the database.
func (m *Metrics) WatchBacklog(db postgres.Querier, log *slog.Logger) {
	m.registry.MustRegister(&backlog{db: db, log: log})
}

type backlog struct {
	db  postgres.Querier
	log *slog.Logger
	// reading keeps scrapes to one connection.
	reading sync.Mutex
}

func (b *backlog) Describe(out chan<- *prometheus.Desc) {
	out <- databaseUp
	for _, s := range stocks {
		if out <- s.count; s.oldest != nil {
			out <- s.oldest
		}
	}
}

// Collect leaves out what it cannot read, since a zero would pass for good news.
func (b *backlog) Collect(out chan<- prometheus.Metric) {
	levels, err := b.read()
	if err != nil {
		b.log.Warn("could not read the backlog for the metrics", "error", err)
		out <- prometheus.MustNewConstMetric(databaseUp, prometheus.GaugeValue, 0)
		return
	}
	out <- prometheus.MustNewConstMetric(databaseUp, prometheus.GaugeValue, 1)
	for _, s := range stocks {
		for _, class := range s.classes {
			var labels []string
			if class != "" {
				labels = []string{class}
			}
			l := levels[shelf{s.what, class}]
			out <- prometheus.MustNewConstMetric(s.count, prometheus.GaugeValue, l.count, labels...)
			if s.oldest != nil {
				out <- prometheus.MustNewConstMetric(s.oldest, prometheus.GaugeValue, max(l.oldest, 0), labels...)
			}
		}
	}
}

type (
	shelf struct{ what, class string }
	level struct{ count, oldest float64 }
)

func (b *backlog) read() (map[shelf]level, error) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTime)
	defer cancel()
	b.reading.Lock()
	defer b.reading.Unlock()
	var (
		levels = map[shelf]level{}
		s      shelf
		l      level
	)
	rows, _ := b.db.Query(ctx, backlogQuery)
	_, err := pgx.ForEachRow(rows, []any{&s.what, &s.class, &l.count, &l.oldest}, func() error {
		levels[s] = l
		return nil
	})
	return levels, err
}
