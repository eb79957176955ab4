package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"stategraph/internal/server"
)

func signInFlags(f *pflag.FlagSet, s *server.SignIn) {
	f.StringVar(&s.OIDC.Issuer, "oidc-issuer", "", "the `URL` of the OpenID Connect provider that people sign in to the console with")
	f.StringVar(&s.OIDC.Client.ID, "oidc-client-id", "", "this server's client `id` there")
	f.StringVar(&s.OIDC.Client.Secret, "oidc-client-secret", "", "that client's `secret`")
	f.StringVar(&s.OIDC.Label, "oidc-name", "", "the provider's `name` on the sign-in page (default: single sign-on)")
	f.StringSliceVar(&s.OIDC.Domains, "oidc-email-domains", nil, "let only addresses at these `domains` sign in with it (default: any)")
	f.BoolVar(&s.OIDC.TrustEmail, "oidc-trust-email", false, "believe an address of which the provider does not say whether it is verified")
	f.StringVar(&s.GitHub.ID, "github-client-id", "", "the client `id` of the GitHub app that people sign in to the console with")
	f.StringVar(&s.GitHub.Secret, "github-client-secret", "", "that app's client `secret`")
	f.StringVar(&s.GitLab.ID, "gitlab-client-id", "", "the `id` of the GitLab application that people sign in to the console with")
	f.StringVar(&s.GitLab.Secret, "gitlab-client-secret", "", "that application's `secret`")
	f.BoolVar(&s.SignUp, "sign-up", false, "give anyone who signs in, and is no member, a new tenant")
}

// greets reports whether serve prints a link. Output that is no terminal may be collected, so it gets one only
// while there is no other way to sign in.
func (s *serveSettings) greets() bool {
	return !s.noLink && (!s.cfg.SignIn.HasProvider() || term.IsTerminal(int(os.Stdout.Fd())))
}

// greet shows whoever started the server the way in. It bypasses the logger, whose lines are meant to be kept.
func greet(w io.Writer, link string) {
	if link == "" {
		fmt.Fprint(w, "\nTo open the console, run `stategraph console` with an API key. The operator's is revoked; `stategraph admin reset-key` makes another.\n\n")
		return
	}
	fmt.Fprintf(w, "\nOpen the console as the operator:\n\n  %s\n\nThe link works once, within an hour. For another, run `stategraph console` with the key in admin.key.\n\n", link)
}
