package graph

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/tfstate"
)

// A locator is a hash of something that a terraform_remote_state may know a state by. Links are found by joining
// locators as they are needed, so the two states can arrive in either order.

// locator returns nil for an empty name.
func (s *Store) locator(tenant uuid.UUID, name string) *id {
	if name == "" {
		return nil
	}
	mac := s.Keys.MAC("locator " + tenant.String())
	mac.Write([]byte(name))
	return (*id)(mac.Sum(nil))
}

func outputsLocator(fingerprint string) string {
	if fingerprint == "" {
		return ""
	}
	return "outputs " + fingerprint
}

// addLocators reports whether any of the names is new.
func (s *Store) addLocators(ctx context.Context, tx pgx.Tx, st State, names ...string) (bool, error) {
	var locators []*id
	for _, name := range names {
		locators = append(locators, s.locator(st.tenant, name))
	}
	tag, err := tx.Exec(ctx, `
		INSERT INTO state_locators (tenant_id, state_id, locator) SELECT $1, $2, l FROM unnest($3::uuid[]) l WHERE l IS NOT NULL
		ON CONFLICT DO NOTHING`, st.tenant, st.ID, locators)
	if err != nil {
		return false, fmt.Errorf("record where %s lives: %w", st, err)
	}
	return tag.RowsAffected() > 0, nil
}

// remoteRead is what an instance of terraform_remote_state reads.
type remoteRead struct {
	location, outputs *id
	// sensitive says, of each output of the state that it reads, whether it is. It is nil if that state is not here.
	sensitive map[string]bool
}

// resolveReads finds the states that a file reads.
func (s *Store) resolveReads(ctx context.Context, tx pgx.Tx, st State, f *tfstate.File) (map[*tfstate.Instance]remoteRead, error) {
	reads := map[*tfstate.Instance]remoteRead{}
	var locators []*id
	for n := range f.Resources {
		for k := range f.Resources[n].Instances {
			if i := &f.Resources[n].Instances[k]; f.Resources[n].IsRemoteState() {
				backend, outputs := i.Reads()
				reads[i] = remoteRead{location: s.locator(st.tenant, string(backend.Locate(st.rootDir))), outputs: s.locator(st.tenant, outputsLocator(outputs))}
				locators = append(locators, reads[i].location, reads[i].outputs)
			}
		}
	}
	if len(reads) == 0 {
		return nil, nil
	}

	var (
		known     = map[id]map[string]bool{}
		locator   id
		name      string
		sensitive bool
	)
	rows, _ := tx.Query(ctx, `
		SELECT l.locator, o.name, bool_or(o.sensitive) FROM state_locators l JOIN outputs o ON o.state_id = l.state_id AND o.until IS NULL
		WHERE l.locator = ANY($1) AND l.state_id <> $2 GROUP BY 1, 2`, locators, st.ID)
	_, err := pgx.ForEachRow(rows, []any{&locator, &name, &sensitive}, func() error {
		if known[locator] == nil {
			known[locator] = map[string]bool{}
		}
		known[locator][name] = sensitive
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("find the states that %s reads: %w", st, err)
	}
	for i, read := range reads {
		for _, by := range []*id{read.location, read.outputs} {
			if by != nil && read.sensitive == nil {
				read.sensitive = known[*by]
			}
		}
		reads[i] = read
	}
	return reads, nil
}

// remaskReaders masks anew the states that read one. Until it was here, all that they got from it was masked.
func (s *Store) remaskReaders(ctx context.Context, source State) error {
	readers, err := selectStates(ctx, s.Pool, `WHERE NOT mirror AND id <> $1 AND id IN (SELECT state_id FROM remote_reads WHERE source_id = $1)`, source.ID)
	for _, reader := range readers {
		if err == nil {
			err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return s.remask(ctx, tx, reader.ID) })
		}
	}
	if err != nil {
		return fmt.Errorf("%s is stored, but the states that read it still mask all of its outputs: %w", source, err)
	}
	return nil
}

func (s *Store) remask(ctx context.Context, tx pgx.Tx, stateID uuid.UUID) error {
	st, err := hold(ctx, tx, stateID)
	if st.DeletedAt != nil {
		return nil
	} else if err != nil {
		return err
	}
	f, err := s.read(ctx, tx, st, st.version)
	if err != nil {
		return err
	}
	c, _, err := s.compare(ctx, tx, st, f)
	if err == nil {
		_, err = s.writeRows(ctx, tx, st, c)
	}
	return err
}
