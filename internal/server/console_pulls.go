package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
)

func (s *server) pullsPages(_ api.Services) []console.Section { return nil }
