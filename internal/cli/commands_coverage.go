package cli

import "github.com/spf13/cobra"

func (a *app) coverageCommands() []*cobra.Command {
	return []*cobra.Command{a.coverageCommand(), a.checkCommand()}
}
