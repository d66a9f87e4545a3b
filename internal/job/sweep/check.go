package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// An effort bounds the pairs of runs that a check may take.
type effort struct {
	// patience is for a failure to recur at all, and most for it to get a verdict.
	patience, most int
}

// The first rounds of a signature get a thorough check, in which a failure of
// one run in four recurs 19 times in 20. A target that fails by itself has many
// such rounds, so the later ones get a brief check, which a steady failure passes.
const thoroughRounds = 3

var (
	thorough = effort{patience: 11, most: 48}
	brief    = effort{patience: 3, most: 12}
)

// checkFailures gives a verdict to every failure that is waiting for one.
func (t *testRun) checkFailures(ctx context.Context) error {
	for {
		open := t.history.nextToCheck()
		if len(open) == 0 || t.session.job.FailFast && t.history.anyConfirmed(t.session.job.Known...) {
			clear(t.originals)
			return nil
		}
		t.progress(Progress{Doing: fmt.Sprintf("checking the failure of round %d", open[0].Round)})
		if err := t.checkRound(ctx, open); err != nil {
			return fmt.Errorf("round %d: %w", open[0].Round, err)
		}
	}
}

// checkRound reruns a round's repro beside unstressed runs. The baseline learns
// from those only afterwards, and only if a failure did not follow its stress:
// a wrong answer that comes now and then by itself, and always under stress,
// must not be learnt as harmless.
func (t *testRun) checkRound(ctx context.Context, checks []check) error {
	round := checks[0].Round
	if err := t.learnFromNeutral(ctx, checks); err != nil {
		return err
	}
	if excused := t.excused(checks, t.history.learnt); len(excused) > 0 {
		return t.conclude(entry{Checks: excused})
	}
	stress := t.request(round).Stress
	// A repro may have been deleted, and then the round itself will do.
	if repro, err := trial.ReadRepro(t.reproOf(checks[0])); err == nil {
		stress = repro.Stress
	}
	again, err := t.excuseAgain(ctx, stress, checks)
	if err != nil {
		return err
	}
	if len(again.Checks) > 0 {
		return t.conclude(again)
	}
	surprises, err := t.rerun(ctx, stress, checks)
	if err != nil {
		return err
	}
	concluded := t.verdicts(checks, surprises)
	if err := t.excuseConfirmed(ctx, stress, &concluded); err != nil {
		return err
	}
	concluded.Runs += again.Runs
	return t.conclude(concluded)
}

// rerun makes pairs of runs until every check can end, and returns the unstressed runs that did not pass.
func (t *testRun) rerun(ctx context.Context, stress trial.Stress, checks []check) (surprises []trial.Observation, err error) {
	for slices.ContainsFunc(checks, func(c check) bool { return t.verdictOf(c) == stillOpen }) {
		stressed, control, err := t.runPair(ctx, stress)
		if err != nil {
			return nil, err
		}
		unstressed := t.history.learnt.Judge(control)
		if unstressed.Outcome != trial.Pass {
			surprises = append(surprises, control)
		}
		for i := range checks {
			if t.verdictOf(checks[i]) == stillOpen {
				checks[i].count(stressed, unstressed)
			}
		}
		if err := t.record(entry{Checks: slices.Clone(checks), Runs: 2}); err != nil {
			return nil, err
		}
	}
	return surprises, nil
}

func (c *check) count(stressed, unstressed trial.Observation) {
	c.Runs++
	if stressed.FailedAs(c.Signature) {
		c.StressedFailures++
	}
	if unstressed.FailedAs(c.Signature) {
		c.UnstressedFailures++
	}
}

