package reduce

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// The search for inlined methods gets about so many seconds, within these numbers of runs.
	inlinedSeconds  = 60
	leastInlineRuns = 12
	// verifyingRuns are what a search takes beyond its halving.
	verifyingRuns  = 8
	mostInlineRuns = 90
)

// Reasons for which no compilation can be named.
var (
	ErrEveryTier   = errors.New("it also fails with the optimising compiler off, so no one method is to blame")
	ErrNotConfined = errors.New("it stopped failing when the compiler was confined to the listed methods, so no method is named")
)

// A Location is a case whose compilers are confined to the faulty compilations.
type Location struct {
	Narrowing
	// Tiers are those at which the methods were compiled, in the runtime's words.
	Tiers []string
	// Inlined are the methods that must be inlined into them.
	Inlined []string

	outer []string // the larger compilations that were found first
}

// Methods are the faulty compilations.
func (l Location) Methods() []string { return l.Stress.Optimized }

// SuspectTier finds the first compiler without which a case passes: the
// optimiser, or with allTiers a lower one. It gives [ErrEveryTier] if there is none.
func (s *Search) SuspectTier(ctx context.Context, c Case) (allTiers bool, err error) {
	s.Stage = "which compiler"
	failed, err := s.stays(ctx, c, c.ConfinedTo(nil, false))
	if !failed || err != nil {
		return false, err
	}
	if s.Advice.Interprets {
		failed, err = s.stays(ctx, c, c.ConfinedTo(nil, true))
		if !failed || err != nil {
			return true, err
		}
	}
	return false, ErrEveryTier
}

// stays reports whether a changed case fails about as often as the case does. A
// program may have a rare failure of its own beside the compiler's.
func (s *Search) stays(ctx context.Context, c, changed Case) (bool, error) {
	const mostPairs = 60
	failed, err := s.Recurs(ctx, changed)
	if !failed || err != nil {
		return false, err
	}
	var contrast minimize.Contrast
	for contrast.With.Trials < mostPairs && contrast.Verdict() == minimize.Open {
		failed, err = s.Fails(ctx, changed)
		if err != nil || failed && contrast.Without.Trials == 0 && c.Steady() {
			return true, err
		}
		contrast.Without.Add(failed)
		failed, err = s.Fails(ctx, c)
		if err != nil {
			return false, err
		}
		contrast.With.Add(failed)
	}
	return contrast.Verdict() != minimize.Follows, nil
}

// Locate finds the compilations that a failure needs, by letting the suspect
// compiler have only some of the methods that it really compiled. Beside an
// error, a result that is confined is the best so far.
func (s *Search) Locate(ctx context.Context, c Case, allTiers bool) (Location, error) {
	s.Stage = "which method"
	l := Location{Narrowing: Narrowing{Case: c}}
	methods, err := s.confinableSuspects(ctx, c, allTiers)
	if err != nil {
		return l, err
	}
	result, err := minimize.Minimize(ctx, methods, func(ctx context.Context, methods []string) (bool, error) {
		return s.Fails(ctx, c.ConfinedTo(methods, allTiers))
	}, s.options(c))
	switch {
	case errors.Is(err, minimize.ErrNeedsNothing):
		return l, ErrEveryTier
	case errors.Is(err, minimize.ErrNeverFails):
		return l, ErrNotConfined
	case result.Failures > 0:
		l.Narrowing = Narrowing{Case: c.ConfinedTo(result.Items, allTiers), Minimal: result.Minimal, Control: result.Control}
		l.Tally = result.Tally
	}
	return l, err
}

// confinableSuspects returns the smallest circle of suspects with which the case still fails.
func (s *Search) confinableSuspects(ctx context.Context, c Case, allTiers bool) ([]string, error) {
	if c.Stress.Confined {
		return c.Stress.Optimized, nil
	}
	var methods []string
	// Under confinement, methods that were only inlined ask to be compiled themselves.
	for _, inlinedToo := range []bool{false, true} {
		seen, _, err := s.Observe(ctx, c)
		if err != nil {
			return nil, err
		}
		methods = append(methods, compiledIn(seen, allTiers, inlinedToo)...)
		ordered := bySuspicion(methods, seen, s.Subject.Harness.Ownership())
		if s.Subject.Harness.Runtime.Info().ConfinesByPrefix {
			return s.longestPrefix(ctx, c, allTiers, ordered.all())
		}
		for _, circle := range ordered.circles() {
			failed, err := s.Recurs(ctx, c.ConfinedTo(circle, allTiers))
			if failed || err != nil {
				return circle, err
			}
		}
	}
	return nil, ErrNotConfined
}

