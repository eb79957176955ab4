package local

import "context"

func (s *Session) reportLeftovers(context.Context, Root) {}
