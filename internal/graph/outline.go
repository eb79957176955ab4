package graph

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/scope"
)

// standing is all that the rules of scoped transactions know of a state.
type standing struct {
	state State
	records
	// parties are those that the records name.
	parties map[uuid.UUID]party
	locks   []resourceLocks
}

// standingOf reads that of a state whose records are up to date.
func (s *Store) standingOf(ctx context.Context, tx pgx.Tx, st State) (now *standing, err error) {
	now = &standing{state: st}
	if now.records, err = s.selectRecords(ctx, tx, st, nil); err != nil {
		return nil, err
	}
	named := map[uuid.UUID]bool{}
	for _, r := range now.stored {
		named[r.changedBy] = true
	}
	if now.parties, err = selectParties(ctx, tx, st, slices.Collect(maps.Keys(named))); err != nil {
		return nil, err
	}
	now.locks, err = selectLocks(ctx, tx, st)
	return now, err
}

// holdStanding holds a state, and reads its standing.
func (s *Store) holdStanding(ctx context.Context, tx pgx.Tx, stateID uuid.UUID) (*standing, error) {
	st, err := s.holdUpToDate(ctx, tx, stateID)
	if err != nil {
		return nil, err
	}
	return s.standingOf(ctx, tx, st)
}

// Outline describes a state's nodes, who applied them and who holds them.
func (s *Store) Outline(ctx context.Context, st State) (o scope.Outline, err error) {
	err = s.upToDate(ctx, st, func(tx pgx.Tx, st State) error {
		now, err := s.standingOf(ctx, tx, st)
		if err == nil {
			o = now.outline()
		}
		return err
	})
	return o, err
}

func (now *standing) outline() scope.Outline {
	st := now.state
	o := scope.Outline{
		State: st.ID, Name: st.String(), Group: st.Group, Written: st.Written(), Revision: st.revision,
		Records: make([]scope.Record, 0, len(now.stored)), Appliers: []scope.Party{}, Holds: []scope.Hold{},
	}
	places := map[uuid.UUID]int{}
	for _, r := range now.stored {
		if p := now.parties[r.changedBy]; p.applier && places[r.changedBy] == 0 {
			o.Appliers = append(o.Appliers, p.Party)
			places[r.changedBy] = len(o.Appliers)
		}
		r.By = places[r.changedBy]
		o.Records = append(o.Records, r.Record)
	}
	for _, l := range now.locks {
		o.Holds = append(o.Holds, scope.Hold{Party: l.Party, Slice: l.slice})
	}
	return o
}
