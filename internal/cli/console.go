package cli

import (
	"fmt"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"stategraph/internal/api"
	"stategraph/internal/client"
)

func newConsoleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "console", Short: "Print a one-time link that signs a browser in to the console"}
	return calling(cmd, objectFormats, func(r remote, _ []string) error {
		link, err := client.Do[api.SignInLink](r.Context(), r.api, client.Call{Method: http.MethodPost, Path: []string{"sign-in-links"}, Tenantless: true})
		if err != nil {
			return err
		}
		// The link alone is the output, for $(...).
		r.notef("This link works once, within an hour. Whoever opens it can do all that your key can.")
		return report(r, link, "%s", link.URL)
	})
}

// greet shows whoever started the server the way in. It bypasses the logger, whose lines are meant to be kept.
func greet(w io.Writer, link string) {
	if link == "" {
		fmt.Fprint(w, "\nTo open the console, run `stategraph console` with an API key. The operator's is revoked; `stategraph admin reset-key` makes another.\n\n")
		return
	}
	fmt.Fprintf(w, "\nOpen the console as the operator:\n\n  %s\n\nThe link works once, within an hour. For another, run `stategraph console` with the key in admin.key.\n\n", link)
}
