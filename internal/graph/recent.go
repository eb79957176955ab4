package graph

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/tfstate"
)

// recentFor is how long a merged file is kept. It holds secrets, and can be large.
const recentFor = 15 * time.Second

// recent is the file that the last merge wrote. Applies that end together are merged in turn, and most of each turn
// would go to reading what the one before has just written.
type recent struct{ last atomic.Pointer[recentFile] }

type recentFile struct {
	*tfstate.File
	// digest is that of its version, which is keyed by the state. It matches nothing if the write was rolled back.
	digest []byte
}

func (r *recent) keep(f *tfstate.File, digest []byte) {
	kept := &recentFile{f, digest}
	r.last.Store(kept)
	time.AfterFunc(recentFor, func() { r.last.CompareAndSwap(kept, nil) })
}

// readLatest returns the current version of a state that tx holds. The caller must not change it.
func (s *Store) readLatest(ctx context.Context, tx pgx.Tx, st State) (*tfstate.File, error) {
	if kept := s.recent.last.Load(); kept != nil && st.Written() {
		var digest []byte
		if err := tx.QueryRow(ctx, `SELECT digest FROM state_versions WHERE state_id = $1 AND version = $2`, st.ID, st.version).Scan(&digest); err != nil {
			return nil, err
		}
		if bytes.Equal(digest, kept.digest) {
			return kept.File, nil
		}
	}
	return s.read(ctx, tx, st, st.version)
}
