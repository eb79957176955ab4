package graph

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/tfstate"
)

// A locator is a hash of something that a terraform_remote_state may know a state by. Links are found by joining
// locators as they are needed, so the two states can arrive in either order.

func (s *Store) locator(tenant uuid.UUID, kind, name string) *id {
	if name == "" {
		return nil
	}
	mac := s.Keys.MAC(kind + " " + tenant.String())
	mac.Write([]byte(name))
	return (*id)(mac.Sum(nil))
}

// located returns the locator of a location, or nil for none.
func (s *Store) located(tenant uuid.UUID, at tfstate.Location) *id {
	return s.locator(tenant, "location", string(at))
}

// fingerprint returns the locator of a set of outputs, or nil for none.
func (s *Store) fingerprint(tenant uuid.UUID, outputs ...tfstate.Value) *id {
	var texts []string
	for _, v := range outputs {
		texts = append(texts, v.String())
	}
	slices.Sort(texts)
	return s.locator(tenant, "outputs", strings.Join(texts, "\n"))
}

func (s *Store) addLocators(ctx context.Context, tx pgx.Tx, st State, locators ...*id) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO state_locators (tenant_id, state_id, locator) SELECT $1, $2, l FROM unnest($3::uuid[]) l WHERE l IS NOT NULL
		ON CONFLICT DO NOTHING`, st.tenant, st.ID, locators)
	if err != nil {
		return fmt.Errorf("record where %s lives: %w", st, err)
	}
	return nil
}

// remoteRead is what an instance of terraform_remote_state reads.
type remoteRead struct {
	location, outputs *id
	// verdicts are by the outputs' names.
	verdicts map[string]tfstate.Verdict
}

// resolveReads finds what a file's terraform_remote_state instances read, and judges the outputs that they got. One
// is public only if a state here has shown that very value: anyone who may import can claim a location.
func (s *Store) resolveReads(ctx context.Context, tx pgx.Tx, st State, f *tfstate.File) (map[*tfstate.Instance]remoteRead, error) {
	type question struct {
		of   remoteRead
		name string
	}
	var (
		reads                           = map[*tfstate.Instance]remoteRead{}
		questions                       []question
		locations, fingerprints, values []*id
		names                           []string
	)
	for n := range f.Resources {
		if !f.Resources[n].IsRemoteState() {
			continue
		}
		for k := range f.Resources[n].Instances {
			i := &f.Resources[n].Instances[k]
			backend, got := i.Reads()
			read := remoteRead{location: s.located(st.tenant, backend.Locate(st.rootDir)), outputs: s.fingerprint(st.tenant, got...), verdicts: map[string]tfstate.Verdict{}}
			for _, v := range got {
				questions, names = append(questions, question{read, v.Name}), append(names, postgres.Text(v.Name))
				locations, fingerprints, values = append(locations, read.location), append(fingerprints, read.outputs), append(values, s.fingerprint(st.tenant, v))
			}
			reads[i] = read
		}
	}
	if len(questions) == 0 {
		return reads, nil
	}

	var (
		n                int
		sensitive, shown bool
	)
	rows, _ := tx.Query(ctx, `
		SELECT n - 1, EXISTS (
				SELECT FROM state_locators l JOIN outputs o ON o.state_id = l.state_id AND o.until IS NULL
				WHERE l.locator IN (q.location, q.fingerprint) AND o.name = q.name AND o.sensitive),
			EXISTS (SELECT FROM outputs WHERE shown = q.value AND state_id <> $5)
		FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::text[]) WITH ORDINALITY q (location, fingerprint, value, name, n)`,
		locations, fingerprints, values, names, st.ID)
	_, err := pgx.ForEachRow(rows, []any{&n, &sensitive, &shown}, func() error {
		if q := questions[n]; sensitive {
			q.of.verdicts[q.name] = tfstate.Sensitive
		} else if shown {
			q.of.verdicts[q.name] = tfstate.Public
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("find the states that %s reads: %w", st, err)
	}
	return reads, nil
}

// hidesOutput reports whether a file calls an output sensitive that the state has not.
func hidesOutput(ctx context.Context, tx pgx.Tx, st State, f *tfstate.File) (hides bool, err error) {
	var names []string
	for _, o := range f.Outputs {
		if o.Sensitive {
			names = append(names, o.Name)
		}
	}
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM outputs WHERE state_id = $1 AND until IS NULL AND NOT sensitive AND name = ANY($2))`, st.ID, names).Scan(&hides)
	return hides, err
}

// remaskReaders masks anew the states that read one, now that more is known of what they got. A mirror cannot be,
// as nothing else of it is kept.
func (s *Store) remaskReaders(ctx context.Context, source State) error {
	readers, err := selectStates(ctx, s.Pool, `WHERE NOT mirror AND id <> $1 AND id IN (SELECT state_id FROM remote_reads WHERE source_id = $1)`, source.ID)
	for _, reader := range readers {
		if err == nil {
			err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return s.remask(ctx, tx, reader.ID) })
		}
	}
	if err != nil {
		return fmt.Errorf("%s is stored, but the states that read it were not masked anew: %w", source, err)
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
	c, err := s.rowsOf(ctx, tx, st, f)
	if err == nil {
		_, err = s.writeRows(ctx, tx, st, c)
	}
	return err
}

// maxRemoteReads bounds a list of them.
const maxRemoteReads = 2000

// RemoteRead is a terraform_remote_state instance, at Address in Reader, that reads Source.
type RemoteRead struct {
	Source, Reader    StateRef
	Resource, Address string
}

// RemoteReads lists the reads that a state makes, and those that are made of it or of some further states. Its own come first.
func (s *Store) RemoteReads(ctx context.Context, st State, further ...uuid.UUID) ([]RemoteRead, error) {
	rows, _ := s.Pool.Query(ctx, `
		SELECT source.id, source.name, source.workspace, reader.id, reader.name, reader.workspace, r.address, l.address
		FROM remote_reads l JOIN states source ON source.id = l.source_id JOIN states reader ON reader.id = l.state_id
			JOIN resources r ON r.id = l.resource_id AND r.until IS NULL
		WHERE l.tenant_id = $1 AND ($2 IN (l.source_id, l.state_id) OR l.source_id = ANY($3))
		ORDER BY $2 IN (l.source_id, l.state_id) DESC, reader.name, reader.workspace, l.address LIMIT $4`, st.tenant, st.ID, further, maxRemoteReads)
	reads, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (r RemoteRead, err error) {
		err = row.Scan(&r.Source.ID, &r.Source.Name.Name, &r.Source.Workspace, &r.Reader.ID, &r.Reader.Name.Name, &r.Reader.Workspace, &r.Resource, &r.Address)
		return r, err
	})
	if err != nil {
		return nil, fmt.Errorf("list the states that %s is linked to: %w", st, err)
	}
	return reads, nil
}
