package signin

import (
	"context"
	"net/http"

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

// openedByHand is true only if a browser says that the link came from its address bar or from another program. A
// client that says nothing may be a chat app's preview or a mail scanner, which must get no session.
func openedByHand(req *http.Request) bool {
	h := req.Header
	return h.Get("Sec-Fetch-Site") == "none" && h.Get("Sec-Fetch-Dest") == "document" && h.Get("Sec-Purpose") == "" // which marks a prefetch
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
