package server

import (
	"net/http"
	"slices"

	"stategraph/internal/api"
	"stategraph/internal/console"
)

func (s *server) console(front api.Services) (http.Handler, error) {
	return console.New(console.Options{PublicURL: s.baseURL, Auth: front.Auth, Limits: front.Limits, Log: s.Log}, slices.Concat(
		s.signInPages(front), s.runsPages(front), s.pullsPages(front), s.driftPages(front), s.statesPages(front), s.settingsPages(front),
	)...)
}
