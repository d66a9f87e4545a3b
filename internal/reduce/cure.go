package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// firstTries finds a failure of one run in ten 99 times in 100.
	firstTries = 44
	// De-optimising a method stops it inlining, which brings more methods to light.
	mostListings = 4
)

// cureSearch is a Search for a target that fails by itself.
type cureSearch struct {
	*Search
	strongest catalog.Mode
	methods   []string
}

// Cure finds the methods whose de-optimisation makes a failing target pass,
// and the single modes that are enough. A finding with a signature is worth
// keeping even beside an error.
func (s *Search) Cure(ctx context.Context) (Finding, error) {
	modes := slices.DeleteFunc(slices.Clone(s.Request.Stress.Modes), func(mode catalog.Mode) bool {
		return !mode.Cure || mode.Scope != catalog.PerMethod
	})
	if len(modes) == 0 {
		return Finding{}, s.nothingToCureWith()
	}
	// The mode that masks the most others takes the most away.
	slices.SortStableFunc(modes, func(a, b catalog.Mode) int { return cmp.Compare(len(b.Masks), len(a.Masks)) })
	c := &cureSearch{Search: s, strongest: modes[0]}
	failed, err := c.firstFailure(ctx)
	if err != nil {
		return Finding{}, err
	}
	result, err := minimize.Cure(ctx, bySuspicion(c.methods, failed.Fatal), func(ctx context.Context, methods []string) (bool, error) {
		seen, err := c.runUnder(ctx, c.with(c.strongest, methods), false)
		return seen.Outcome != trial.Pass, err // another failure is no cure
	}, c.options("methods"))
	switch {
	case errors.Is(err, minimize.ErrNeverFails):
		return Finding{}, s.neverFailed(failed.Signature())
	case errors.Is(err, minimize.ErrNoCure):
		return Finding{}, fmt.Errorf("the target still fails with %s on all %d of its methods, so the fault is probably not in the optimiser (%s)",
			c.strongest.Name, len(c.methods), failed.Signature())
	}
	slices.Sort(result.Items)
	f := Finding{
		Signature: failed.Signature(), Minimal: result.Minimal, Repro: s.Harness.Repro(s.Names, s.Request, failed),
		Failures: result.Original.Failures, Trials: result.Original.Trials, Passes: result.Trials - result.Failures,
	}
	if err == nil {
		err = c.tryModes(ctx, &f, result.Items, modes[1:])
	}
	f.Culprits, f.Runs = append(f.Culprits, pairsOf(result.Items, c.strongest.Name)...), s.runs
	if f.stoppedEarly(err) {
		err = nil
	}
	return f, err
}

func (s *Search) nothingToCureWith() error {
	const needs = "--cure de-optimises single methods"
	switch all := s.Request.Stress.Modes; {
	case len(all) == 0:
		return fmt.Errorf("%s, and this %s target has no modes; name its runtime with --runtime, or a catalog with --modes", needs, s.Harness.Command.Runtime)
	case !slices.ContainsFunc(all, func(mode catalog.Mode) bool { return mode.Scope == catalog.PerMethod }):
		return fmt.Errorf("%s, and every mode of this %s target is process-wide; try them one at a time with jitstress run --no-stress --force MODE", needs, s.Harness.Command.Runtime)
	}
	return fmt.Errorf("%s, and the catalog marks no per-method mode with cure = true; mark those that turn an optimisation off", needs)
}

// with adds a mode on some methods to whatever the user forced.
func (c *cureSearch) with(mode catalog.Mode, methods []string) trial.Stress {
	stress := c.Request.Stress
	stress.Pairs = pairsOf(methods, mode.Name)
	return stress
}

// firstFailure runs the target until it fails, gathering its methods. If it
// seems to pass, its output is judged by that of the de-optimised program.
func (c *cureSearch) firstFailure(ctx context.Context) (trial.Observation, error) {
	for try := range firstTries {
		c.Progress("first failure", c.runs, len(c.methods))
		seen, err := c.runUnder(ctx, c.Request.Stress, true)
		if err != nil {
			return seen, err
		}
		if c.methods = byHash(append(c.methods, seen.Methods...)); len(c.methods) == 0 {
			return seen, fmt.Errorf("the target compiled no method that could be listed (%s)", cmp.Or(seen.Signature(), "it passed"))
		}
		if try > 0 && seen.Outcome == trial.Pass {
			continue
		}
		baseline, err := c.deoptimizedBaseline(ctx)
		if err != nil {
			return seen, err
		}
		if seen.Outcome == trial.Pass {
			if c.Request.Baseline = baseline; baseline.Differs(seen) {
				seen.Outcome = trial.Mismatch
			}
		}
		if seen.Outcome != trial.Pass {
			return seen, nil
		}
	}
	return trial.Observation{}, fmt.Errorf("the target passed %d runs, so there is nothing to cure; say what failure looks like with --fail-output or --fail-if, "+
		"make it likelier with --force, or look for one with jitstress sweep", firstTries)
}

// deoptimizedBaseline runs the target with every method de-optimised, at least
// twice and until no new method shows. It is nil if a run fails.
func (c *cureSearch) deoptimizedBaseline(ctx context.Context) (*trial.Baseline, error) {
	var baseline *trial.Baseline
	for run := range mostListings {
		seen, err := c.runUnder(ctx, c.with(c.strongest, c.methods), true)
		if err != nil {
			return nil, err
		}
		known := len(c.methods)
		c.methods = byHash(append(c.methods, seen.Methods...))
		switch {
		case seen.Outcome != trial.Pass:
			baseline = nil
		case baseline == nil:
			baseline = &trial.Baseline{Stdout: seen.Stdout}
		default:
			baseline.Varies = baseline.Varies || baseline.Differs(seen)
		}
		if run > 0 && len(c.methods) == known {
			break
		}
	}
	return baseline, nil
}

// tryModes adds each gentler mode that alone cures the methods, gentlest first,
// and a command that applies the first.
func (c *cureSearch) tryModes(ctx context.Context, f *Finding, methods []string, modes []catalog.Mode) error {
	passes := minimize.PassesToCure(f.Failures, f.Trials)
	keepsPassing := func(next func() (trial.Observation, error)) (bool, error) {
		for range passes {
			if seen, err := next(); err != nil || seen.Outcome != trial.Pass {
				return false, err
			}
		}
		return true, nil
	}
	slices.SortStableFunc(modes, func(a, b catalog.Mode) int { return cmp.Compare(len(a.Masks), len(b.Masks)) })
	var curing []catalog.Mode
	for i, mode := range modes {
		c.Progress("modes", c.runs, len(modes)-i)
		cures, err := keepsPassing(func() (trial.Observation, error) { return c.runUnder(ctx, c.with(mode, methods), false) })
		if err != nil {
			return err
		}
		if cures {
			curing, f.Culprits = append(curing, mode), append(f.Culprits, pairsOf(methods, mode.Name)...)
		}
	}
	// The strongest mode is the surest workaround for a flaky failure.
	workaround := c.strongest
	if len(curing) > 0 && f.Failures == f.Trials {
		workaround = curing[0]
	}
	var err error
	f.Command, err = c.plainCommand(ctx, c.Request.Stress.Only(pairsOf(methods, workaround.Name)), keepsPassing)
	return err
}
