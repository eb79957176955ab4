package pull

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/auth"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
)

// Act is what an intervention asks for.
type Act string

// The acts.
const (
	Cancel Act = "cancel"
	Replan Act = "replan"
	Unlock Act = "unlock"
)

// Door is the way by which a member came.
type Door string

// The doors.
const (
	Console Door = "console"
	API     Door = "api"
)

// Member is a user of the server. The forge may have an account of the same name that is somebody else's.
type Member struct {
	Name string `json:"name"`
	Door Door   `json:"door" jsonschema:"enum=console,enum=api"`
}

// Actor is how runs and the audit record name the member. No forge allows a colon in a login, so it is nobody's.
func (m Member) Actor() string { return string(m.Door) + ":" + m.Name }

// Caller is a member who asks for something, with what they may do in the tenant.
type Caller struct {
	Member
	Grant auth.Grant
}

// Status is how far an intervention has come.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Done    Status = "done"
	Refused Status = "refused"
)

// Outcome is the answer to an intervention.
type Outcome struct {
	Status Status `json:"status" jsonschema:"enum=pending,enum=done,enum=refused"`
	Answer string `json:"answer" jsonschema_description:"What was done, why not, or what it waits for."`
	// Queued is the first run of a re-plan.
	Queued uuid.UUID `json:"queued_run_id,omitzero" jsonschema_description:"The run that a re-plan queued, or the first of several."`
}

// Intervention is a command that a member gave in the console or the API, rather than in a comment.
type Intervention struct {
	ID  uuid.UUID `json:"id,omitzero" jsonschema_description:"The cancel of a drift run has none, and is never pending."`
	Act Act       `json:"act" jsonschema:"enum=cancel,enum=replan,enum=unlock"`
	By  Member    `json:"by"`
	// Run is what to cancel or to plan again, and Locks the version of the locks to release.
	Run       uuid.UUID `json:"run_id,omitzero"`
	Locks     string    `json:"-"`
	CreatedAt time.Time `json:"created_at"`
	Outcome
}

// NeedsForge reports whether the intervention can be decided only with the forge's facts.
func (i Intervention) NeedsForge() bool { return i.Act == Replan }

// Err is the refusal, if it was refused.
func (i Intervention) Err() error {
	if i.Status == Refused {
		return refusal.Conflict.Errorf("%s", i.Answer)
	}
	return nil
}

// echo is how long after an intervention is done the same one is taken for its repeat, as from a double click.
const echo = 10 * time.Second

// AddIntervention stores an intervention and returns its id, or that of the one that it repeats.
func AddIntervention(ctx context.Context, tx pgx.Tx, to Ref, i Intervention) (id uuid.UUID, err error) {
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE interventions SET fresh = false WHERE pull_id = $1 AND fresh AND answered_at < now() - $2::interval`, to.ID, echo)
	batch.Queue(`
		INSERT INTO interventions (tenant_id, pull_id, act, member, door, run_id, locks, answer) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (pull_id, act, run_id, locks) WHERE fresh DO UPDATE SET fresh = true RETURNING id`,
		to.Repo.Tenant, to.ID, i.Act, i.By.Name, i.By.Door, i.Run, i.Locks, i.Answer).QueryRow(func(row pgx.Row) error { return row.Scan(&id) })
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return id, fmt.Errorf("store an intervention: %w", err)
	}
	return id, nil
}

// Answer records an intervention's outcome. One that was refused can be asked for again at once.
func Answer(ctx context.Context, tx pgx.Tx, id uuid.UUID, o Outcome) error {
	_, err := tx.Exec(ctx, `UPDATE interventions SET status = $2, answer = $3, queued_id = $4, answered_at = now(), fresh = $5 WHERE id = $1`,
		id, o.Status, postgres.Text(o.Answer), o.Queued, o.Status == Done)
	if err != nil {
		return fmt.Errorf("answer an intervention: %w", err)
	}
	return nil
}

func selectInterventions(ctx context.Context, db postgres.Querier, rest string, args ...any) ([]Intervention, error) {
	rows, _ := db.Query(ctx, `
		SELECT id, act, member, door, run_id, locks, created_at, status, answer, queued_id FROM interventions `+rest, args...)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (i Intervention, err error) {
		err = row.Scan(&i.ID, &i.Act, &i.By.Name, &i.By.Door, &i.Run, &i.Locks, &i.CreatedAt, &i.Status, &i.Answer, &i.Queued)
		return i, err
	})
	if err != nil {
		return nil, fmt.Errorf("read interventions: %w", err)
	}
	return found, nil
}

// Interventions lists those that await an answer, oldest first.
func Interventions(ctx context.Context, db postgres.Querier, pullID int64) ([]Intervention, error) {
	return selectInterventions(ctx, db, `WHERE pull_id = $1 AND status = 'pending' ORDER BY created_at`, pullID)
}

// LastInterventions lists a pull request's latest, newest first.
func LastInterventions(ctx context.Context, db postgres.Querier, of Ref, most int) ([]Intervention, error) {
	return selectInterventions(ctx, db, `WHERE pull_id = $1 ORDER BY created_at DESC LIMIT $2`, of.ID, most)
}

// FindIntervention returns one of a tenant's.
func FindIntervention(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID) (Intervention, error) {
	found, err := selectInterventions(ctx, db, `WHERE tenant_id = $1 AND id = $2`, tenant, id)
	if err != nil {
		return Intervention{}, err
	} else if len(found) == 0 {
		return Intervention{}, refusal.NotFound.Errorf("there is no intervention %s: give the id with which a cancel, a re-plan or an unlock answered", id)
	}
	return found[0], nil
}
