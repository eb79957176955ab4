package local

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/internal/scratch"
	"stategraph/internal/shellword"
)

// unsavedState is where an engine puts a state that its backend would not take.
const unsavedState = "errored.tfstate"

// reportLeftovers tells of the applies here whose states the server lacks, for as long as their transactions are open.
func (s *Session) reportLeftovers(ctx context.Context, root Root) {
	s.reportUndelivered(ctx, root)
	for _, left := range s.area.Leftovers(root.key()) {
		file := stateIn(left.Work, root.Workspace)
		id := transactionOf(file)
		deliver := "stategraph tx deliver " + id.String() + " " + shellword.Quote(file)
		switch {
		case file == "" && left.Running:
		case file == "":
			s.discard(root, left) // Its engine had not started, or all was delivered.
		case id == uuid.Nil:
			s.notef("An earlier apply here lost its command, and its state at %s cannot be read. `stategraph tx list --status applying` finds "+
				"its transaction. Once that is resolved, remove %s.\n", file, left.Dir)
		case left.Running:
			s.notef("An earlier apply here lost its command, and its engine is still running. Once that has ended, deliver its state with: %s\n", deliver)
		case s.mayBeApplying(ctx, root, id):
			s.notef("An earlier apply here lost its command before its state was delivered, so its resources are still locked. Deliver it with: %s\n", deliver)
		default:
			s.retire(root, left, file, id)
		}
	}
}

// reportUndelivered tells of those that ended while the server was away. A plan would offer to do their work again.
func (s *Session) reportUndelivered(ctx context.Context, root Root) {
	kept := s.area.Kept()
	if len(kept) == 0 {
		return
	}
	outline, err := s.Store.Outline(ctx, root.state())
	if err != nil || len(outline.Holds) == 0 {
		return // The plan reports the failure.
	}
	files := map[uuid.UUID][]string{}
	for _, file := range kept {
		if id := transactionOf(file); id != uuid.Nil {
			files[id] = append(files[id], shellword.Quote(file))
		}
	}
	for _, hold := range outline.Holds {
		if own := files[hold.Transaction]; own != nil {
			s.notef("The state of an earlier apply was never delivered, so plans lack its work and its resources are still locked. "+
				"Deliver it with: stategraph tx deliver %s %s\n", hold.Transaction, strings.Join(own, " "))
			delete(files, hold.Transaction)
		}
	}
}

// retire frees the slot of a transaction that has ended. Nothing says that the server got this very file, so it is kept.
func (s *Session) retire(root Root, left scratch.Leftover, file string, id uuid.UUID) {
	kept, err := s.area.Keep(file)
	if err != nil {
		s.notef("The state of an earlier apply could not be moved out of %s: %v\n", left.Dir, err)
		return
	}
	s.notef("The transaction %s, which lost its command, has ended. If its state was delivered, delete the copy, which holds secrets. "+
		"Otherwise deliver it with: stategraph tx deliver %[1]s %s\n", id, shellword.Quote(kept))
	s.discard(root, left)
}

// stateIn returns the latest state that an engine has left in its directory, or "".
func stateIn(work, workspace string) string {
	for _, file := range []string{filepath.Join(work, unsavedState), filepath.Join(work, source.SliceDir, workspace, "terraform.tfstate")} {
		if _, err := os.Lstat(file); !os.IsNotExist(err) {
			return file
		}
	}
	return ""
}

// transactionOf reads a state's lineage, as [txn.Lineage] makes it. It returns uuid.Nil if it cannot.
func transactionOf(file string) uuid.UUID {
	var state struct {
		Lineage string `json:"lineage"`
	}
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &state) != nil {
		return uuid.Nil
	}
	plan, _, _ := strings.Cut(state.Lineage, "/")
	id, _ := uuid.Parse(plan)
	return id
}

func (s *Session) mayBeApplying(ctx context.Context, root Root, id uuid.UUID) bool {
	outline, err := s.Store.Outline(ctx, root.state())
	return err != nil || slices.ContainsFunc(outline.Holds, func(h scope.Hold) bool { return h.Transaction == id })
}
