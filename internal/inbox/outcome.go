package inbox

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"stategraph/internal/installation"
	"stategraph/webhook"
)

// taken is what was done with a delivery that was not turned away.
type taken struct {
	repeat         bool
	pullID, heldID int64
	// why a held delivery waits.
	why error
}

// declined is an error whose outcome cannot be told from the answer that the forge gets.
type declined struct {
	error
	as Outcome
}

func (d declined) Unwrap() error { return d.error }

// judge says what became of a delivery. A fault's own words are for the server's log.
func judge(t taken, err error) (_ Outcome, reason string) {
	switch refusal, isDeclined := errors.AsType[declined](err); {
	case isDeclined:
		return refusal.as, reasonOf(err)
	case errors.Is(err, webhook.ErrIgnored):
		return Ignored, reasonOf(err)
	case errors.Is(err, webhook.ErrRefused), errors.Is(err, errUnplaced):
		return Refused, reasonOf(err)
	case err != nil:
		return Failed, "it could not be stored, and the server's log says why: send it again from the forge"
	case t.heldID != 0:
		return Held, t.why.Error()
	case t.repeat:
		return Repeat, ""
	}
	return Handled, ""
}

func reasonOf(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), webhook.ErrIgnored.Error()+": "), webhook.ErrRefused.Error()+": ")
}

func (in *Inbox) note(from *installation.Connection, d webhook.Delivery, t taken, err error) {
	outcome, reason := judge(t, err)
	r := Receipt{
		Installation: from.Name, DeliveryID: d.ID, Kind: d.Kind, Repository: d.Repo.Path, Pull: d.Pull, Actor: d.Actor,
		Outcome: outcome, Reason: from.Mask(reason),
	}.bounded()
	in.Journal.add(entry{tenant: from.Tenant, pullID: t.pullID, heldID: t.heldID, Receipt: r})
	r.log(in.Log)
}

// log writes a delivery's one line.
func (r Receipt) log(log *slog.Logger) {
	level, message := slog.LevelInfo, "webhook stored"
	switch r.Outcome {
	case Refused, Failed:
		return // Whoever turns it away says so.
	case Repeat:
		message = "webhook repeated"
	case Ignored, Unlisted:
		level, message = slog.LevelDebug, "webhook ignored" // Most of what a forge sends is.
	case Held:
		level, message = slog.LevelWarn, "webhook held until the forge answers"
	case Handled, Waiting:
	}
	attrs := []slog.Attr{
		slog.String("delivery", r.DeliveryID), slog.String("installation", r.Installation), slog.String("event", string(r.Kind)),
		slog.String("repo", r.Repository), slog.Int("pull", r.Pull), slog.String("user", r.Actor), slog.String("reason", r.Reason),
	}
	log.LogAttrs(context.Background(), level, message, slices.DeleteFunc(attrs, func(a slog.Attr) bool {
		return a.Value.Equal(slog.StringValue("")) || a.Value.Equal(slog.IntValue(0))
	})...)
}

// Skipped implements [webhook.Observer].
func (in door) Skipped(id, repository string, why error) {
	if !errors.Is(why, webhook.ErrIgnored) {
		why = declined{why, Refused}
	}
	in.note(in.from, webhook.Delivery{ID: id, Repo: webhook.Repository{Path: repository}}, taken{}, why)
}
