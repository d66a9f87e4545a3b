package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Reasons for which there is nothing to cure with.
var (
	ErrNoModes = errors.New("this target has no modes")
	ErrNoCures = errors.New("the catalog has no mode with cure = true that this target can apply")
)

// cure finds the methods whose de-optimisation makes a failing target pass,
// and the single modes that are enough. A finding with a signature is worth
// keeping even beside an error.
func cure(ctx context.Context, s *isolate.Search) (Finding, error) {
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
	cases, err := s.FirstFailure(ctx, start, lab.Patience)
	if errors.Is(err, isolate.ErrPasses) {
		cases, err = s.LastTries(ctx, start)
	}
	if errors.Is(err, isolate.ErrPasses) {
		err = fmt.Errorf("%w %d runs, so there is nothing to cure", err, start.Tally.Trials)
	}
	if err != nil {
		return Finding{}, err
	}
	c := cases[0]
	f := Finding{Signature: c.Failure.Signature(), Culprits: []selection.Pair{}}
	err = findCures(ctx, s, &c, &f)
	_, gone := errors.AsType[*isolate.NotRecurringError](err)
	if _, incurable := errors.AsType[*isolate.NoCureError](err); incurable || gone {
		return Finding{Logs: f.Logs}, err
	}
	f.Repro, f.Failures, f.Trials = s.Stored(c), c.Tally.Failures, c.Tally.Trials
	return finish(f, err)
}

func findCures(ctx context.Context, s *isolate.Search, c *lab.Case, f *Finding) (err error) {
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
		return s.CureRare(ctx, *c)
	}
	_, f.Logs, err = s.KeepLogs(ctx, *c)
	if err != nil {
		return err
	}
	steadied, err := s.Steady(ctx, *c)
	if err != nil {
		return err
	}
	var cause isolate.Cause
	if err = s.FindMethods(ctx, steadied.Case, &cause); err == nil {
		err = s.FindCures(ctx, steadied.Case, &cause)
	}
	f.Minimal, f.Cures, f.Notes = cause.Minimal, cause.Cures, slices.Concat(f.Notes, steadied.Notes, cause.Notes)
	f.Culprits = culpritsOfCures(s, cause)
	if err != nil {
		return err
	}
	if len(f.Cures) == 0 {
		return &isolate.NoCureError{Failure: c.Failure, Tried: "with each cure", Tally: c.Tally}
	}
	f.Passes, f.Minimal = f.Cures[0].Passes, f.Minimal || len(cause.Methods) == 0
	workaround, err := s.Workaround(ctx, *c, f.Cures)
	if workaround != nil {
		f.Command = workaround.Plain.Command.Line()
	}
	return err
}

// culpritsOfCures puts each cure of the catalog on the methods. Until there is
// one, the strongest stands for what is known.
func culpritsOfCures(s *isolate.Search, cause isolate.Cause) []selection.Pair {
	methods := cause.Methods
	if len(methods) == 0 {
		methods = []string{""}
	}
	culprits := []selection.Pair{}
	for _, cure := range cause.Cures {
		if len(cure.Sites) > 0 {
			culprits = append(culprits, cure.Sites...)
		} else if _, listed := s.Mode(cure.Mode); listed {
			culprits = append(culprits, lab.PairsOf(methods, cure.Mode)...)
		}
	}
	if len(culprits) == 0 {
		for _, mode := range s.StrongestCure() {
			culprits = append(culprits, lab.PairsOf(cause.Methods, mode.Name)...)
		}
	}
	return culprits
}
