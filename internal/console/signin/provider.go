package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/idp"
	"stategraph/internal/refusal"
)

const (
	// tripCookie holds the attempt's secret, a space, and where the visitor was going.
	tripCookie = "sign-in"
	// tripTime leaves room for finding a second factor.
	tripTime = 15 * time.Minute
	// maxNext keeps that cookie within the 4 KiB that a browser stores.
	maxNext = 2800

	// Anyone can come back with a made-up code, and the server then calls the provider as its client. These keep a
	// flood from using up the provider's limits, which other programs share. They hold for each provider and server.
	returnsPerSecond = 5
	returnBurst      = 200
)

// trip takes a browser to one provider and back.
type trip struct {
	Pages
	provider idp.Provider
	returns  *rate.Limiter
}

func (p Pages) tripTo(provider idp.Provider) trip {
	return trip{Pages: p, provider: provider, returns: rate.NewLimiter(returnsPerSecond, returnBurst)}
}

func (t trip) callback(c *console.Call) string {
	return c.Absolute(c.Root("sign-in", t.provider.ID(), "callback"))
}

func (t trip) leave(ctx context.Context, c *console.Call) error {
	attempt, next := idp.NewAttempt(t.callback(c)), string(c.Local(c.Value("next")))
	address, err := t.provider.Begin(ctx, attempt)
	if err != nil {
		return choice.ShowDespite(c, t.choices(c, next), t.explain(err))
	}
	if len(next) > maxNext {
		next = ""
	}
	c.SetCookie(tripCookie, attempt.Secret+" "+next, tripTime)
	http.Redirect(c.Writer, c.Request, address, http.StatusSeeOther)
	return nil
}

func (t trip) comeBack(ctx context.Context, c *console.Call) error {
	secret, next, _ := strings.Cut(c.Cookie(tripCookie), " ")
	attempt, page := idp.Attempt{Secret: secret, Callback: t.callback(c)}, t.choices(c, next)
	// The cookie stays until these have passed, so that neither another site nor a flood spoils a sign-in that is under way.
	if !attempt.Owns(c.Value("state")) {
		return choice.ShowDespite(c, page, refusal.Unauthenticated.Errorf("this sign-in is over, took too long, or began in another tab or at another address: try again"))
	}
	if !t.returns.Allow() {
		return choice.ShowDespite(c, page, refusal.Busy.Errorf("too many sign-ins with %s are under way: reload this page in a moment", t.provider.Label()))
	}
	c.SetCookie(tripCookie, "", 0)

	account, err := t.account(ctx, c, attempt)
	if err != nil {
		return choice.ShowDespite(c, page, t.explain(err))
	}
	switch err = t.admit(ctx, c, account, next); {
	case errors.Is(err, auth.ErrStranger):
		page.Stranger = strings.ToLower(account.Name)
		err = refusal.Forbidden.Errorf("%s is no member", page.Stranger)
	case refusal.KindOf(err) == "":
		return err
	}
	t.Log.Info("refused a sign-in", "provider", t.provider.ID(), "subject", account.Subject, "reason", err)
	return choice.ShowDespite(c, page, err)
}

func (t trip) account(ctx context.Context, c *console.Call, attempt idp.Attempt) (auth.Account, error) {
	switch problem := c.Value("error"); problem {
	case "":
		return t.provider.Finish(ctx, attempt, c.Value("code"))
	case "access_denied":
		return auth.Account{}, refusal.Forbidden.Errorf("the sign-in with %s was cancelled, or your account there may not use this server", t.provider.Label())
	default:
		return auth.Account{}, fmt.Errorf("the provider sent back the error %s: %.300q", diag.Quote(problem), c.Value("error_description"))
	}
}

// explain keeps what went wrong between the server and the provider for the log, since a stranger may be reading.
func (t trip) explain(err error) error {
	if refusal.KindOf(err) != "" {
		return err
	}
	t.Log.Warn("a sign-in failed", "provider", t.provider.ID(), "error", err)
	return refusal.Unavailable.Errorf("the sign-in with %s did not work: try again. If it goes on, the server's log says why", t.provider.Label())
}

func (t trip) admit(ctx context.Context, c *console.Call, account auth.Account, next string) error {
	member, err := t.Auth.Recognize(ctx, account)
	if errors.Is(err, auth.ErrStranger) && t.SignUp {
		return t.signUp(ctx, c, account)
	} else if err != nil {
		return err
	}
	if err := t.startSession(ctx, c, member); err != nil {
		return err
	}
	return c.Redirect(c.Local(next))
}

// signUp leads to the new tenant, since wherever else the visitor was going is not theirs.
func (t trip) signUp(ctx context.Context, c *console.Call, account auth.Account) error {
	own, err := t.Auth.SignUp(ctx, account)
	if err != nil {
		return err
	}
	t.Log.Info("signed up", "user", account.Name, "tenant", own.Name)
	member, err := t.Auth.Recognize(ctx, account)
	if err != nil {
		return err
	}
	if err := t.startSession(ctx, c, member); err != nil {
		return err
	}
	return c.Done(c.Root("t", own.Name), fmt.Sprintf("Welcome. You are the admin of a new tenant, `%s`. To join a team's, ask one of its admins to add `%s`.", own.Name, member.Name))
}

func (t trip) startSession(ctx context.Context, c *console.Call, m auth.Member) error {
	session, err := t.Auth.SignIn(ctx, m)
	if err != nil {
		return err
	}
	t.Log.Info("signed in", "provider", t.provider.ID(), "user", m.Name)
	return c.SwitchSession(ctx, session)
}
