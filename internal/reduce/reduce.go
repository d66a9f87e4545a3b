package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/minimize"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// Reduce shrinks a repro to the pairs that its failure needs. A finding with a
// signature is worth keeping even beside an error.
func (s *Search) Reduce(ctx context.Context, repro trial.Repro) (Finding, error) {
	whole := s.Request.Stress
	if len(whole.Rules) > 0 {
		// One run turns --force and --forbid into pairs like the others.
		seen, err := s.runUnder(ctx, whole, false)
		if err != nil {
			return Finding{}, err
		}
		whole.Pairs = seen.Applied
	}
	only := func(pairs []selection.Pair) trial.Stress {
		stress := whole.Only(pairs)
		stress.Confined, stress.Optimized = whole.Confined, whole.Optimized
		return stress
	}
	result, err := minimize.Minimize(ctx, inSearchOrder(whole.Pairs), func(ctx context.Context, pairs []selection.Pair) (bool, error) {
		seen, err := s.runUnder(ctx, only(pairs), false)
		return seen.Signature() == repro.Signature, err
	}, s.options("pairs"))
	switch {
	case errors.Is(err, minimize.ErrNeverFails):
		return Finding{}, s.neverFailed(repro.Signature)
	case errors.Is(err, minimize.ErrNeedsNothing):
		return Finding{}, fmt.Errorf("with no stress at all, %d of %d runs failed in the same way; to find the method, try:\n  %s",
			result.Failures, result.Trials, s.Harness.Command.CureLine(s.Request.Timeout))
	}
	repro.Stress, repro.RuntimeVersion = only(result.Items), s.Harness.Runtime.Info().Version
	f := Finding{Signature: repro.Signature, Minimal: result.Minimal, Failures: result.Failures, Trials: result.Trials, Repro: repro}
	allProcessWide := !slices.ContainsFunc(result.Items, func(pair selection.Pair) bool { return pair.Method != "" })
	if err == nil {
		err = s.steady(ctx, &f, whole)
	}
	if wasSteady := f.Failures == f.Trials; err == nil && allProcessWide && s.Harness.Runtime.Info().Confinable && !s.Harness.Runtime.Info().ConfinesByPrefix {
		if err = s.confine(ctx, &f); err == nil && wasSteady {
			err = s.steady(ctx, &f, whole)
		}
	}
	if err == nil {
		tries := minimize.PassesToCure(f.Failures, f.Trials)
		f.Command, err = s.plainCommand(ctx, f.Repro.Stress, func(next func() (trial.Observation, error)) (bool, error) {
			return recurs(repro.Signature, tries, next)
		})
	}
	f.Culprits, f.Runs = culpritsOf(f.Repro.Stress), s.runs
	if process, err := f.Repro.Stress.Process(); err == nil {
		for _, setting := range slices.Concat(process.Env, process.Args) {
			if !slices.Contains(f.Settings, setting) { // modes share their seed
				f.Settings = append(f.Settings, setting)
			}
		}
	}
	if f.stoppedEarly(err) {
		err = nil
	}
	return f, err
}

func (s *Search) neverFailed(signature string) error {
	remedy := "check it with jitstress replay, on the runtime and with the files that it was found with"
	if s.Deterministic {
		remedy = "if it is flaky, drop --deterministic"
	}
	return fmt.Errorf("the failure (%s) did not recur in %d runs; %s", signature, s.runs, remedy)
}

// recurs runs a target until it fails in the given way, and gives up after some tries.
func recurs(signature string, tries int, next func() (trial.Observation, error)) (bool, error) {
	for range tries {
		if seen, err := next(); err != nil || seen.Signature() == signature {
			return err == nil, err
		}
	}
	return false, nil
}

// steady puts back a process-wide mode, such as compiling in the foreground,
// that a flaky failure can do without but that makes it fail every time.
func (s *Search) steady(ctx context.Context, f *Finding, whole trial.Stress) error {
	const streak = 10
	minimal := f.Repro.Stress
	for _, pair := range whole.Pairs {
		if f.Failures == f.Trials || pair.Method != "" || slices.Contains(minimal.Pairs, pair) {
			continue
		}
		stress := whole.Only(append(slices.Clip(minimal.Pairs), pair))
		stress.Confined, stress.Optimized = minimal.Confined, minimal.Optimized
		failures := 0
		for ; failures < streak; failures++ {
			seen, err := s.runUnder(ctx, stress, false)
			if err != nil {
				return err
			}
			if seen.Signature() != f.Signature {
				break
			}
		}
		if failures == streak {
			f.Notes = append(f.Notes, fmt.Sprintf("%s only makes the failure steady: without it, %d of %d runs failed", pair.Mode, f.Failures, f.Trials))
			f.Repro.Stress, f.Failures, f.Trials = stress, streak, streak
		}
	}
	return nil
}

// confine finds the methods behind a process-wide mode, by letting the
// optimising compiler have only some.
func (s *Search) confine(ctx context.Context, f *Finding) error {
	stress := f.Repro.Stress
	methods := stress.Optimized
	if !stress.Confined {
		_, err := recurs(f.Signature, minimize.PassesToCure(f.Failures, f.Trials), func() (trial.Observation, error) {
			seen, err := s.runUnder(ctx, stress, true)
			methods = append(methods, seen.Methods...)
			return seen, err
		})
		if err != nil {
			return err
		}
	}
	stress.Confined = true
	result, err := minimize.Minimize(ctx, byHash(methods), func(ctx context.Context, methods []string) (bool, error) {
		stress.Optimized = methods
		seen, err := s.runUnder(ctx, stress, false)
		return seen.Signature() == f.Signature, err
	}, s.options("methods"))
	switch {
	case errors.Is(err, minimize.ErrNeedsNothing):
		f.Notes = append(f.Notes, "it also fails with the optimising compiler off, so no one method is to blame")
		return nil
	case errors.Is(err, minimize.ErrNeverFails):
		f.Notes = append(f.Notes, "it stopped failing when the optimising compiler was confined to the listed methods, so no method is named")
		return nil
	case result.Failures > 0:
		stress.Optimized = slices.Sorted(slices.Values(result.Items))
		f.Repro.Stress, f.Minimal, f.Failures, f.Trials = stress, result.Minimal, result.Failures, result.Trials
	}
	return err
}

// culpritsOf lists a stress's pairs, per-method ones first. Where the optimiser
// is confined, the modes that act inside it are put on the methods that it has.
func culpritsOf(stress trial.Stress) []selection.Pair {
	anyOptimizer := slices.ContainsFunc(stress.Modes, func(mode catalog.Mode) bool { return mode.Optimizer })
	var perMethod, processWide []selection.Pair
	for _, pair := range stress.Pairs {
		switch {
		case pair.Method != "":
			perMethod = append(perMethod, pair)
		case len(stress.Optimized) > 0 && (!anyOptimizer || isOptimizer(stress, pair.Mode)):
			perMethod = append(perMethod, pairsOf(stress.Optimized, pair.Mode)...)
		default:
			processWide = append(processWide, pair)
		}
	}
	return append(append([]selection.Pair{}, perMethod...), processWide...)
}

func isOptimizer(stress trial.Stress, name string) bool {
	return slices.ContainsFunc(stress.Modes, func(mode catalog.Mode) bool { return mode.Name == name && mode.Optimizer })
}
