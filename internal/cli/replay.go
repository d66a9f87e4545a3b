package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

func (a *app) replayCommand() *cobra.Command {
	var flags targetFlags
	var logs logFolder
	cmd := &cobra.Command{
		Use:         "replay [flags] REPRO [-- CMD...]",
		Annotations: map[string]string{firstOperand: aFile},
		Short:       "Rerun a stored failure",
		Long: `Run a repro's command with its stress and input. Give another command to check a fix.
Exits 1 if the run fails in any way, and 2 if it fails on the reference too.`,
		Example: `  jitstress replay found/failures/round-3/repro.json
  jitstress replay found/failures/round-3/repro.json -- build/jdk/bin/java -cp classes App`,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, repro, err := a.openCheckedRepro(cmd, &flags, args)
			if err != nil {
				return err
			}
			defer s.Close()
			s.Request.ListMethods = repro.Stress.Confined
			seen, err := a.runInView(cmd.Context(), s, &logs)
			if err != nil {
				return err
			}
			unreached := s.Request.Stress.Unreached(seen)
			if seen.Outcome == trial.Pass && len(unreached) > 0 {
				return fmt.Errorf("the repro's stress reached none of its methods, such as %s, so the pass proves nothing; "+
					"if that method was renamed or is no longer compiled, edit the repro or sweep again. See the names with: jitstress methods -- CMD", unreached[0])
			}
			result := runReport(s, seen)
			if seen.Outcome == trial.Mismatch {
				result.Notes = append(result.Notes, seen.Difference)
			}
			if !seen.FailedAs(repro.Failure) {
				result.Notes = append(result.Notes, "the stored failure did not recur; it was "+repro.Failure.Signature())
			}
			if seen.Outcome != trial.Pass {
				result.Reproduce = commandLine(cmd, args)
			}
			return a.printRun(result)
		},
	}
	flags.registerForRepro(cmd)
	logs.register(cmd)
	return cmd
}

// openCheckedRepro is openRepro, with what the repro expects checked on this machine.
func (a *app) openCheckedRepro(cmd *cobra.Command, f *targetFlags, args []string) (*subject.Subject, trial.Repro, error) {
	s, repro, err := a.openRepro(cmd, f, args)
	if err != nil {
		return nil, repro, err
	}
	original := repro
	if len(args) > 1 {
		original, err = trial.ReadRepro(args[0])
	}
	if err == nil {
		err = a.checkRepro(cmd.Context(), s, repro, original.Command)
	}
	if err != nil {
		s.Close()
		return nil, repro, err
	}
	return s, repro, nil
}

func (a *app) checkRepro(ctx context.Context, s *subject.Subject, repro trial.Repro, original trial.Command) error {
	search, err := isolate.New(lab.New(s, lab.Options{}, lab.Journal{}), "")
	if err != nil {
		return err
	}
	var note string
	if s.Request.Baseline, note, err = search.CheckRepro(ctx, repro, original); note != "" {
		a.note("%s", note)
	}
	return errors.Join(err, search.Close())
}

// openRepro makes a repro's target ready to run. The arguments are the repro
// file and perhaps another command; flags that were given override the file.
func (a *app) openRepro(cmd *cobra.Command, f *targetFlags, args []string) (*subject.Subject, trial.Repro, error) {
	if len(args) == 0 || cmd.ArgsLenAtDash() == 0 {
		return nil, trial.Repro{}, errors.New("no repro file; a sweep prints the path of one for each failure")
	}
	repro, err := trial.ReadRepro(args[0])
	if err != nil {
		return nil, repro, err
	}
	repro.Command, err = a.reproCommand(f, repro.Command, args[1:])
	if err != nil {
		return nil, repro, err
	}
	if cmd.Flags().Changed("expect-exit") {
		repro.Command.ExpectExit = f.expectExit
	}
	if cmd.Flags().Changed("timeout") {
		repro.TimeoutSeconds = f.timeout.seconds()
	}
	options, err := a.options(f)
	if err != nil {
		return nil, repro, err
	}
	s, err := subject.OpenRepro(cmd.Context(), repro, options)
	if err != nil {
		return nil, repro, err
	}
	s, err = withMethods(cmd.Context(), s)
	return s, repro, err
}

func (a *app) reproCommand(f *targetFlags, stored trial.Command, other []string) (trial.Command, error) {
	if len(other) > 0 {
		stored.Args, stored.Dir = other, ""
	}
	if _, err := os.Stat(stored.Dir); stored.Dir != "" && err != nil {
		a.note("%s is not on this machine, so the target runs in the current folder", shell.Quote(stored.Dir))
		stored.Dir = ""
	}
	if here, _ := os.Stat("."); stored.Dir != "" {
		if there, _ := os.Stat(stored.Dir); !os.SameFile(here, there) {
			a.note("the target runs in %s", shell.Quote(stored.Dir))
		}
	}
	typed, err := f.command(stored.Args)
	stored.Args, stored.Env = typed.Args, slices.Concat(stored.Env, typed.Env)
	return stored, err
}
