package runner

import (
	"context"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"stategraph/internal/protocol"
)

const (
	logEvery = 500 * time.Millisecond
	// logChunk stays under MaxLogChunk even if JSON takes six bytes for each one.
	logChunk = protocol.MaxLogChunk / 8
	// logBatch is the most chunks in one call.
	logBatch = 64
	// logGrace is how long a stalled chunk may hold up the end of a run.
	logGrace = 10 * time.Second
	logCut   = "\nThe log is too long, and was cut here.\n"
)

// runLog gathers the output of all steps and sends them in the background, so that no engine waits for the server.
type runLog struct {
	client *protocol.AttemptClient
	wake   chan struct{}
	// progress gets a value for each chunk sent, and is closed when the sender has stopped.
	progress chan struct{}
	abort    context.CancelFunc

	mu      sync.Mutex
	pending []*piece
	// total counts bytes, steps those that have started, and seq the chunks that have been taken.
	total, steps, seq int
	// ended is true once the log takes no more text, closed is true once the run has no more to give.
	ended, closed bool
}

func startLog(ctx context.Context, client *protocol.AttemptClient) *runLog {
	ctx, abort := context.WithCancel(ctx)
	l := &runLog{client: client, wake: make(chan struct{}, 1), progress: make(chan struct{}, 1), abort: abort}
	go l.send(ctx)
	return l
}

// piece is what has not been sent of a step: its text, and that it has started or ended.
type piece struct {
	step *protocol.LogStep
	text []byte
}

// add queues a step's news. The caller holds the mutex.
func (l *runLog) add(step *protocol.LogStep, text []byte) {
	if step.Number >= protocol.MaxLogSteps || l.ended && text != nil {
		return
	}
	if room := protocol.MaxLog - len(logCut) - l.total; len(text) > room && !l.ended {
		for room > 0 && !utf8.RuneStart(text[room]) {
			room--
		}
		text, l.ended = append(text[:room:room], logCut...), true
	}
	l.total += len(text)
	for _, p := range slices.Backward(l.pending) {
		if p.step == step {
			p.text = append(p.text, text...)
			return
		}
	}
	l.pending = append(l.pending, &piece{step, slices.Clone(text)})
}

// flush has what is pending sent now, without waiting for it.
func (l *runLog) flush() { notify(l.wake) }

func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// close waits for the rest to be sent, for as long as that makes headway.
func (l *runLog) close() {
	defer l.abort()
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.flush()
	stalled := time.AfterFunc(logGrace, l.abort)
	defer stalled.Stop()
	for range l.progress {
		stalled.Reset(logGrace)
	}
}

func (l *runLog) send(ctx context.Context) {
	defer close(l.progress)
	ticker := time.NewTicker(logEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		chunks, more, closed := l.take()
		if chunks != nil {
			// A chunk that cannot be delivered is a gap in the log, and no reason to fail the run.
			_ = l.client.Log(ctx, chunks...)
			notify(l.progress)
		}
		if more {
			continue
		}
		if closed {
			return
		}
		select {
		case <-ticker.C:
		case <-l.wake:
		case <-ctx.Done():
		}
	}
}

// take removes the next call's chunks from what is pending. A step's end is not told until all of its text has been.
func (l *runLog) take() (chunks []protocol.LogChunk, more, closed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for room := logChunk; room > 0 && len(chunks) < logBatch && len(l.pending) > 0; l.seq++ {
		p := l.pending[0]
		n := min(len(p.text), room)
		for n < len(p.text) && !utf8.RuneStart(p.text[n]) {
			n++
		}
		chunk := protocol.LogChunk{Seq: l.seq, Step: *p.step, Text: string(p.text[:n])}
		if p.text = p.text[n:]; len(p.text) > 0 {
			chunk.Step.EndedAt, chunk.Step.Outcome = nil, ""
		} else {
			l.pending = slices.Delete(l.pending, 0, 1)
		}
		chunks, room = append(chunks, chunk), room-n
	}
	return chunks, len(l.pending) > 0, l.closed
}
