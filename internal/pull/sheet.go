package pull

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// Sheet is where a decision found a pull request to stand, kept so that a page can show it without asking the forge.
// No decision reads it.
type Sheet struct {
	Stand   Stand   `json:"stand"`
	Verdict Verdict `json:"verdict"`
	Picture Picture `json:"picture"`
	// Head and DestTip are the commits that it was worked out for.
	Head    string `json:"head"`
	DestTip string `json:"dest_tip,omitempty"`
}

// Stand is where a pull request or a dirspace stands, in a word or two.
type Stand struct {
	Label string `json:"label"`
	Tone  Tone   `json:"tone,omitempty"`
	// Detail adds a few more.
	Detail string `json:"detail,omitempty"`
}

// Tone is how much attention a stand calls for.
type Tone string

// The tones. The empty one calls for none.
const (
	Bad Tone = "bad"
	// Warning waits for something to be put right, and Due only for someone to apply.
	Warning Tone = "warning"
	Busy    Tone = "busy"
	Due     Tone = "other"
	Good    Tone = "good"
)

// Verdict answers "can this be applied?", for whoever may apply.
type Verdict struct {
	Answer Sentence `json:"answer"`
	// Reasons each stand in the way, and Notes in nobody's.
	Reasons []Sentence `json:"reasons,omitempty"`
	Notes   []Sentence `json:"notes,omitempty"`
	// Lines are conflicting files, or mistakes in the config.
	Lines []string `json:"lines,omitempty"`
	// Unjudged lists the conditions that are known only once somebody asks.
	Unjudged []Sentence `json:"unjudged,omitempty"`
}

// Sentence is text whose only markup is its spans.
type Sentence []Span

// Span is a run of prose or of code, or a reference to a pull request of the same repository.
type Span struct {
	Text string `json:"text"`
	Code bool   `json:"code,omitempty"`
	Pull int    `json:"pull,omitempty"`
}

// Picture is a pull request's dirspaces, or as many as a person can take in.
type Picture struct {
	Dirspaces int     `json:"dirspaces"`
	Layers    []Layer `json:"layers,omitempty"`
	// Earlier and Later count the layers that are left out.
	Earlier int `json:"earlier,omitempty"`
	Later   int `json:"later,omitempty"`
	// Removed holds the removed roots, which are in no layer.
	Removed *Layer `json:"removed,omitempty"`
}

// Layer is dirspaces that can be applied together.
type Layer struct {
	// Number counts from 1, as comments do.
	Number int `json:"number"`
	// Current marks the first layer that has something left to apply.
	Current bool    `json:"current,omitempty"`
	Stacks  []Stack `json:"stacks"`
	// More counts the dirspaces that have no card.
	More []Tally `json:"more,omitempty"`
}

// Stack is a layer's share of a stack. It has no name if all of the pull request's dirspaces are in the default one.
type Stack struct {
	Name  string `json:"name,omitempty"`
	Cards []Card `json:"cards"`
}

// Card is one dirspace.
type Card struct {
	Name  string `json:"name"`
	Stand Stand  `json:"stand"`
	// Run is the one that says most about it.
	Run uuid.UUID `json:"run,omitzero"`
}

// Ran reports whether there is a Run.
func (c Card) Ran() bool { return c.Run != uuid.Nil }

// Tally counts the dirspaces that stand alike.
type Tally struct {
	Stand Stand `json:"stand"`
	Count int   `json:"count"`
}

// SaveSheet writes the sheet of a pull request that tx has locked.
func SaveSheet(ctx context.Context, tx pgx.Tx, id int64, s Sheet) error {
	_, err := tx.Exec(ctx, `UPDATE pull_requests SET stand = $2, sheet = $3, judged_at = clock_timestamp() WHERE id = $1`, id, postgres.JSON(s.Stand), postgres.JSON(s))
	if err != nil {
		return fmt.Errorf("save a pull request's sheet: %w", err)
	}
	return nil
}
