package graph

import (
	"github.com/google/uuid"

	"stategraph/internal/keyring"
)

// Sealed lists the package's encrypted columns.
var Sealed = []keyring.Column{
	sealedRows("resources"), sealedRows("instances"), sealedRows("outputs"),
	sealedHashes("hash"), sealedHashes("before"),
	keyring.SealedIn("state_secrets", "sealed", "state_id", func(row struct{ State uuid.UUID }) string {
		return secretsSealedAs(State{ID: row.State})
	}),
	keyring.SealedIn("state_versions", "sealed", "state_id, version", func(row struct {
		State   uuid.UUID
		Version int64
	}) string {
		return headerSealedAs(row.State, row.Version)
	}),
	keyring.SealedIn("plan_parts", "sealed", "transaction_id, state_id", func(row struct{ Plan, State uuid.UUID }) string {
		return partSealedAs(row.Plan, row.State)
	}),
}

func sealedRows(table string) keyring.Column {
	return keyring.SealedIn(table, "sealed", "id", func(row struct{ ID uuid.UUID }) string { return sealedAs(row.ID) })
}

func sealedHashes(column string) keyring.Column {
	return keyring.SealedIn("nodes", column, "state_id, address", func(row struct {
		State   uuid.UUID
		Address string
	}) string {
		return hashSealedAs(State{ID: row.State}, row.Address)
	})
}
