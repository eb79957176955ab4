package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/sqlpages"
)

func (s *server) driftPages(front api.Services) []console.Section {
	return []console.Section{sqlpages.Pages{Query: front.Query}}
}
