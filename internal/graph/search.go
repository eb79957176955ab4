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

	key matchKey
}

type matchKey struct {
	State            Name
	Address, Deposed string
	StateID          uuid.UUID
}

// Search finds the instances whose address or masked attributes hold a text, in any letter case. within is one
// state, or uuid.Nil for all of the tenant's.
func (s *Store) Search(ctx context.Context, tenant, within uuid.UUID, text string, p page.Request) (page.Page[Match], error) {
	after, err := page.Start(p, matchKey{})
	if err != nil {
		return page.Page[Match]{}, err
	} else if strings.TrimSpace(text) == "" {
		return page.Page[Match]{}, refusal.Invalid.Errorf("there is nothing to search for: give part of an address or of a value, such as an id")
	}
	rows, _ := s.Pool.Query(ctx, `
		SELECT s.id, s.name, s.workspace, i.address, i.deposed, m.key, m.excerpt
		FROM states s JOIN instances i ON i.state_id = s.id AND i.until IS NULL, LATERAL (
			SELECT '' AS key, '' AS excerpt WHERE strpos(lower(i.address COLLATE "default"), lower($3)) > 0
			UNION ALL
			SELECT key, substr(value, greatest(1, strpos(lower(value), lower($3)) - 30), length($3) + 60)
			FROM jsonb_each_text(i.attributes) WHERE strpos(lower(value), lower($3)) > 0
			LIMIT 1) m
		WHERE s.tenant_id = $1 AND ($2::uuid IS NULL OR s.id = $2) AND (s.name, s.workspace, s.id, i.address, i.deposed) > ($4, $5, $6, $7, $8)
		ORDER BY s.name, s.workspace, s.id, i.address, i.deposed LIMIT $9`,
		tenant, orNull(within), text, after.State.Name, after.State.Workspace, after.StateID, after.Address, after.Deposed, p.Fetch())
	matches, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (m Match, err error) {
		k := &m.key
		err = row.Scan(&k.StateID, &k.State.Name, &k.State.Workspace, &k.Address, &k.Deposed, &m.Attribute, &m.Excerpt)
		m.State, m.Address, m.Deposed = k.State.String(), k.Address, k.Deposed
		return m, err
	})
	if err != nil {
		return page.Page[Match]{}, fmt.Errorf("search: %w", err)
	}
	return page.Cut(p, matches, func(m Match) matchKey { return m.key }), nil
}
