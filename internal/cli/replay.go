package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

func (a *app) replayCommand() *cobra.Command {
	var flags targetFlags
	cmd := &cobra.Command{
		Use:   "replay [flags] REPRO [-- CMD...]",
		Short: "Rerun a stored failure",
		Long: `Apply exactly the stress that a repro file lists, and judge the run against the baseline
that it stores. Give another command to check a fix on a new build. Exits 1 if the run fails,
in the stored way or in another.`,
		Example: `  jitstress replay found/failures/round-3/repro.json
  jitstress replay found/failures/round-3/repro.json -- build/jdk/bin/java -cp classes App`,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, repro, err := a.openRepro(cmd, &flags, args)
			if err != nil {
				return err
			}
			defer s.Close()
			seen, err := a.runInView(cmd.Context(), s)
			if err != nil {
				return err
			}
			result := s.runReport(seen)
			if seen.Outcome == trial.Mismatch {
				result.Notes = append(result.Notes, repro.Baseline.Difference(seen.Stdout))
			}
			if result.Signature != repro.Signature {
				result.Notes = append(result.Notes, "the stored failure did not recur; it was "+repro.Signature)
			}
			if seen.Outcome != trial.Pass {
				result.Reproduce = commandLine(cmd, args)
			}
			return a.printRun(result)
		},
	}
	flags.registerForRepro(cmd)
	return cmd
}

// openRepro makes a repro's target ready to run. The arguments are the repro
// file and perhaps another command; flags that were given override the file.
func (a *app) openRepro(cmd *cobra.Command, f *targetFlags, args []string) (*subject, trial.Repro, error) {
	if len(args) == 0 || cmd.ArgsLenAtDash() == 0 {
		return nil, trial.Repro{}, errors.New("no repro file; a sweep prints the path of one for each failure")
	}
	repro, err := trial.ReadRepro(args[0])
	if err != nil {
		return nil, repro, err
	}
	if repro.Command, err = a.reproCommand(f, repro.Command, args[1:]); err != nil {
		return nil, repro, err
	}
	if cmd.Flags().Changed("expect-exit") {
		repro.Command.ExpectExit = f.expectExit
	}
	if cmd.Flags().Changed("timeout") {
		repro.TimeoutSeconds = f.timeout.seconds()
	}
	s, err := a.probeRepro(cmd.Context(), f, repro)
	if err != nil {
		return nil, repro, err
	}
	if now := s.Runtime.Info().Version; now != repro.RuntimeVersion {
		a.note("the failure was found on %s %s, and this is %s", repro.Command.Runtime, repro.RuntimeVersion, now)
	}
	return s, repro, nil
}

func (a *app) reproCommand(f *targetFlags, stored trial.Command, other []string) (trial.Command, error) {
	if len(other) > 0 {
		stored.Args, stored.Dir = other, ""
	}
	if _, err := os.Stat(stored.Dir); stored.Dir != "" && err != nil {
		a.note("%s is not on this machine, so the target runs in the current folder", shell.Quote(stored.Dir))
		stored.Dir = ""
	}
	typed, err := f.command(stored.Args)
	stored.Args, stored.Env = typed.Args, slices.Concat(stored.Env, typed.Env)
	return stored, err
}

func (a *app) probeRepro(ctx context.Context, f *targetFlags, repro trial.Repro) (*subject, error) {
	// Flags may name modes that the repro does not use.
	modes, err := catalogFor(f.modes, repro.Command.Runtime)
	if err != nil {
		return nil, err
	}
	all := &catalog.Catalog{Source: modes.Source, Names: repro.Names, Modes: slices.Clone(repro.Stress.Modes)}
	for _, mode := range modes.Modes {
		if len(f.force)+len(f.forbid) > 0 && !slices.ContainsFunc(all.Modes, func(m catalog.Mode) bool { return m.Name == mode.Name }) {
			all.Modes = append(all.Modes, mode)
		}
	}
	stress := repro.Stress
	stress.Modes = all.Modes
	if stress.Rules, err = trial.ParseRules(all, f.force, f.forbid); err != nil {
		return nil, err
	}
	s, err := a.probeRequest(ctx, repro.Command, all, harness.Request{Stress: stress, Timeout: repro.Timeout(), Baseline: repro.Baseline})
	if err != nil {
		return nil, fmt.Errorf("the repro cannot run here: %w", err)
	}
	return s, a.supplyMethods(ctx, f, s)
}
