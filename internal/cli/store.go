package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/store"
)

// storeFlags say where a campaign is kept.
type storeFlags struct {
	out     string
	restart bool
}

func (f *storeFlags) registerStore(cmd *cobra.Command, outUsage string) {
	cmd.Flags().StringVar(&f.out, "out", "", outUsage)
	cmd.Flags().BoolVar(&f.restart, "restart", false, "start again, and keep the old runs in earlier-N")
}

func (f *storeFlags) store() store.Folder { return store.Folder{Dir: f.out, Restart: f.restart} }

// noteRuns says where the runs of a stored campaign came from.
func (a *app) noteRuns(folder store.Folder, runs *store.Runs) {
	if folder.Dir != "" && runs != nil {
		a.note("%v", runs)
	}
}

// withRemedy adds to a job's error what the user can type about it.
func withRemedy(err error) error {
	if _, changed := errors.AsType[*store.ChangedError](err); changed {
		return fmt.Errorf("%w; add --restart to start again, choose another --out, or undo the change to resume", err)
	}
	return err
}
