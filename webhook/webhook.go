// Package webhook verifies a forge's webhooks, translates them and hands them to a store. It decides nothing:
// a delivery only means "look at this again".
package webhook

import (
	"context"
	"errors"
	"time"
)

// MaxBody is the largest body accepted, in bytes. Forges send nothing larger.
const MaxBody = 25 << 20

// Store keeps deliveries.
type Store interface {
	// StoreDelivery returns nil only once the delivery is durable, or was already. To decline a delivery that
	// a retry would not help, it returns an error that wraps ErrIgnored or ErrRefused.
	StoreDelivery(ctx context.Context, d Delivery) error
}

// Observer is a Store that also wants to know of the authentic requests that it is not given.
type Observer interface {
	// Skipped must not block. why wraps ErrIgnored, unless the request was unusable. The delivery's id and the
	// repository's path are as the sender wrote them, and may be empty.
	Skipped(id, repository string, why error)
}

// The ways in which a Store declines a delivery. The error's text is the response body, which the
// forge shows to whoever set up the webhook.
var (
	// ErrIgnored is answered with 200: nothing is wrong, and there is nothing to do.
	ErrIgnored = errors.New("ignored")
	// ErrRefused is answered with 403: the delivery is authentic, but this server will not act on it.
	ErrRefused = errors.New("refused")
)

// Kind says what a delivery is about.
type Kind string

// The kinds of delivery.
const (
	// PullChanged is a pull request that was opened, reopened, pushed to, retargeted, or moved in or out of draft.
	PullChanged Kind = "pull_changed"
	// PullClosed is a pull request that was merged or closed.
	PullClosed Kind = "pull_closed"
	// Commented is a new comment on a pull request. Edits are not delivered.
	Commented Kind = "commented"
	// Reviewed is a review that was given or dismissed.
	Reviewed Kind = "reviewed"
	// Enqueued is a commit that a merge queue has made for a pull request, and wants statuses on.
	Enqueued Kind = "enqueued"
	// Pushed is a branch that moved.
	Pushed Kind = "pushed"
)

// Delivery is one verified webhook, in terms that hold for every forge.
type Delivery struct {
	// ID is the same when the forge delivers an event again.
	ID   string
	Kind Kind
	Repo Repository
	// Actor is the user name of whoever caused the event.
	Actor string
	// Pull is the pull request's number; zero for Pushed.
	Pull int
	// Branch is the branch that moved for Pushed, and the destination for PullChanged and PullClosed.
	Branch string
	// Commit is the queue's commit for Enqueued. For PullChanged it is the head that Actor put forward, if they did.
	Commit string
	// Comment is set for Commented.
	Comment Comment
}

// Repository is the repository that a delivery concerns.
type Repository struct {
	// Forge names the kind of forge, such as "github".
	Forge string
	// ID is the forge's id, which survives a rename.
	ID int64
	// Path is "owner/name".
	Path          string
	CloneURL      string
	DefaultBranch string
	// Installation is the GitHub App installation; zero for a plain webhook.
	Installation int64
}

// Comment is a comment as it was first written.
type Comment struct {
	ID   int64
	Body string
	// WrittenAt is by the forge's clock, and zero if it did not say.
	WrittenAt time.Time
}
