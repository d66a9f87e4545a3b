package isolate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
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
	byPrefix := s.Subject.Harness.Runtime.Info().ConfinesByPrefix
	if byPrefix {
		if l.Case = l.ConfinedTo(s.namesakes(l, seen), l.Stress.AllTiers); len(l.Methods()) > 1 {
			l.Notes = append(l.Notes, "the runtime cannot tell functions of one name apart, so the fault may be in any one of those listed")
		}
	}
	var callees []string
	l.Tiers, l.Inlined = nil, nil
	for _, c := range seen.Compiled {
		switch {
		case c.Optimized == l.Stress.AllTiers:
		case !slices.Contains(l.Methods(), c.Method) && (c.Inlined || !byPrefix):
			callees = append(callees, c.Method)
		case !slices.Contains(l.Tiers, c.Tier):
			l.Tiers = append(l.Tiers, c.Tier)
		}
	}
	if len(l.Tiers) == 0 && seen.Fatal != nil && !byPrefix {
		// A compilation that crashed has reported neither itself nor its callees.
		callees = slices.DeleteFunc(seen.Methods, func(method string) bool { return slices.Contains(l.Methods(), method) })
		l.Tiers = s.tiersOf(l.Stress.AllTiers)
	}
	if err := s.tryTiers(ctx, &l); err != nil {
		return l, err
	}
	ordered := bySuspicion(callees, trial.Observation{}, s.Subject.Harness.Ownership())
	l.library = ordered.others
	if byPrefix && len(ordered.own) > 0 {
		l.Inlined = slices.Sorted(slices.Values(ordered.own))
		l.Notes = append(l.Notes, "the runtime cannot keep a single function from being inlined, so some of those listed may be needless")
	} else if err := s.findInlined(ctx, &l, ordered.own); err != nil {
		return l, err
	}
	// Methods that call each other could otherwise take turns for ever.
	needed := slices.DeleteFunc(slices.Clone(l.Inlined), func(method string) bool { return slices.Contains(l.outer, method) })
	groups := [][]string{needed}
	if byPrefix {
		groups = slices.Collect(slices.Chunk(needed[:min(len(needed), mostDescents)], 1))
	}
	for _, group := range groups {
		inner, found, err := s.Descend(ctx, l, group)
		if err != nil {
			return l, err
		}
		if found {
			return s.Refine(ctx, inner)
		}
	}
	return l, nil
}

// tryTiers blames, of several optimisers, those without which the failure goes. The
// list of compilations would also blame one that only came first.
func (s *Search) tryTiers(ctx context.Context, l *Location) error {
	tiers := s.tiersOf(l.Stress.AllTiers)
	if len(tiers) < 2 {
		return nil
	}
	needed, err := lab.Each(ctx, s.Oracle, tiers, func(tier string) (bool, error) {
		i := slices.IndexFunc(s.Modes, func(mode catalog.Mode) bool { return strings.EqualFold(mode.Name, "No"+tier) })
		if i < 0 {
			return false, nil
		}
		return s.KeepsPassing(ctx, l.With(s.Modes[i]))
	})
	if err == nil && slices.Contains(needed, true) {
		l.Tiers = lab.Where(tiers, needed)
	}
	return err
}

func (s *Search) tiersOf(allTiers bool) []string {
	if allTiers {
		return strings.Fields(s.Profile.Lower)
	}
	return strings.Fields(s.Profile.Optimizer)
}

// findInlined adds to a location those of some callees that must be inlined, while any other method may be.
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
		l.Inlined = slices.Sorted(slices.Values(slices.Concat(l.Inlined, result.Items)))
	case errors.Is(err, minimize.ErrBudget):
		l.Inlined = slices.Sorted(slices.Values(slices.Concat(l.Inlined, result.Items)))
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

// These bound the search for inlined methods, which is only nice to know, and the tries of one callee at a time.
const mostInlineRuns, mostDescents = 45, 5
