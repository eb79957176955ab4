package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/auditpages"
	"stategraph/internal/console/driftpages"
	"stategraph/internal/console/sqlpages"
)

func (s *server) driftPages(front api.Services) []console.Section {
	return []console.Section{
		driftpages.Pages{Pool: front.Pool},
		sqlpages.Pages{Query: front.Query},
		auditpages.Pages{Pool: front.Pool, Limits: front.Limits, Log: s.Log},
	}
}
