package isolate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// Recheck holds what a stored case expects against trusted runs on this machine. If they all
// contradict it, as in another time zone, the case gets their baseline and one of them is returned.
func (s *Search) Recheck(ctx context.Context, c lab.Case) (lab.Case, *trial.Observation, error) {
	if c.Baseline.Compared() == "" {
		return c, nil, nil
	}
	s.Stage = "a trusted run"
	trusted := s.Trusted(c)
	trusted.Failure = trial.Observation{Outcome: trial.Mismatch}.Failure()
	contradictions, err := s.Streak(ctx, trusted, lab.SteadyRuns)
	if contradictions.Failures < lab.SteadyRuns || err != nil {
		return c, nil, lab.UnlessRefused(err)
	}
	// The fastest reference has a compiler too, whose bug this may be.
	seen, references := trial.Observation{Outcome: trial.Mismatch}, s.References()
	trusted, seen, err = s.consult(ctx, trusted, seen, references[min(1, len(references)):])
	if seen.Outcome == trial.Pass || err != nil {
		return c, nil, lab.UnlessRefused(err)
	}
	good, baseline, err := s.Relearn(ctx, trusted)
	if baseline == nil {
		return c, nil, err
	}
	c.Baseline = baseline
	return c, &good, err
}

// consult goes on from a run of a case to one under each reference, until one passes.
// It returns the last, unless that was too slow and a faster reference has to do.
func (s *Search) consult(ctx context.Context, c lab.Case, seen trial.Observation, references []catalog.Mode) (lab.Case, trial.Observation, error) {
	for _, mode := range references {
		if seen.Outcome == trial.Pass {
			break
		}
		next := c.Unstressed().With(mode)
		slower, err := s.Observe(ctx, lab.Experiment{Case: next})
		if err != nil || slower.Outcome == trial.Timeout && c.Stress.Active() {
			return c, seen, err
		}
		c, seen = next, slower
	}
	return c, seen, nil
}

// CheckRepro is for the subject of a repro that is only to be run again, and so makes one run if all
// is well. It returns the baseline to judge runs by, and a note if that needs one. It is an error if
// the program does not work here at all. The original is the stored command, which the subject's may replace.
func (s *Search) CheckRepro(ctx context.Context, repro trial.Repro, original trial.Command) (_ *trial.Baseline, note string, err error) {
	plain := lab.Case{Repro: repro}.Unstressed()
	plain.Command = s.Subject.Harness.Command
	trusted := plain
	seen, err := s.Observe(ctx, lab.Experiment{Case: plain})
	if err == nil && (repro.Baseline != nil || !seen.FailedAs(repro.Failure)) {
		trusted, seen, err = s.consult(ctx, plain, seen, s.References())
	}
	needsNoStress := repro.Baseline == nil || !repro.Stress.Active() && (seen.Outcome != trial.Mismatch || !trusted.Stress.Active())
	switch {
	case err != nil || seen.Outcome == trial.Pass || seen.FailedAs(repro.Failure) && needsNoStress:
		return repro.Baseline, "", err
	case seen.Outcome == trial.Timeout && repro.Failure.Outcome != trial.Timeout:
		return repro.Baseline, "the reference run timed out, so what the repro expects is unchecked on this machine; raise --timeout", nil
	case !seen.CanBeBaseline():
		return nil, "", fmt.Errorf("the program does not pass here even in a reference run, so its failure would prove nothing; "+
			"check that it is built, or give its command after --\n%s", strings.TrimSpace(seen.Signature()+"\n"+seen.Stderr.Last(5)))
	case repro.Baseline == nil:
		return nil, "", nil
	case !trusted.Stress.Active() && !slices.Equal(original.Args, plain.Command.Args):
		// With no mode to trust, a new command may be what is wrong.
		plain.Command = original
		if result, _ := s.Try(ctx, lab.Experiment{Case: plain}); result.Outcome == trial.Pass {
			return repro.Baseline, "", nil
		}
	}
	trusted.Baseline = trial.NewBaseline(seen)
	baseline, err := s.LearnNoise(ctx, trusted, true)
	return baseline, "a reference run on this machine differs from what the repro expects, so runs are judged against that run: " +
		cmp.Or(seen.Difference, seen.Signature()), err
}
