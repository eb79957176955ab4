package server

import (
	"context"

	"stategraph/internal/console/signin"
)

func (s *server) warnOfExposure() {
	if inTheClear(s.baseURL) {
		s.Log.Warn("the public URL is plain http, so sessions, keys and states can be read on the network: "+
			"put a TLS proxy in front, and give its address as --public-url", "public_url", s.baseURL)
	}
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
