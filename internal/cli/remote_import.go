package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"stategraph/internal/api"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/statedir"
	"stategraph/internal/tfstate"
)

// naming is the flags of the commands that may make a state, and tie the current directory to it.
type naming struct {
	name      *string
	workspace string
	relink    bool
	// group is the directory's own, once read has been called.
	group uuid.UUID
}

func (n *naming) add(cmd *cobra.Command, byDefault string) {
	n.name = requiredFlag(cmd, "name", "the state's `name`")
	cmd.Flags().StringVar(&n.workspace, "workspace", "", "its `workspace` (default: "+byDefault+")")
	cmd.Flags().BoolVar(&n.relink, "relink", false, "replace a "+statedir.FileName+" that names another state")
}

func (n *naming) read() (err error) {
	if !n.relink {
		n.group, err = statedir.Group(".")
	}
	return err
}

// link writes the directory's file, unless it is another state's: the next plan here would be against the wrong one.
func (n *naming) link(r remote, st graph.State) error {
	switch n.group {
	case st.Group:
	case uuid.Nil:
		if err := statedir.SetGroup(".", st.Group); err != nil {
			return fmt.Errorf("the state %s is on the server, but this directory could not be tied to it: %w", st, err)
		}
		r.notef("Wrote %s. Commit it.", statedir.FileName)
	default:
		r.notef("The %s here names another state, and was left so. --relink replaces it.", statedir.FileName)
	}
	return nil
}

func newStatesCreateCommand() *cobra.Command {
	var n naming
	cmd := &cobra.Command{Use: "create --name NAME", Short: "Make an empty state, and write " + statedir.FileName + " in this directory"}
	n.add(cmd, "default")
	return calling(cmd, objectFormats, func(r remote, _ []string) error {
		if err := n.read(); err != nil {
			return err
		}
		st, err := client.Post[graph.State](r.Context(), r.api, client.Call{Path: []string{"states"}}, api.StateRequest{Name: *n.name, Workspace: n.workspace, Group: n.group})
		if err != nil {
			return err
		}
		backend := r.api.URL(client.Call{Path: []string{"states", st.ID.String(), "backend"}})
		return errors.Join(report(r, st, "Made the state %s. Its http backend is at %s", st, backend), n.link(r, st))
	})
}

func newImportCommand() *cobra.Command {
	var (
		n naming
		a adoption
	)
	cmd := &cobra.Command{
		Use:   "tf --name NAME FILE",
		Short: "Import a state file, and write " + statedir.FileName + " in this directory",
		Long: `Import a state file of Terraform or OpenTofu, or standard input if FILE is -, and write ` + statedir.FileName + ` in
this directory. A state that is there already takes only a later serial of its own lineage.

In the root module's directory, it also records the configuration as applied if a full plan has no changes, and
binds the state to the repository of the git remote.`,
		Example: "  stategraph import tf --name network terraform.tfstate\n  tofu state pull | stategraph import tf --name network -",
		Args:    arguments(1),
	}
	n.add(cmd, "the one that the file is from")
	a.add(cmd)
	return group("import", "Bring a state into the graph", calling(cmd, objectFormats, func(r remote, args []string) error { return importState(r, &n, &a, args[0]) }))
}

func importState(r remote, n *naming, a *adoption, file string) error {
	if err := n.read(); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	source, path := r.InOrStdin(), ""
	if file == "-" {
		file = "standard input"
	} else {
		f, err := os.Open(file)
		if err != nil {
			return err
		}
		defer f.Close()
		if source, path = f, filepath.Clean(file); !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
	}
	data, err := io.ReadAll(io.LimitReader(source, tfstate.MaxSize+1))
	if err != nil {
		return err
	} else if len(data) > tfstate.MaxSize {
		return fmt.Errorf("%s: %w", file, tfstate.ErrTooLarge)
	}

	origin, workspace := statedir.Origin(dir, path, os.Getenv("TF_WORKSPACE"))
	query := map[string]string{"name": *n.name, "workspace": cmp.Or(n.workspace, workspace), "location": string(origin.Location), "dir": origin.Dir}
	if n.group != uuid.Nil {
		query["group_id"] = n.group.String()
	}
	receipt, err := client.Do[graph.Receipt](r.Context(), r.api, client.Call{Method: http.MethodPost, Path: []string{"imports"}, Query: query, Body: data})
	if refusal.KindOf(err) != "" {
		return fmt.Errorf("%s was not imported: %w", file, err)
	} else if err != nil {
		return err
	}
	st, t := receipt.State, receipt.Transaction
	if t == nil {
		err = report(r, receipt, "%s already is this state, at serial %d. Nothing changed.", st, st.Serial)
	} else {
		err = report(r, receipt, "Imported %s at serial %d, in the transaction %s. Instances: %s.", st, st.Serial, t.ID, tally(t.Counts))
	}
	if err := errors.Join(err, n.link(r, st)); err != nil {
		return err
	}
	return a.run(r, st)
}
