package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Reasons for which there is nothing to cure with.
var (
	ErrNoModes = errors.New("this target has no modes")
	ErrNoCures = errors.New("the catalog has no mode with cure = true that this target can apply")
)

// A NoCureError is a failure that stays whatever is taken away.
type NoCureError struct {
	Signature string
	// Tried says what was taken away, and Tally counts runs that show the failure rate.
	Tried string
	Tally minimize.Tally
}

func (e *NoCureError) Error() string {
	if e.Tally.Failures < e.Tally.Trials {
		return fmt.Sprintf("the target fails anyway, in %d of %d runs, and does so %s too, so the fault is probably not in the optimiser (%s)",
			e.Tally.Failures, e.Tally.Trials, e.Tried, e.Signature)
	}
	return fmt.Sprintf("the target still fails %s, so the fault is probably not in the optimiser (%s)", e.Tried, e.Signature)
}

// Cure finds the methods whose de-optimisation makes a failing target pass,
// and the single modes that are enough. A finding with a signature is worth
// keeping even beside an error.
func (s *Search) Cure(ctx context.Context) (Finding, error) {
	if len(s.Subject.Catalog.Modes) == 0 {
		return Finding{}, ErrNoModes
	}
	if !slices.ContainsFunc(s.Modes, func(mode catalog.Mode) bool { return mode.Cure }) {
		return Finding{}, ErrNoCures
	}
	start, err := s.Begin(ctx, s.Subject.Request.Stress)
	if err != nil {
		return Finding{}, err
	}
	cases, _, err := s.FirstFailure(ctx, start, firstTries)
	if errors.Is(err, ErrPasses) {
		cases, err = s.lastTries(ctx, start)
	}
	if err != nil {
		return Finding{}, err
	}
	c := cases[0]
	f := Finding{Signature: c.Signature, Culprits: []selection.Pair{}}
	err = s.cure(ctx, &c, &f)
	_, gone := errors.AsType[*NotRecurringError](err)
	if _, incurable := errors.AsType[*NoCureError](err); incurable || gone {
		return Finding{Logs: f.Logs}, err
	}
	f.Repro, f.Failures, f.Trials = s.Stored(c), c.Tally.Failures, c.Tally.Trials
	return finish(f, err)
}

// lastTries goes on looking for a first failure while runs are quick.
func (s *Search) lastTries(ctx context.Context, start *Start) ([]Case, error) {
	tries := min(mostLastRuns, int(mostLastSeconds/max(s.Lab.LongestPass().Seconds(), 0.001)))
	if s.Deterministic || tries < mostLastRuns {
		tries = 0
	}
	cases, _, err := s.FirstFailure(ctx, start, tries)
	if errors.Is(err, ErrPasses) {
		err = fmt.Errorf("%w %d runs, so there is nothing to cure", err, start.Tally.Trials)
	}
	return cases, err
}

func (s *Search) cure(ctx context.Context, c *Case, f *Finding) (err error) {
	*c, err = s.NarrowTests(ctx, *c)
	if err != nil {
		return err
	}
	measured, err := s.MeasureSteadied(ctx, *c)
	*c, f.Notes = measured.Case, measured.Notes
	if err != nil {
		return err
	}
	if c.Tally.Failures < 2 {
		return s.cureRare(ctx, *c)
	}
	_, f.Logs, err = s.KeepLogs(ctx, *c)
	if err != nil {
		return err
	}
	steadied, err := s.Steady(ctx, *c)
	if err != nil {
		return err
	}
	pinned, err := s.Pin(ctx, steadied.Case)
	f.Minimal, f.Cures, f.Notes = pinned.Minimal, pinned.Cures, slices.Concat(f.Notes, steadied.Notes, pinned.Notes)
	f.Culprits = s.culpritsOfCures(pinned)
	if err != nil {
		return err
	}
	if len(f.Cures) == 0 {
		return &NoCureError{Signature: c.Signature, Tried: "with each cure", Tally: c.Tally}
	}
	f.Passes, f.Minimal = f.Cures[0].Passes, f.Minimal || len(pinned.Methods) == 0
	workaround, _, found, err := s.Workaround(ctx, *c, f.Cures)
	if found {
		f.Command = Line(workaround.Command)
	}
	return err
}

