package inbox

import (
	"errors"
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
	in.Journal.add(entry{tenant: from.Tenant, pullID: t.pullID, heldID: t.heldID, Receipt: Receipt{
		Installation: from.Name, DeliveryID: d.ID, Kind: d.Kind, Repository: d.Repo.Path, Pull: d.Pull, Actor: d.Actor,
		Outcome: outcome, Reason: from.Mask(reason),
	}})
}

// Skipped implements [webhook.Observer].
func (in door) Skipped(id, repository string, why error) {
	if !errors.Is(why, webhook.ErrIgnored) {
		why = declined{why, Refused}
	}
	in.note(in.from, webhook.Delivery{ID: id, Repo: webhook.Repository{Path: repository}}, taken{}, why)
}
