package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/report"
)

// coverageFlags are what coverage and check share.
type coverageFlags struct {
	selectionFlags
	schemeFlags
	corpus string
	target []string // the command after --, if any
}

func (f *coverageFlags) register(cmd *cobra.Command) {
	f.selectionFlags.register(cmd)
	f.schemeFlags.register(cmd)
	cmd.Flags().StringVar(&f.corpus, "corpus", "", "`file` of methods (- for standard input), or the built-in csc or javac")
}

// draw reads the catalog and the draw that the flags describe.
func (f *coverageFlags) draw(ctx context.Context) (*catalog.Catalog, coverage.Draw, error) {
	modes, err := catalogOf(ctx, f.modes, f.target)
	if err != nil {
		return nil, coverage.Draw{}, err
	}
	scheme, settings, err := f.resolve(modes)
	if err != nil {
		return nil, coverage.Draw{}, err
	}
	for _, setting := range settings {
		if setting.Decides() && setting.Name != ryujit.Stress {
			return nil, coverage.Draw{}, fmt.Errorf("--env: %s overrides the draws that this command measures; give only DOTNET_JitStress, or ask jitstress explain", setting.Name)
		}
	}
	return modes, coverage.Draw{Scheme: scheme, Seed: uint64(f.seed), Level: settings.Level(0), Round: uint64(f.round)}, nil
}

func (a *app) coverageCommand() *cobra.Command {
	var flags coverageFlags
	var weight string
	var html htmlFlag
	cmd := &cobra.Command{
		Use:   "coverage [flags] [-- CMD...]",
		Short: "Measure how evenly a scheme spreads modes over methods",
		Long: `Report how often each mode falls on a corpus, and which modes are correlated.
Exits 1 if the scheme is more uneven than chance allows.`,
		Example: `  jitstress coverage
  jitstress coverage --weight 50 --scheme name-xor
  jitstress methods -- java App | jitstress coverage --modes hotspot --corpus -`,
		Args: onlyATarget,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.target = args
			result, err := a.measureCoverage(cmd.Context(), &flags, weight)
			if err != nil {
				return err
			}
			if !result.Sound {
				result.Reproduce = commandLine(cmd, args)
			}
			if err := errors.Join(a.show(result, result.View()), html.write(result.View())); err != nil {
				return err
			}
			return finding(!result.Sound)
		},
	}
	flags.register(cmd)
	flags.registerRound(cmd)
	html.register(cmd)
	cmd.Flags().StringVar(&weight, "weight", "", "give every mode this weight, in `percent`")
	return cmd
}

func (a *app) measureCoverage(ctx context.Context, flags *coverageFlags, weight string) (report.Coverage, error) {
	modes, draw, err := flags.draw(ctx)
	if err != nil {
		return report.Coverage{}, err
	}
	a.noteCaveat(modes)
	if weight != "" {
		if err := reweigh(modes.Modes, weight); err != nil {
			return report.Coverage{}, fmt.Errorf("--weight: %w", err)
		}
	}
	source := cmp.Or(flags.corpus, embeddedCorpusFor(modes))
	printed, err := a.readCorpus(source)
	if err != nil {
		return report.Coverage{}, err
	}
	methods := modes.Names.ApplyAll(printed)
	result := report.Coverage{
		Corpus: corpusTitle(source), Catalog: modes.Source, Methods: len(methods),
		Seed: draw.Seed, Round: draw.Round, Level: fmt.Sprintf("%x", draw.Settings().Level(draw.Round)),
	}
	result.SetSchemes(coverage.AnalyzeSchemes(methods, modes.Modes, draw), draw.Scheme)
	if planned := schedule.New(modes, draw.Seed); planned != nil && draw.Scheme == catalog.XXHash {
		result.Schedule = new(planned.Reach())
	}
	return result, nil
}

func reweigh(modes []catalog.Mode, percent string) error {
	weight, err := strconv.ParseFloat(strings.TrimSuffix(percent, "%"), 64)
	if err != nil {
		return fmt.Errorf("%q is not a number; use one from 0 to 100, such as 50 or 0.25", percent)
	}
	if _, err := selection.Points(weight); err != nil {
		return err
	}
	for i := range modes {
		modes[i].Weight, modes[i].Sites, modes[i].Assumed = weight, nil, false
	}
	return nil
}
