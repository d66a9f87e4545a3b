package subject

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// CheckBaseline holds what a repro expects against a reference run on this
// machine, since the right output may depend on a time zone, a locale or an
// edited program. If they differ, the subject's runs are judged by the reference.
// It is an error if the program does not work here at all.
//
// The original is the command that the repro stores, which the subject's may replace.
func (s *Subject) CheckBaseline(ctx context.Context, repro trial.Repro, original trial.Command) error {
	request, seen, err := s.runReference(ctx, repro)
	switch {
	case err != nil || seen.Outcome == trial.Pass:
		return err
	case seen.Outcome == trial.Timeout && repro.Failure.Outcome != trial.Timeout:
		s.Options.note("the reference run timed out, so what the repro expects is unchecked on this machine; raise --timeout")
		return nil
	case seen.FailedAs(repro.Failure) && (repro.Baseline == nil || !repro.Stress.Active() && (seen.Outcome != trial.Mismatch || !request.Stress.Active())):
		return nil // the stored failure, which needs no stress
	case !seen.CanBeBaseline():
		return fmt.Errorf("the program does not pass here even in a reference run, so its failure would prove nothing; "+
			"check that it is built, or give its command after --\n%s", strings.TrimSpace(seen.Signature()+"\n"+seen.Stderr.Last(5)))
	case repro.Baseline == nil:
		return nil
	case !request.Stress.Active() && !slices.Equal(original.Args, s.Harness.Command.Args) && s.stillPasses(ctx, original):
		// With no mode to trust, a new command may be what is wrong.
		return nil
	}
	again, err := s.Harness.Run(ctx, request)
	if err != nil {
		return err
	}
	s.Request.Baseline = trial.NewBaseline(seen).Learn(again)
	s.Options.note("a reference run on this machine differs from what the repro expects, so runs are judged against that run: %s",
		cmp.Or(seen.Difference, seen.Signature()))
	return nil
}

// runReference runs with no stress, and unless that passes, under each mode that can be trusted.
func (s *Subject) runReference(ctx context.Context, repro trial.Repro) (request harness.Request, seen trial.Observation, err error) {
	listed, err := Options{Modes: s.Options.Modes, Declared: s.Options.Declared}.Catalog(s.Harness.Command)
	if err != nil {
		return request, seen, err
	}
	trusted := slices.DeleteFunc(slices.Clone(listed.Modes), func(mode catalog.Mode) bool {
		return mode.Reference == 0 || s.Harness.Runtime.Lacks(mode) != ""
	})
	slices.SortStableFunc(trusted, func(a, b catalog.Mode) int { return a.Reference - b.Reference })
	request = harness.Request{Timeout: s.Request.Timeout, Baseline: s.Request.Baseline}
	seen, err = s.Harness.Run(ctx, request)
	for _, mode := range trusted {
		if err != nil || seen.Outcome == trial.Pass || repro.Baseline == nil && seen.FailedAs(repro.Failure) {
			break
		}
		next := request
		next.Stress = trial.Stress{Modes: []catalog.Mode{mode}, Pairs: []selection.Pair{{Mode: mode.Name}}}
		slower, failed := s.Harness.Run(ctx, next)
		if failed == nil && slower.Outcome == trial.Timeout && request.Stress.Active() {
			break // the faster reference has to do
		}
		request, seen, err = next, slower, failed
	}
	return request, seen, err
}

func (s *Subject) stillPasses(ctx context.Context, command trial.Command) bool {
	opened, err := OpenHarness(ctx, command)
	if err != nil {
		return false
	}
	defer opened.Close()
	seen, err := opened.Run(ctx, harness.Request{Timeout: s.Request.Timeout, Baseline: s.Request.Baseline})
	return err == nil && seen.Outcome == trial.Pass
}