// runPair runs two at once where rounds do, so that a clash between copies of
// the target shows too. They take turns to start first. The unstressed run is
// not judged, so that a baseline can learn from it.
func (t *testRun) runPair(ctx context.Context, stress trial.Stress) (stressed, unstressed trial.Observation, err error) {
	pair, ctx := errgroup.WithContext(ctx)
	pair.SetLimit(t.jobs())
	run := func(stress trial.Stress, baseline *trial.Baseline, into *trial.Observation) func() error {
		return func() (err error) {
			request := t.subject.Request
			request.Stress, request.Baseline, request.Unmeasured = stress, baseline, true
			*into, err = t.subject.Harness.Run(ctx, request)
			return err
		}
	}
	runs := []func() error{run(stress, t.history.learnt, &stressed), run(trial.Stress{}, nil, &unstressed)}
	if bits.OnesCount(uint(t.session.runs.Made/2))%2 == 1 {
		slices.Reverse(runs)
	}
	pair.Go(runs[0])
	pair.Go(runs[1])
	err = pair.Wait()
	return stressed, unstressed, err
}

func (t *testRun) verdictOf(c check) verdict {
	limits := brief
	if slices.Index(t.history.withRepro[c.Signature], c.Round) < thoroughRounds {
		limits = thorough
	}
	contrast := minimize.Contrast{
		With:    minimize.Tally{Failures: c.StressedFailures, Trials: c.Runs},
		Without: minimize.Tally{Failures: c.UnstressedFailures, Trials: c.Runs},
	}
	found := contrast.Verdict()
	spent := c.Runs >= limits.most || c.Runs >= limits.patience && c.StressedFailures <= c.UnstressedFailures
	switch {
	case found == minimize.Follows:
		return follows
	case found == minimize.Open && !spent:
		return stillOpen
	case c.UnstressedFailures > 0:
		return failsAnyway
	}
	return tooRare
}

// verdicts ends the checks of a round. Where the baseline learns something that
// does not explain a failure, that is checked anew by the better baseline.
func (t *testRun) verdicts(checks []check, surprises []trial.Observation) (e entry) {
	for i := range checks {
		checks[i].Verdict = t.verdictOf(checks[i])
	}
	if slices.ContainsFunc(checks, func(c check) bool { return c.Verdict != follows }) {
		e.Learnt = t.learn(surprises...)
	}
	for _, c := range checks {
		if c.Verdict == failsAnyway && e.Learnt != nil && t.history.failure(occurrence{c.Round, c.Signature}).needsProof() {
			c = check{Round: c.Round, Signature: c.Signature}
		}
		e.Checks = append(e.Checks, c)
	}
	return e
}

// excused returns, with their verdict, the checks whose failure a baseline would not count.
func (t *testRun) excused(checks []check, baseline *trial.Baseline) (excused []check) {
	original, known := t.originals[checks[0].Round]
	for _, c := range checks {
		if known && !baseline.Judge(original).FailedAs(c.Signature) {
			c.Verdict = varies
			excused = append(excused, c)
		}
	}
	return excused
}

// conclude stores verdicts, and leaves on disk only the repros that mean something.
func (t *testRun) conclude(e entry) error {
	for _, c := range e.Checks {
		if err := t.renewBaselineIn(c); err != nil {
			return fatalError{err}
		}
	}
	if err := t.record(e); err != nil {
		return err
	}
	round := e.Checks[0].Round
	for _, c := range e.Checks {
		if c.Verdict == follows {
			t.progress(Progress{Round: round, Confirmed: c.Signature})
		}
	}
	counts := func(f failed) bool {
		return f.Repro != "" && t.history.checks[occurrence{round, f.Signature}].Verdict != varies
	}
	if slices.ContainsFunc(t.history.rounds[round].Failures, counts) {
		return nil
	}
	return textfile.Remove(t.inOutput(t.failureFolder(round)))
}

// renewBaselineIn gives a confirmed repro the baseline that confirmed it.
func (t *testRun) renewBaselineIn(c check) error {
	if c.Verdict != follows {
		return nil
	}
	repro, err := trial.ReadRepro(t.reproOf(c))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	repro.Baseline = t.history.learnt
	return repro.Write(t.reproOf(c))
}

func (t *testRun) reproOf(c check) string {
	return t.inOutput(t.history.failure(occurrence{c.Round, c.Signature}).Repro)
}
