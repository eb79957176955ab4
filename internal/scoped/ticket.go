package scoped

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"github.com/google/uuid"

	"stategraph/internal/engine"
)

// ticketFile is a ticket's name among the Files of a plan.
const ticketFile = "stategraph-ticket-1"

// ticket is what an apply needs besides the engine's plan file and the tree. It holds secrets.
type ticket struct {
	Plan  uuid.UUID `json:"plan"`
	State uuid.UUID `json:"state"`
	// Files are the pruned configuration and its lock file, and Snapshot is the state that was planned from.
	Files    map[string][]byte `json:"files"`
	Snapshot []byte            `json:"snapshot"`
	// Partial is true if the state has outputs that the snapshot lacks.
	Partial bool `json:"partial,omitempty"`
	// Later holds the outputs that are worked out after the apply.
	Later []string `json:"later,omitempty"`
	// Variables are the plan's arguments that set them, but for the ephemeral ones.
	Variables []string `json:"variables,omitempty"`
}

func (t *ticket) pack() map[string][]byte {
	data, _ := json.Marshal(t) // It has nothing that cannot be encoded.
	return map[string][]byte{ticketFile: data}
}

// digest ties the store's record of a plan to all that will be applied.
func (t *ticket) digest(planFile []byte) string {
	sum := sha256.New()
	sum.Write(t.pack()[ticketFile])
	sum.Write(planFile)
	return hex.EncodeToString(sum.Sum(nil))
}

// Restore takes in the Files of a plan.
func (e *Engine) Restore(_ engine.Shell, files map[string][]byte) error {
	if e.ticket = (&ticket{}); json.Unmarshal(files[ticketFile], e.ticket) != nil {
		return errors.New(`it was not made by this version of the engine "stategraph": plan again`)
	}
	return nil
}
