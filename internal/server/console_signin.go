package server

import (
	"context"

	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/signin"
)

func (s *server) signInPages(front api.Services) []console.Section {
	return []console.Section{signin.Pages{Auth: front.Auth}}
}

func (s *server) greet(ctx context.Context) error {
	if s.Greet == nil {
		return nil
	}
	link, err := s.store.Auth().OperatorLink(ctx)
	if err != nil {
		return err
	} else if link != "" {
		link = signin.LinkURL(s.baseURL, link)
	}
	s.Greet(link)
	return nil
}
