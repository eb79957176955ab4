package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/statepages"
)

func (s *server) statesPages(front api.Services) []console.Section {
	return []console.Section{statepages.Pages{Graph: front.Graph}}
}