// cureRare is for a failure that seldom comes. It can only be shown to have no cure.
func (s *Search) cureRare(ctx context.Context, c Case) error {
	strongest, known := s.strongestCure()
	seen, err := s.Lab.Observe(ctx, s.listing(c))
	if err != nil {
		return err
	}
	if known && len(seen.Methods) > 0 {
		tally, err := s.lastRuns(ctx, c.With(strongest, seen.Methods...))
		if err != nil {
			return err
		}
		if tally.Failures > 0 {
			return &NoCureError{c.Signature, "with " + strongest.Name + " on every method", tally}
		}
	}
	return &NotRecurringError{Signature: c.Signature, Runs: c.Tally.Trials - c.Tally.Failures}
}

// culpritsOfCures puts each cure of the catalog on the methods. Until there is
// one, the strongest stands for what is known.
func (s *Search) culpritsOfCures(pinned Pinning) []selection.Pair {
	methods := pinned.Methods
	if len(methods) == 0 {
		methods = []string{""}
	}
	culprits := []selection.Pair{}
	for _, cure := range pinned.Cures {
		if _, listed := s.Mode(cure.Mode); listed {
			culprits = append(culprits, pairsOf(methods, cure.Mode)...)
		}
	}
	if strongest, known := s.strongestCure(); known && len(culprits) == 0 {
		return pairsOf(pinned.Methods, strongest.Name)
	}
	return culprits
}

// Workaround returns the gentlest cure that has a plain command, and that
// command, which was seen to pass.
func (s *Search) Workaround(ctx context.Context, c Case, cures []Cure) (plain Case, cure Cure, found bool, err error) {
	s.Stage = "a workaround"
	// A perturbation is no workaround while there is another.
	cures = slices.Clone(cures)
	slices.SortStableFunc(cures, func(a, b Cure) int { return (a.Variants - a.VariantsCured) - (b.Variants - b.VariantsCured) })
	for _, cure := range cures {
		plain, found, err = s.Plain(ctx, cure.Apply(c), "workaround", s.KeepsPassing)
		if found || err != nil {
			return plain, cure, found, err
		}
	}
	return Case{}, Cure{}, false, nil
}

// exclude finds the methods whose de-optimisation cures a failure. It needs no
// confinement, but may name a callee for its caller.
func (s *Search) exclude(ctx context.Context, c Case, likely []string) (Pinning, error) {
	s.Stage = "which method"
	strongest, known := s.strongestCure()
	if !known {
		return Pinning{}, nil
	}
	seen, _, err := s.Observe(ctx, c)
	if err != nil || len(seen.Methods) == 0 {
		return Pinning{}, err
	}
	// What the optimiser never had can stay compiled, which keeps a large program quick.
	methods := compiledIn(seen, len(likely) == 0 && !s.Confinable(), true)
	if seen.Compiled == nil {
		methods, err = s.allMethods(ctx, c, strongest, methods)
		if err != nil {
			return Pinning{}, err
		}
	}
	others := slices.DeleteFunc(methods, func(method string) bool { return slices.Contains(likely, method) })
	methods = slices.Concat(likely, bySuspicion(others, seen, s.Subject.Harness.Ownership()).all())
	result, err := minimize.Cure(ctx, methods, func(ctx context.Context, methods []string) (bool, error) {
		passed, err := s.Passes(ctx, c.With(strongest, methods...))
		return !passed, err
	}, s.options(c))
	switch {
	case errors.Is(err, minimize.ErrNeverFails):
		return Pinning{}, s.cureRare(ctx, c)
	case errors.Is(err, minimize.ErrNoCure):
		return Pinning{}, &NoCureError{c.Signature, fmt.Sprintf("with %s on all %d of its methods", strongest.Name, len(methods)), result.Control.Without}
	}
	p := Pinning{Methods: slices.Sorted(slices.Values(result.Items)), Minimal: result.Minimal, Control: result.Control}
	if result.Minimal {
		p.Cures = []Cure{{
			Mode: strongest.Name, Method: p.Methods[0], Description: strongest.Description, Blunt: len(strongest.Masks) > 0,
			Passes: result.Control.Without.Trials, mode: strongest, methods: p.Methods,
		}}
	}
	return p, err
}
