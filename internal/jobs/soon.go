package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
)

// batchGap gathers a flood into few writes. A lone job does not wait for it.
const batchGap = 50 * time.Millisecond

type request struct {
	kind Kind
	id   int64
}

// pending holds the jobs that have yet to be written.
type pending struct {
	mu       sync.Mutex
	requests map[request]bool
	added    chan struct{}
}

// Soon has [Queue.Forward] add a job, for work that is already committed. If this process dies first, the job is lost
// as any job can be, and the work is queued again.
func (q *Queue) Soon(kind Kind, id int64) {
	q.soon.mu.Lock()
	defer q.soon.mu.Unlock()
	if q.soon.requests == nil {
		q.soon.requests = map[request]bool{}
	}
	q.soon.requests[request{kind, id}] = true
	select {
	case q.soon.added <- struct{}{}:
	default:
	}
}

func (p *pending) take() (batch []river.InsertManyParams) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for r := range p.requests {
		batch = append(batch, river.InsertManyParams{Args: args{ID: r.id}, InsertOpts: &river.InsertOpts{Queue: string(r.kind)}})
	}
	p.requests = nil
	return batch
}

// Forward adds the jobs that [Queue.Soon] asks for, until ctx ends.
func (q *Queue) Forward(ctx context.Context, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.soon.added:
		}
		if batch := q.soon.take(); len(batch) > 0 {
			if _, err := q.client.InsertMany(ctx, batch); err != nil && ctx.Err() == nil {
				log.Warn("could not queue jobs; their work waits to be queued again", "error", err)
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(batchGap):
		}
	}
}
