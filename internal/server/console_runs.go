package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/runpages"
)

func (s *server) runsPages(front api.Services) []console.Section {
	return []console.Section{runpages.Pages{Pool: front.Pool, Log: s.Log}}
}
