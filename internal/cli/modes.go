package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/report"
)

func (a *app) modesCommand() *cobra.Command {
	var flags targetFlags
	cmd := &cobra.Command{
		Use:   "modes [flags] [-- CMD...]",
		Short: "List a catalog's modes, or those that a runtime can apply",
		Example: `  jitstress modes --modes hotspot
  jitstress modes -- dotnet`,
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := a.listModes(cmd.Context(), &flags, args)
			if err != nil {
				return err
			}
			return a.show(result, result.View())
		},
	}
	flags.registerModes(cmd)
	flags.registerRuntime(cmd)
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (a *app) listModes(ctx context.Context, flags *targetFlags, args []string) (report.Modes, error) {
	if len(args) == 0 {
		modes, err := catalog.Load(cmp.Or(flags.modes, flags.runtime, catalog.RyuJIT))
		if err != nil {
			return report.Modes{}, err
		}
		a.noteCaveat(modes)
		return report.NewModes(modes.Modes, nil), nil
	}
	flags.noStress = true
	s, err := a.probeSubject(ctx, flags, args)
	if err != nil {
		return report.Modes{}, err
	}
	defer s.Close()
	return report.NewModes(s.Request.Stress.Modes, s.Skipped), nil
}
