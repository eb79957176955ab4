package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"stategraph/internal/server"
)

func newRotateKeyCommand(withStore storeOpener) *cobra.Command {
	return &cobra.Command{
		Use:   "rotate-key",
		Short: "Encrypt everything with a new data key, which only this master key opens",
		Long: `Make a new data key, shut out every master key but this one, and encrypt all stored values again.
The servers go on running. All of them must have this master key. If it is interrupted, run it again.`,
		Args: cobra.NoArgs,
		RunE: withStore(func(cmd *cobra.Command, _ []string, store *server.Store) error {
			rotation, err := store.RotateKey(cmd.Context())
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Data key %d is in use. Master keys retired: %d.\n", rotation.Key, rotation.Retired)
			resealed, err := store.Reseal(cmd.Context())
			fmt.Fprintf(cmd.OutOrStdout(), "Values encrypted again: %d.\n", resealed.Done)
			if err == nil && resealed.Left > 0 {
				return fmt.Errorf("values left with an older data key, because they were in use or are damaged: %d; run this again", resealed.Left)
			}
			return err
		}),
	}
}
