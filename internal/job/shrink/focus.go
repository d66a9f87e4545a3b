package shrink

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// mostSearchRuns bounds each search over the stress. What it has found by then is sound, if not least.
const mostSearchRuns = 120

// focus makes the stress steady, small and confined, as far as the failure allows.
func (s *search) focus(ctx context.Context) error {
	if s.focused {
		return nil
	}
	s.show("narrowing the stress")
	if err := s.benches[0].load(ctx, s.best); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{s.dropBulk, s.steady, s.confine, s.dropPairs} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.focused = true
	return s.adopt(s.best, s.question)
}

// onBest returns a search on the loaded best program, and its failure.
func (s *search) onBest() (*isolate.Search, lab.Case) {
	w := s.benches[0]
	w.oracle.Progress = func(string, int) { s.show(s.stage) }
	search := *s.isolation
	search.Oracle = w.oracle
	return &search, s.question.caseOn(w, s.trialLimit())
}

// prefer changes to another stress if the loaded best program fails under it
// about as often, and reports whether it did.
func (s *search) prefer(ctx context.Context, stress trial.Stress) (bool, error) {
	search, c := s.onBest()
	c.Stress = stress
	c, fails, err := search.AsOften(ctx, c)
	if fails {
		s.question.become(c)
	}
	return fails, err
}

// trialLimit is the timeout for a stress that has not been timed.
func (s *search) trialLimit() time.Duration {
	if s.question.HangSeconds > 0 {
		return s.question.stressedLimit()
	}
	return 3 * s.question.stressedLimit()
}

// needed lists the methods without which the failure cannot show.
func (s *search) needed() (methods []string) {
	const mostConfined = 4
	if s.question.Confined && len(s.question.Stress.Optimized) <= mostConfined {
		for _, method := range s.question.Stress.Optimized {
			methods = append(methods, source.Loose(method))
		}
	}
	return methods
}

// dropBulk tries the guesses that make every later run cheaper.
func (s *search) dropBulk(ctx context.Context) error {
	ownership := s.benches[0].harness.Ownership()
	for _, needless := range []func(selection.Pair) bool{
		isPerMethod,
		func(pair selection.Pair) bool { return isPerMethod(pair) && !ownership.Owns(pair.Method) },
		func(pair selection.Pair) bool {
			return slices.ContainsFunc(s.question.Stress.Modes, func(mode catalog.Mode) bool { return mode.Slow && mode.Name == pair.Mode })
		},
	} {
		if _, c := s.onBest(); slices.ContainsFunc(c.Stress.Pairs, needless) {
			if _, err := s.prefer(ctx, c.Without(needless).Stress); err != nil {
				return err
			}
		}
	}
	return nil
}

// steady takes the clock out of compilation, even for a failure that is steady now: cuts change the timing.
func (s *search) steady(ctx context.Context) error {
	q, profile := &s.question, s.isolation.Profile
	mode, usable := s.isolation.Mode(profile.Roles.Steady)
	if !usable || profile.Settings.Steady.Matches(q.Stress.Settings()...) {
		return nil
	}
	wasSteady := q.isSteady()
	changed, err := s.prefer(ctx, with(q.Stress, mode))
	if changed && !wasSteady {
		err = q.measure(ctx, s.benches[0], s.trialLimit())
	}
	return err
}

// confine keeps the optimiser to the methods that the failure needs. In a large caller almost
// any cut reshapes the compiled code, and so hides a bug that lies in a callee. So the failure
// is moved into that callee if it can be.
func (s *search) confine(ctx context.Context) error {
	search, c := s.onBest()
	if !search.Confinable() || search.Subject.Harness.Runtime.Info().ConfinesByPrefix {
		return nil
	}
	l, err := search.Locate(ctx, c)
	if err != nil {
		return ctx.Err() // it is shrunk as it is
	}
	if len(l.Methods()) == 1 {
		seen, _ := search.Observe(ctx, search.Listing(l.Case)) // with no list there is no callee to try
		var callees []string
		for _, compiled := range seen.Compiled {
			if compiled.Optimized && compiled.Inlined && search.Subject.Harness.Ownership().Owns(compiled.Method) {
				callees = append(callees, compiled.Method)
			}
		}
		if inner, found, _ := search.Descend(ctx, l, slices.Compact(slices.Sorted(slices.Values(callees)))); found {
			l = inner
		}
	}
	s.question.become(l.Case)
	// The control must be right every time, or it would refuse good candidates.
	s.question.Confined, err = search.KeepsPassing(ctx, l.ConfinedTo(nil, l.AllTiers))
	return err
}

// dropPairs drops the stress that the failure can do without, before cuts come to rely on it. What takes
// the clock out of compilation stays, or the failure might show on a busy machine and not on an idle one.
func (s *search) dropPairs(ctx context.Context) error {
	search, c := s.onBest()
	var held, others []selection.Pair
	for _, pair := range c.Stress.Pairs {
		timing, settings := search.Profile.Settings, c.Only([]selection.Pair{pair}).Stress.Settings()
		if timing.Steady.Matches(settings...) || timing.Foreground.Matches(settings...) {
			held = append(held, pair)
		} else {
			others = append(others, pair)
		}
	}
	narrowed := func(pairs []selection.Pair) lab.Case { return c.Only(slices.Concat(held, pairs)) }
	if len(others) > 0 && narrowed(nil).Stress.Active() {
		if needsNone, err := s.prefer(ctx, narrowed(nil).Stress); needsNone || err != nil {
			return err
		}
	}
	if len(others) < 2 {
		return nil
	}
	// Those of the faulty methods are the likeliest.
	slices.SortStableFunc(others, func(a, b selection.Pair) int {
		likely := append([]string{""}, c.Stress.Optimized...)
		return cmp.Compare(uint(slices.Index(likely, a.Method)), uint(slices.Index(likely, b.Method)))
	})
	found, err := lab.Least(ctx, search.Oracle, c, others, narrowed, mostSearchRuns)
	if found.Failures == 0 || errors.Is(err, minimize.ErrNeedsNothing) || ctx.Err() != nil {
		return ctx.Err()
	}
	_, err = s.prefer(ctx, narrowed(found.Items).Stress)
	return err
}
