package signin

import (
	"context"
	"net/http"
	"strings"

	"stategraph/internal/auth"
	"stategraph/internal/console"
)

var question = console.NewView[auth.Principal](files, "link.html")

// LinkURL is the one-time link with a secret from [auth.Service.NewLink].
func LinkURL(publicURL, secret string) string { return publicURL + "/sign-in/link?token=" + secret }

// openLink asks first unless the visitor surely meant it. Anyone with a key could otherwise lure a browser into
// their own account, and wait for a token to be pasted there.
func (p Pages) openLink(ctx context.Context, c *console.Call) error {
	holder, err := p.Auth.LinkHolder(ctx, c.Value("token"))
	if err != nil {
		return choice.ShowDespite(c, p.choices(c, c.Value("next")), err)
	}
	if !openedByHand(c.Request) || c.SignedIn() && c.Principal.ID() != holder.ID() {
		return question.Show(c, holder)
	}
	return p.redeem(ctx, c)
}

// openedByHand is true of the address bar, of a click in another program, and of a client that is no browser.
func openedByHand(req *http.Request) bool {
	if from := req.Header.Get("Sec-Fetch-Site"); from != "" {
		return from == "none" && req.Header.Get("Sec-Purpose") == "" // which marks a prefetch
	}
	// Over plain http, browsers do not say where a request came from.
	return !strings.Contains(req.Header.Get("Accept"), "text/html")
}

func (p Pages) redeem(ctx context.Context, c *console.Call) error {
	session, err := p.Auth.Redeem(ctx, c.Value("token"))
	if err != nil {
		return choice.ShowDespite(c, p.choices(c, c.Value("next")), err)
	}
	if err := c.SwitchSession(ctx, session); err != nil {
		return err
	}
	return c.Redirect(c.Local(c.Value("next")))
}
