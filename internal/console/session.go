package console

import "crypto/sha256"

// SessionID tells the visitor's session from all others, and is no use for signing in. It is for binding to the
// session what another site is to bring back.
func (c *Call) SessionID() [sha256.Size]byte { return sha256.Sum256([]byte("id " + c.session)) }
