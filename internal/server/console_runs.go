package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
)

func (s *server) runsPages(_ api.Services) []console.Section { return nil }
