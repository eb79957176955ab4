package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/lockpages"
	"stategraph/internal/console/pullpages"
)

func (s *server) pullsPages(front api.Services) []console.Section {
	return []console.Section{pullpages.Pages{Pool: front.Pool, Desk: front.Desk}, lockpages.Pages{Pool: front.Pool, Graph: front.Graph}}
}
