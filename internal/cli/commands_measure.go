package cli

import "github.com/spf13/cobra"

func (a *app) measureCommands() []*cobra.Command {
	return []*cobra.Command{a.varianceCommand(), a.compareCommand()}
}
