package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/signin"
)

func (s *server) signInPages(front api.Services) []console.Section {
	return []console.Section{signin.Pages{Auth: front.Auth}}
}
