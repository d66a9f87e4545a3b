package cli

import "github.com/spf13/cobra"

func (a *app) stressCommands() []*cobra.Command {
	return []*cobra.Command{a.modesCommand(), a.methodsCommand(), a.runCommand(), a.sweepCommand(), a.replayCommand(), a.reduceCommand(), a.reportCommand()}
}
