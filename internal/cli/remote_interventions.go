package cli

import (
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"stategraph/internal/client"
	"stategraph/internal/pull"
	"stategraph/internal/table"
)

func newCancelCommand() *cobra.Command {
	return newRunActCommand(pull.Cancel, "Cancel a run. An apply that has started saves its state first")
}

func newReplanCommand() *cobra.Command {
	return newRunActCommand(pull.Replan, "Plan a run's dirspaces again, if its pull request has not moved on")
}

func newRunActCommand(act pull.Act, short string) *cobra.Command {
	return calling(&cobra.Command{Use: string(act) + " ID", Short: short, Args: arguments(1)}, objectFormats, func(r remote, args []string) error {
		return intervene(r, client.Call{Path: []string{"runs", args[0], string(act)}})
	})
}

func newUnlockCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unlock NUMBER", Short: "Release a pull request's locks. `stategraph tx abort` releases a transaction's", Args: arguments(1)}
	repository := requiredFlag(cmd, "repository", "the pull request's `repository`, as OWNER/NAME")
	return calling(cmd, objectFormats, func(r remote, args []string) error {
		return intervene(r, client.Call{Path: []string{"pulls", args[0], "unlock"}, Query: map[string]string{"repository": *repository}})
	})
}

// intervene fails for what is still pending too, so that a script does not go on as if it were done.
func intervene(r remote, call client.Call) error {
	call.Method = http.MethodPost
	i, err := client.Do[pull.Intervention](r.Context(), r.api, call)
	if err != nil {
		return err
	}
	var queued string
	if i.Act == pull.Replan && i.Status == pull.Done {
		queued = i.Queued.String()
	}
	if err := describe(r, i, fields("Status", string(i.Status), "Answer", i.Answer, "New run", queued), table.Table{}); err != nil || i.Status == pull.Done {
		return err
	}
	return fmt.Errorf("the %s is not done yet, and need not be asked for again: the pull request's page in the console shows what becomes of it", i.Act)
}
