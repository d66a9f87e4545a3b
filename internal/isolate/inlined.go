package isolate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

// Refine adds the tiers and the inlined methods to a location. If one of those
// fails when it is compiled by itself, that smaller compilation takes its place.
func (s *Search) Refine(ctx context.Context, l Location) (Location, error) {
	s.Stage = "which inlined methods"
	seen, err := s.Witness(ctx, s.Listing(l.Case))
	if err != nil {
		return l, err
	}
	var callees []string
	l.Tiers, l.Inlined = nil, nil
	for _, c := range seen.Compiled {
		switch {
		case c.Optimized == l.Stress.AllTiers:
		case !slices.Contains(l.Methods(), c.Method):
			callees = append(callees, c.Method)
		case !slices.Contains(l.Tiers, c.Tier):
			l.Tiers = append(l.Tiers, c.Tier)
		}
	}
	if len(l.Tiers) == 0 && seen.Fatal != nil {
		// A compilation that crashed has reported neither itself nor its callees.
		callees = slices.DeleteFunc(seen.Methods, func(method string) bool { return slices.Contains(l.Methods(), method) })
		l.Tiers = s.tiersOf(l.Stress.AllTiers)
	}
	ordered := bySuspicion(callees, trial.Observation{}, s.Subject.Harness.Ownership())
	if err := s.findInlined(ctx, &l, ordered.all()); err != nil {
		return l, err
	}
	// Methods that call each other could otherwise take turns for ever.
	needed := slices.DeleteFunc(ordered.own, func(method string) bool {
		return !slices.Contains(l.Inlined, method) || slices.Contains(l.outer, method)
	})
	inner, found, err := s.Descend(ctx, l, needed)
	if !found || err != nil {
		return l, err
	}
	return s.Refine(ctx, inner)
}

func (s *Search) tiersOf(allTiers bool) []string {
	if allTiers {
		return strings.Fields(s.Profile.Lower)
	}
	return strings.Fields(s.Profile.Optimizer)
}

func (s *Search) findInlined(ctx context.Context, l *Location, callees []string) error {
	keepOut, known := s.Mode(s.Profile.Roles.KeepOut)
	if !known || len(callees) == 0 {
		return nil
	}
	inlining := func(allowed []string) lab.Case {
		return l.With(keepOut, slices.DeleteFunc(slices.Clone(callees), func(method string) bool { return slices.Contains(allowed, method) })...)
	}
	if failed, err := s.Recurs(ctx, inlining(nil)); failed || err != nil {
		return err
	}
	result, err := lab.Least(ctx, s.Oracle, l.Case, callees, inlining, mostInlineRuns)
	switch {
	case err == nil:
		l.Inlined = slices.Sorted(slices.Values(result.Items))
	case errors.Is(err, minimize.ErrBudget):
		l.Inlined = slices.Sorted(slices.Values(result.Items))
		l.Notes = append(l.Notes, fmt.Sprintf("the search for inlined methods was ended after %d runs, so some of those listed may be needless", result.Runs))
	case errors.Is(err, minimize.ErrNeverFails), errors.Is(err, minimize.ErrNeedsNothing), errors.Is(err, minimize.ErrUnsteady):
		l.Notes = append(l.Notes, "the failure was too unsteady to tell which inlined methods it needs")
	default:
		return err
	}
	return nil
}

// Descend moves a failure from the faulty compilations into some of the methods that they
// inline, if those fail alike when they are compiled by themselves.
func (s *Search) Descend(ctx context.Context, l Location, callees []string) (inner Location, found bool, err error) {
	if len(callees) == 0 {
		return l, false, nil
	}
	alone := l.ConfinedTo(callees, l.AllTiers)
	for _, c := range append(slices.Repeat([]lab.Case{alone}, s.Tries(alone)), alone.Reseeded(lab.OtherSeeds/4)...) {
		result, err := s.Try(ctx, lab.Experiment{Case: c})
		if err != nil {
			return l, false, lab.UnlessRefused(err)
		}
		// A crash names the method that it is in, and a wrong answer could come from any.
		var places []string
		for _, callee := range callees {
			moved := l.Failure
			if moved.Where = strings.Replace(moved.Where, l.Methods()[0], callee, 1); result.FailedAs(moved) {
				c.Failure, places = moved, append(places, callee)
			}
		}
		if places != nil {
			inner, err = s.Locate(ctx, c.ConfinedTo(places, l.AllTiers))
			if inner.outer = slices.Concat(l.outer, l.Methods()); inner.Minimal || lab.StoppedEarly(err) != "" {
				return inner, inner.Minimal, err
			}
			break
		}
	}
	return l, false, nil
}

// mostInlineRuns bounds the search for inlined methods, which is only nice to know.
const mostInlineRuns = 45
