// Package ratelimit keeps all servers from calling a forge that has told one of them to wait. A call looks only at its
// own server's memory, which [Board.Sync] keeps the same as the others'.
package ratelimit

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"stategraph/internal/vcs"
)

// creationWindow is the period of the forges' limits on new comments and issues.
const creationWindow = time.Minute

// Board is one server's knowledge of who must wait. It is safe for concurrent use. A nil Board remembers nothing.
type Board struct {
	log *slog.Logger

	mu    sync.Mutex
	until map[string]time.Time
	// made counts all servers' creations within the window, as of the last Sync.
	made map[string]int
	// unshared is what has happened here since.
	unshared news
}

// news is what one server has to tell the others, by account.
type news struct {
	until map[string]time.Time
	made  map[string]int
}

// NewBoard returns an empty board.
func NewBoard(log *slog.Logger) *Board {
	return &Board{log: log, until: map[string]time.Time{}, made: map[string]int{}, unshared: news{map[string]time.Time{}, map[string]int{}}}
}

// Account is whatever a forge counts calls against.
type Account struct {
	board *Board
	name  string
}

// Account returns the one with a name, which is stored and logged.
func (b *Board) Account(name string) Account { return Account{b, name} }

// Token returns the account of an access token on a host. All installations that have the token share it.
func (b *Board) Token(host, token string) Account {
	return b.Account(fmt.Sprintf("%s token %.8x", host, sha256.Sum256([]byte(token))))
}

// Part returns an account for some of this one's calls, which have a limit of their own.
func (a Account) Part(name string) Account { return Account{a.board, a.name + " " + name} }

// Check returns a [vcs.RateLimitError] while the account must wait.
func (a Account) Check() error {
	if a.board == nil {
		return nil
	}
	a.board.mu.Lock()
	defer a.board.mu.Unlock()
	return a.board.check(a.name)
}

// Pause stops the account's calls for a while. It never shortens a wait.
func (a Account) Pause(wait time.Duration) {
	if a.board == nil {
		return
	}
	a.board.mu.Lock()
	defer a.board.mu.Unlock()
	a.board.pause(a.name, wait)
}

// Create is Check for a call that makes a comment or an issue, of which the forge allows only so many a minute. Zero is
// no limit. The call that reaches the limit stops the next ones for a whole minute, so that they are not tried again and again.
func (a Account) Create(limit int) error {
	b, name := a.board, a.Part("creations").name
	if b == nil || limit == 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.check(name); err != nil {
		return err
	}
	// A tenth is left for what other servers make before they hear of it.
	if b.unshared.made[name]++; b.made[name]+b.unshared.made[name] >= limit-limit/10 {
		b.pause(name, creationWindow)
	}
	return nil
}

func (b *Board) check(name string) error {
	if wait := time.Until(b.until[name]); wait > 0 {
		return &vcs.RateLimitError{RetryAfter: wait}
	}
	return nil
}

func (b *Board) pause(name string, wait time.Duration) {
	if b.extend(name, wait) {
		b.unshared.until[name] = b.until[name]
	}
}

// extend reports whether the account has to wait longer than it did.
func (b *Board) extend(name string, wait time.Duration) bool {
	now, before := time.Now(), b.until[name]
	if !now.Add(wait).After(before) {
		return false
	}
	if b.until[name] = now.Add(wait); before.Before(now) {
		b.log.Warn("calls to a forge wait for its rate limit", "account", name, "wait", wait.Round(time.Second))
	}
	return true
}