// compiledIn lists the methods that the suspect compilers had. A method that
// crashed its compiler may be known only from the crash.
func compiledIn(seen trial.Observation, allTiers, inlinedToo bool) []string {
	if seen.Compiled == nil {
		return seen.Methods
	}
	var methods []string
	for _, c := range seen.Compiled {
		if (allTiers || c.Optimized) && (inlinedToo || !c.Inlined) {
			methods = append(methods, c.Method)
		}
	}
	for _, method := range seen.Methods {
		if crashNames(seen.Fatal, method) {
			methods = append(methods, method)
		}
	}
	return methods
}

// Refine adds the tiers and the inlined methods to a location. If one of those
// fails when it is compiled by itself, that smaller compilation takes its place.
func (s *Search) Refine(ctx context.Context, l Location) (Location, error) {
	s.Stage = "which inlined methods"
	seen, _, err := s.Observe(ctx, l.Case)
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
	inner, found, err := s.innerCompilation(ctx, l, ordered.own)
	if !found || err != nil {
		return l, err
	}
	return s.Refine(ctx, inner)
}

func (s *Search) tiersOf(allTiers bool) []string {
	if allTiers {
		return strings.Fields(s.Advice.Lower)
	}
	return strings.Fields(s.Advice.Optimizer)
}

func (s *Search) findInlined(ctx context.Context, l *Location, callees []string) error {
	keepOut, known := s.Mode(s.Advice.KeepOut)
	if !known || len(callees) == 0 {
		return nil
	}
	inlining := func(allowed []string) Case {
		return l.With(keepOut, slices.DeleteFunc(slices.Clone(callees), func(method string) bool { return slices.Contains(allowed, method) })...)
	}
	if failed, err := s.Recurs(ctx, inlining(nil)); failed || err != nil {
		return err
	}
	options := s.options(l.Case)
	options.Deterministic = options.Deterministic || l.Steady()
	options.MaxRuns = int(min(max(inlinedSeconds/max(l.Seconds, 0.01), leastInlineRuns), mostInlineRuns))
	// One needed method takes about this many runs.
	if bits.Len(uint(len(callees)))+verifyingRuns > options.MaxRuns {
		l.Notes = append(l.Notes, fmt.Sprintf("the failure needs some of the %d methods that are inlined into it; runs take too long to find which", len(callees)))
		return nil
	}
	result, err := minimize.Minimize(ctx, callees, func(ctx context.Context, allowed []string) (bool, error) {
		return s.Fails(ctx, inlining(allowed))
	}, options)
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

// innerCompilation tries the program's own methods that a compilation needs, each by itself.
func (s *Search) innerCompilation(ctx context.Context, l Location, own []string) (Location, bool, error) {
	const mostTried = 3
	needed := slices.DeleteFunc(slices.Clone(own), func(method string) bool { return !slices.Contains(l.Inlined, method) })
	for _, method := range needed[:min(len(needed), mostTried)] {
		// Methods that call each other could otherwise take turns for ever.
		if slices.Contains(l.outer, method) {
			continue
		}
		alone := l.ConfinedTo([]string{method}, l.Stress.AllTiers)
		failed, err := s.Recurs(ctx, alone)
		if err != nil {
			return l, false, err
		}
		if !failed {
			continue
		}
		inner, err := s.Locate(ctx, alone, l.Stress.AllTiers)
		if inner.Minimal || StoppedEarly(err) != "" {
			inner.outer = slices.Concat(l.outer, l.Methods())
			return inner, inner.Minimal, err
		}
	}
	return l, false, nil
}
