package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"stategraph/internal/api"
	"stategraph/internal/client"
	"stategraph/internal/graph"
	"stategraph/internal/statedir"
)

// stateFlags name a state.
type stateFlags struct{ state, workspace string }

func addStateFlags(cmd *cobra.Command, usage string) *stateFlags {
	var f stateFlags
	cmd.Flags().StringVar(&f.state, "state", "", usage)
	cmd.Flags().StringVar(&f.workspace, "workspace", "", "its `workspace` (default: default)")
	return &f
}

const (
	oneState  = "the state's `name` or id (default: the one in " + statedir.FileName + ")"
	onlyState = "only the state with this `name` or id"
)

// filter returns the state as the API takes it, or "" for all.
func (f *stateFlags) filter() (string, error) {
	switch {
	case f.workspace == "":
		return f.state, nil
	case f.state == "":
		return "", errors.New("--workspace needs --state")
	}
	return f.state + ":" + f.workspace, nil
}

// path returns a route below the state that the flags name, or else the directory does.
func (f *stateFlags) path(below ...string) ([]string, error) {
	if f.state == "" {
		group, err := statedir.Group(".")
		if err != nil {
			return nil, err
		} else if group == uuid.Nil {
			return nil, fmt.Errorf("say which state with --state, or run this beside its %s; `stategraph states list` names them", statedir.FileName)
		}
		f.state = group.String()
	}
	ref, err := f.filter()
	return append([]string{"states", ref}, below...), err
}

func newStatesCommand() *cobra.Command {
	list := calling(&cobra.Command{Use: "list", Short: "List the states"}, listFormats, func(r remote, _ []string) error {
		return stateColumns.list(r, client.Call{Path: []string{"states"}}, 0)
	})
	return group("states", "Make, list, bind, export and delete states",
		newStatesCreateCommand(), list, newSummaryCommand(), newBindCommand(), newExportCommand(), newDeleteCommand())
}

var stateColumns = columns[graph.State]{
	header: []string{"name", "workspace", "kind", "serial", "instances", "updated_at", "id", "group_id", "repository", "dir"},
	cells: func(st graph.State) []string {
		return []string{st.Name.Name, st.Workspace, stateKind(st), strconv.FormatInt(st.Serial, 10), strconv.Itoa(st.Instances),
			moment(&st.UpdatedAt), st.ID.String(), st.Group.String(), st.Repository, st.Dir}
	},
}

func stateKind(st graph.State) string {
	if st.Mirror {
		return "mirror"
	}
	return "stored"
}

var typeColumns = columns[graph.TypeCount]{
	header: []string{"type", "mode", "instances"},
	cells:  func(t graph.TypeCount) []string { return []string{t.Type, t.Mode, strconv.Itoa(t.Instances)} },
}

func newSummaryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "summary", Short: "Describe a state, and count its instances by type"}
	state := addStateFlags(cmd, oneState)
	return calling(cmd, listFormats, func(r remote, _ []string) error {
		path, err := state.path()
		if err != nil {
			return err
		}
		s, err := client.Do[graph.Summary](r.Context(), r.api, client.Call{Path: path})
		if err != nil {
			return err
		}
		return describe(r, s, fields(
			"State", s.String(), "Id", s.ID.String(), "Kind", stateKind(s.State), "Repository", s.Repository, "Dir", s.Dir,
			"Lineage", s.Lineage, "Serial", strconv.FormatInt(s.Serial, 10),
			"Engine", s.TerraformVersion, "Updated", moment(&s.UpdatedAt), "Deleted", moment(s.DeletedAt), "Locked by", optional(s.LockedBy),
			"Resources", strconv.Itoa(s.Resources), "Instances", strconv.Itoa(s.Instances), "Tainted", nonZero(s.Tainted), "Deposed", nonZero(s.Deposed),
			"Modules", strconv.Itoa(s.Modules), "Outputs", strconv.Itoa(s.Outputs), "Providers", strings.Join(s.Providers, ", "),
		), typeColumns.of(s.Types))
	})
}

func newBindCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bind STATE --repo OWNER/NAME --dir DIR",
		Short: "Make a state that of a repository's directory, for the engine stategraph",
		Long: `Make a state that of a repository's directory, in the state's own workspace. Pull requests there that use the engine
stategraph then read and change it, and can reach no other. STATE is an id, NAME or NAME:WORKSPACE.`,
		Example: "  stategraph states bind network:prod --repo acme/infra --dir network\n  stategraph states bind network:prod --unbind",
		Args:    arguments(1),
	}
	var to api.BindRequest
	cmd.Flags().StringVar(&to.Repository, "repo", "", "the repository's `path`, as OWNER/NAME or INSTALLATION:OWNER/NAME")
	cmd.Flags().StringVar(&to.Dir, "dir", "", "the `directory`, from the repository's root")
	unbind := cmd.Flags().Bool("unbind", false, "take the state from its directory instead")
	return calling(cmd, objectFormats, func(r remote, args []string) error {
		call := client.Call{Path: []string{"states", args[0], "binding"}}
		switch {
		case *unbind && to == api.BindRequest{}:
			call.Method = http.MethodDelete
			st, err := client.Do[graph.State](r.Context(), r.api, call)
			if err != nil {
				return err
			}
			return report(r, st, "%s is bound to no directory.", st)
		case *unbind || to.Repository == "" || to.Dir == "":
			return errors.New("give both --repo and --dir, or else --unbind")
		}
		st, err := client.Post[graph.State](r.Context(), r.api, call, to)
		if err != nil {
			return err
		}
		return report(r, st, "Bound %s to %s in %s.", st, st.Dir, st.Repository)
	})
}

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print a state as a standard state file, secrets included",
		Example: "  stategraph states export --state network --out terraform.tfstate",
	}
	state := addStateFlags(cmd, oneState)
	at := cmd.Flags().String("at", "", "as the transaction with this `id` left it")
	out := cmd.Flags().String("out", "", "write it to this new `file`, which only you can read")
	return calling(cmd, noFormats, func(r remote, _ []string) error {
		path, err := state.path("export")
		if err != nil {
			return err
		}
		data, err := r.api.Raw(r.Context(), client.Call{Path: path, Query: map[string]string{"at": *at}})
		switch {
		case err != nil:
			return err
		case !json.Valid(data):
			return errors.New("the server's answer is not a whole state: check " + apiBaseVariable + " and any proxy")
		case *out == "":
			_, err = r.OutOrStdout().Write(data)
			return err
		}
		// A file that is there may be the only copy of another state.
		f, err := os.OpenFile(*out, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return fmt.Errorf("--out must be a new file: %w", err)
		}
		_, err = f.Write(data)
		return errors.Join(err, f.Close())
	})
}

func newDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete --state NAME_OR_ID", Short: "Delete a state. Nothing is destroyed, and its history stays"}
	state := addStateFlags(cmd, "the state's `name` or id")
	_ = cmd.MarkFlagRequired("state") // It was just added.
	force := cmd.Flags().Bool("force", false, "even if it still manages something")
	return calling(cmd, objectFormats, func(r remote, _ []string) error {
		path, err := state.path()
		if err != nil {
			return err
		}
		t, err := client.Do[graph.Transaction](r.Context(), r.api, client.Call{Method: http.MethodDelete, Path: path, Query: map[string]string{"force": strconv.FormatBool(*force)}})
		if err != nil {
			return err
		}
		return report(r, t, "Deleted %s. `stategraph tx list --state %s` shows its history.", t.States[0], t.States[0].ID)
	})
}
