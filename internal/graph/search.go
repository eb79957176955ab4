package graph

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/refusal"
)

// Match is an instance that a search found.
type Match struct {
	State     string `json:"state"`
	Address   string `json:"address"`
	Deposed   string `json:"deposed,omitempty"`
	Attribute string `json:"attribute" jsonschema_description:"The first attribute that holds the text, or empty if the address does."`
	Excerpt   string `json:"excerpt" jsonschema_description:"The text, with what surrounds it in that attribute."`
}

// Entry is an instance in a listing.
type Entry struct {
	Match
	StateID uuid.UUID
	// ObjectID is the start of its attribute id, if it has one.
	ObjectID string
	Tainted  bool

	state Name
}

type entryKey struct {
	State            Name
	Address, Deposed string
	StateID          uuid.UUID
}

// InventoryFilter narrows a listing of instances. A zero field leaves everything in.
type InventoryFilter struct {
	State uuid.UUID
	// Text is part of an address or of a masked value, in any letter case.
	Text string
	// Type needs a State.
	Type string
	// Module takes in the modules below it. Without its key, it stands for all of its instances.
	Module string
}

// Search finds the instances whose address or masked attributes hold a text, in any letter case. within is one
// state, or uuid.Nil for all of the tenant's.
func (s *Store) Search(ctx context.Context, tenant, within uuid.UUID, text string, p page.Request) (page.Page[Match], error) {
	if strings.TrimSpace(text) == "" {
		return page.Page[Match]{}, refusal.Invalid.Errorf("there is nothing to search for: give part of an address or of a value, such as an id")
	}
	entries, err := s.Inventory(ctx, tenant, InventoryFilter{State: within, Text: text}, p)
	return convert(entries, func(e Entry) Match { return e.Match }), err
}

// asNested spells a text as it stands within a collection, which is searched as JSON.
var asNested = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Inventory lists a tenant's current instances, by state and address.
func (s *Store) Inventory(ctx context.Context, tenant uuid.UUID, f InventoryFilter, p page.Request) (page.Page[Entry], error) {
	after, err := page.Start(p, entryKey{})
	if err != nil {
		return page.Page[Entry]{}, err
	}
	rows, _ := s.Pool.Query(ctx, `
		WITH listed AS (
			SELECT s.id AS state_id, s.name, s.workspace, i.address, i.deposed, i.tainted, m.key, m.excerpt, i.id, i.since
			FROM states s JOIN instances i ON i.state_id = s.id AND i.until IS NULL, LATERAL (
				SELECT '' AS key, '' AS excerpt WHERE $3 = '' OR strpos(lower(i.address COLLATE "default"), lower($3)) > 0
				UNION ALL
				SELECT key, substr(value, greatest(1, strpos(lower(value), lower($3)) - 30), length($3) + 60)
				FROM jsonb_each_text(i.attributes) WHERE strpos(lower(value), lower($3)) > 0
				UNION ALL
				SELECT key, substr(value, greatest(1, strpos(lower(value), lower($12)) - 30), length($12) + 60)
				FROM jsonb_each_text(i.attributes) WHERE $12 <> $3 AND strpos(lower(value), lower($12)) > 0
				LIMIT 1) m
			WHERE s.tenant_id = $1 AND ($2::uuid IS NULL OR s.id = $2) AND (s.name, s.workspace, s.id, i.address, i.deposed) > ($4, $5, $6, $7, $8)
				AND ($10 = '' OR i.resource_id IN (SELECT id FROM resources WHERE state_id = $2 AND until IS NULL AND type = $10))
				AND ($11 = '' OR starts_with(i.address, $11 || '.') OR starts_with(i.address, $11 || '['))
			ORDER BY s.name, s.workspace, s.id, i.address, i.deposed LIMIT $9)
		SELECT state_id, name, workspace, address, deposed, tainted, key, excerpt,
			(SELECT coalesce(left(attributes->>'id', 200), '') FROM instances WHERE (id, since) = (l.id, l.since))
		FROM listed l ORDER BY name, workspace, state_id, address, deposed`,
		tenant, orNull(f.State), f.Text, after.State.Name, after.State.Workspace, after.StateID, after.Address, after.Deposed, p.Fetch(), f.Type, f.Module,
		asNested.Replace(f.Text))
	entries, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Entry, err error) {
		err = row.Scan(&e.StateID, &e.state.Name, &e.state.Workspace, &e.Address, &e.Deposed, &e.Tainted, &e.Attribute, &e.Excerpt, &e.ObjectID)
		e.State = e.state.String()
		return e, err
	})
	if err != nil {
		return page.Page[Entry]{}, fmt.Errorf("search: %w", err)
	}
	return page.Cut(p, entries, func(e Entry) entryKey { return entryKey{e.state, e.Address, e.Deposed, e.StateID} }), nil
}

// maxChoices bounds each list of [Choices].
const maxChoices = 500

// Choices are what a state's inventory can be filtered by.
type Choices struct{ Types, Modules []string }

// Choices returns the first few hundred of a state's types and modules, by name.
func (s *Store) Choices(ctx context.Context, st State) (c Choices, err error) {
	err = s.Pool.QueryRow(ctx, `
		SELECT ARRAY(SELECT DISTINCT type FROM resources WHERE state_id = $1 AND until IS NULL ORDER BY 1 LIMIT $2),
			ARRAY(SELECT DISTINCT module FROM resources WHERE state_id = $1 AND until IS NULL AND module <> '' ORDER BY 1 LIMIT $2)`,
		st.ID, maxChoices).Scan(&c.Types, &c.Modules)
	if err != nil {
		return c, fmt.Errorf("list the types and modules of %s: %w", st, err)
	}
	return c, nil
}
