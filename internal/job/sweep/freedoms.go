package sweep

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// pinsOf returns the things that a correct runtime may change, and that one
// setting takes away without hiding real bugs too.
func pinsOf(runtime engine.Runtime) []engine.Freedom {
	advisor, advises := runtime.(engine.Advisor)
	if !advises {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(advisor.Advice().Freedoms), func(f engine.Freedom) bool {
		return f.Pin == nil || len(f.Symbols) > 0 || f.EveryTier || runtime.Lacks(*f.Pin) != ""
	})
}

// excuseFreedoms gives the verdict allowed to the failures that go away, for so
// many runs, once the runtime may no longer change something that it is free to.
// It returns the runs that it made.
func (t *testRun) excuseFreedoms(ctx context.Context, stress trial.Stress, checks []*check, passes int) (runs int, err error) {
	if runs, err = t.excuseUnsupported(ctx, stress, checks); err != nil {
		return runs, err
	}
	checks = slices.DeleteFunc(slices.Clone(checks), func(c *check) bool {
		return t.history.failure(occurrence{c.Round, c.Signature}).Outcome == trial.Crash
	})
	for _, freedom := range pinsOf(t.subject.Harness.Runtime) {
		open := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return c.Verdict == allowed })
		cured, made, err := t.curedBy(ctx, freedom, stress, open, passes)
		runs += made
		if err != nil {
			// A wrapper may hide an option that clashes with the pin, which is no reason to stop.
			return runs, ctx.Err()
		}
		for _, c := range cured {
			c.Verdict, c.Reason = allowed, freedom.Reason+" "+freedom.Remedy
		}
	}
	return runs, nil
}

// curedBy returns the checks whose failures go with a freedom, and the runs that it made.
func (t *testRun) curedBy(ctx context.Context, freedom engine.Freedom, stress trial.Stress, checks []*check, tries int) (cured []*check, runs int, err error) {
	if unseeded, hadSeeds := stress.Unseeded(); hadSeeds && freedom.Reshapes {
		stress = unseeded
		var absent []*check
		absent, runs, err = t.neverFailing(ctx, stress, checks, tries)
		if err != nil {
			return nil, runs, err
		}
		checks = slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return slices.Contains(absent, c) })
	}
	stress.Modes = append(slices.Clip(stress.Modes), *freedom.Pin)
	stress.Pairs = append(slices.Clip(stress.Pairs), selection.Pair{Mode: freedom.Pin.Name})
	cured, more, err := t.neverFailing(ctx, stress, checks, tries)
	return cured, runs + more, err
}

// neverFailing returns the checks whose failures stay away for so many runs of a stress.
func (t *testRun) neverFailing(ctx context.Context, stress trial.Stress, checks []*check, tries int) (absent []*check, runs int, err error) {
	request := t.subject.Request
	request.Stress, request.Baseline = stress, t.history.learnt
	for absent = slices.Clone(checks); runs < tries && len(absent) > 0; runs++ {
		seen, err := t.subject.Harness.Run(ctx, request)
		if err != nil {
			return nil, runs, err
		}
		absent = slices.DeleteFunc(absent, func(c *check) bool {
			return seen.FailedAs(c.Signature) || seen.Outcome == trial.Crash || seen.Outcome == trial.Timeout
		})
	}
	return absent, runs, nil
}

// excuseAgain spares a full check to the failures that an earlier round has shown to be allowed.
func (t *testRun) excuseAgain(ctx context.Context, stress trial.Stress, checks []check) (e entry, err error) {
	const passes = 2
	var familiar []*check
	for _, c := range checks {
		first := occurrence{t.history.withRepro[c.Signature][0], c.Signature}
		if t.history.checks[first].Verdict == allowed && c.Runs == 0 {
			familiar = append(familiar, &c)
		}
	}
	e.Runs, err = t.excuseFreedoms(ctx, stress, familiar, passes)
	for _, c := range familiar {
		if c.Verdict == allowed {
			e.Checks = append(e.Checks, *c)
		}
	}
	return e, err
}

// excuseConfirmed tries the freedoms on the failures of an entry that follow their stress.
func (t *testRun) excuseConfirmed(ctx context.Context, stress trial.Stress, e *entry) (err error) {
	var confirmed []*check
	passes := 0
	for i := range e.Checks {
		if c := &e.Checks[i]; c.Verdict == follows {
			confirmed, passes = append(confirmed, c), max(passes, minimize.PassesToCure(c.StressedFailures, c.Runs))
		}
	}
	e.Runs, err = t.excuseFreedoms(ctx, stress, confirmed, passes)
	return err
}
