package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stategraph/internal/api"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/local"
	"stategraph/internal/shellword"
	"stategraph/internal/toolchain"
)

// adoption is what follows an import in the root module's directory. The import stands whatever fails here.
type adoption struct {
	variables local.Variables
	assumed   bool
	downloads toolchain.Sources
}

func (a *adoption) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.assumed, "assume-applied", false, "record the configuration as applied without a plan; what differs is then found only by --full")
	addVariableFlags(cmd.Flags(), &a.variables)
}

func (a *adoption) run(r remote, st graph.State) error {
	root, err := local.OpenRoot(".", st.Workspace)
	if root.Group != st.Group || !root.Configured() {
		if a.assumed || len(a.variables) > 0 {
			r.notef("No configuration was recorded as applied, since this directory holds none that is tied to %s.", st)
		}
		return nil
	}
	a.bind(r, root, st)
	if err == nil {
		err = a.record(r, root)
	}
	const meaning = "The import stands, but the configuration is not recorded as applied, so plans here cover everything until one is applied."
	switch {
	case err == nil:
		r.notef("Recorded the configuration as applied. A plan here now covers only what changes.")
	case errors.Is(err, local.ErrDiffers):
		r.notef("A full plan has changes. %s `stategraph plan` shows them. If they come of other variables, import again with --var or --var-file.", meaning)
	default:
		r.notef("The configuration could not be checked against the state: %v", err)
		r.notef("%s Mend that and import again, or give --assume-applied.", meaning)
	}
	return r.Context().Err()
}

func (a *adoption) record(r remote, root local.Root) error {
	// The variables that say where engines come from hold here as in a plan.
	flags := pflag.NewFlagSet("downloads", pflag.ContinueOnError)
	downloadFlags(flags, &a.downloads)
	if err := flagsFromEnv(flags, os.LookupEnv); err != nil {
		return err
	}
	session, err := newSession(r.Command, r.api, a.downloads)
	if err != nil {
		return err
	}
	if !a.assumed {
		r.notef("Planning everything, to see that the configuration here is what was applied.")
	}
	return session.Baseline(r.Context(), root, a.variables, a.assumed)
}

// bind lets the pull requests of the work tree's repository reach the state.
func (a *adoption) bind(r remote, root local.Root, st graph.State) {
	repository, why := root.Repository(r.Context()), "this directory has no git remote"
	if repository != "" {
		call := client.Call{Path: []string{"states", st.ID.String(), "binding"}}
		bound, err := client.Post[graph.State](r.Context(), r.api, call, api.BindRequest{Repository: repository, Dir: root.Path()})
		if err == nil {
			r.notef("Bound %s to %s in %s, whose pull requests can now use it.", st, bound.Dir, bound.Repository)
			return
		}
		why = err.Error()
	}
	dir := "DIR"
	if root.Top != "" {
		dir = shellword.Quote(root.Path())
	}
	if st.Repository == "" {
		r.notef("Pull requests cannot use it yet (%s). For that, an admin runs: stategraph states bind %s --repo %s --dir %s",
			why, shellword.Quote(st.String()), shellword.Quote(cmp.Or(repository, "OWNER/NAME")), dir)
	}
}
