package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
)

func (s *server) settingsPages(_ api.Services) []console.Section { return nil }
