package run

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/keyring"
	"stategraph/internal/postgres"
)

func outputsContext(p Position) string { return fmt.Sprintf("outputs %s %d", p.Run, p.Task) }

// LastOutputs returns the outputs that were last collected from a dirspace, as the engine's JSON.
func LastOutputs(ctx context.Context, db postgres.Querier, keys *keyring.Keyring, repository uuid.UUID, key dirspace.Key) ([]byte, error) {
	var (
		sealed []byte
		from   Position
	)
	err := db.QueryRow(ctx, `
		SELECT outputs, run_id, position FROM tasks
		WHERE (repository_id, dir, workspace) = ($1, $2, $3) AND end_tick > 0 AND outputs IS NOT NULL ORDER BY end_tick DESC LIMIT 1`,
		repository, key.Dir, key.Workspace).Scan(&sealed, &from.Run, &from.Task)
	if err != nil {
		return nil, orElse(err, fmt.Errorf("no outputs have been collected from %s", key))
	}
	return keys.Unseal(sealed, outputsContext(from))
}

// Sealed lists the package's encrypted columns.
var Sealed = []keyring.Column{
	keyring.SealedIn("tasks", "plan", "run_id, position", planContext),
	keyring.SealedIn("tasks", "outputs", "run_id, position", outputsContext),
}
