package reduce

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// firstTries finds a failure of one run in ten 99 times in 100.
	firstTries = 44
	// De-optimising a method stops it inlining, which brings more methods to light.
	mostListings = 4
	// A slower reference is worth this many times a run, and at least leastSecondOpinion.
	secondOpinionFactor = 5
	leastSecondOpinion  = 4 * time.Second
	// learningRuns of a reference show what varies in its output by itself.
	learningRuns = 3
)

// ErrPasses is a program in which no failure was seen.
var ErrPasses = errors.New("the target passed")

// A Start is a program that may fail by itself, and what it should print.
type Start struct {
	// Case has no signature yet.
	Case
	// Reference is the stress under which the baseline was made, if there is one.
	Reference string
	// Good is a run under the reference, if one passed.
	Good *trial.Observation

	first   *trial.Observation // a run that is yet to be judged
	trusted Case
	learnt  int // further runs of the reference
}

// Begin runs a program once under any forced stress, and learns what it should
// print from the slowest reference that is still quick.
func (s *Search) Begin(ctx context.Context, forced trial.Stress) (*Start, error) {
	s.Stage = "a trusted run"
	h, request := s.Subject.Harness, s.Subject.Request
	request.Baseline, request.Stress = nil, forced
	start := &Start{Case: Case{Repro: h.Repro(s.Subject.Catalog.Names, request, trial.Observation{Outcome: trial.Pass})}}
	start.Command = h.Command
	references := s.References()
	if len(references) > 0 {
		// This comes first, so that a program that hangs by itself gets a timeout.
		if err := s.trust(ctx, start, start.With(references[0]), references[0].Name); err != nil {
			return nil, err
		}
	}
	x := s.Experiment(start.Case)
	x.Stress, x.ListMethods = request.Stress, len(references) == 0
	first, err := s.Lab.Observe(ctx, x)
	if err != nil {
		return nil, err
	}
	// As pairs, forced modes no longer beat a cure that masks them.
	start.Stress, start.first = request.Stress.Only(first.Applied), &first
	switch {
	case len(references) == 0:
		err = s.trustDeoptimized(ctx, start, first.Methods)
	case first.Outcome == trial.Pass || first.Outcome == trial.Mismatch:
		err = s.secondOpinion(ctx, start, references[1:])
	}
	return start, err
}

// trust takes the baseline from a case that passes, unless the case agrees with
// the baseline that there is.
func (s *Search) trust(ctx context.Context, start *Start, trusted Case, name string) error {
	good, baseline, err := s.Lab.NewBaseline(ctx, s.Experiment(trusted))
	if baseline == nil || start.Baseline != nil && good.Outcome != trial.Mismatch {
		return err
	}
	trusted.TimeoutSeconds = start.TimeoutSeconds
	start.Baseline, start.Reference, start.Good, start.trusted, start.learnt = baseline, name, &good, trusted, 0
	if start.first != nil && start.first.CanBeBaseline() {
		start.first = nil // it was judged by another baseline
	}
	return nil
}

// secondOpinion asks the slower references, since the fastest has a compiler too.
func (s *Search) secondOpinion(ctx context.Context, start *Start, references []catalog.Mode) error {
	if err := s.learn(ctx, start, 1); err != nil {
		return err
	}
	limit := max(leastSecondOpinion, secondOpinionFactor*s.Lab.LongestPass())
	for _, mode := range references {
		slower := start.Unstressed().With(mode)
		slower.TimeoutSeconds = limit.Seconds()
		if err := s.trust(ctx, start, slower, mode.Name); err != nil && !lab.Refused(err) {
			return err
		}
	}
	return nil
}

// learn reruns the reference until it has had so many more runs.
func (s *Search) learn(ctx context.Context, start *Start, runs int) error {
	for ; start.Good != nil && start.learnt < runs; start.learnt++ {
		start.trusted.Baseline = start.Baseline
		_, learnt, err := s.Lab.Learn(ctx, s.Experiment(start.trusted))
		if err != nil {
			return err
		}
		if learnt != start.Baseline && start.first != nil && start.first.CanBeBaseline() {
			start.first = nil
		}
		start.Baseline = learnt
	}
	return nil
}

// trustDeoptimized stands in for a reference with the strongest cure on every method.
func (s *Search) trustDeoptimized(ctx context.Context, start *Start, methods []string) error {
	strongest, known := s.strongestCure()
	if !known || len(methods) == 0 {
		return nil
	}
	methods, err := s.allMethods(ctx, start.Case, strongest, methods)
	if err != nil {
		return err
	}
	return s.trust(ctx, start, start.With(strongest, methods...), strongest.Name+" on every method")
}

// allMethods de-optimises the known methods until no new one shows.
func (s *Search) allMethods(ctx context.Context, c Case, strongest catalog.Mode, methods []string) ([]string, error) {
	methods = byHash(methods)
	for range mostListings {
		seen, err := s.Lab.Observe(ctx, s.listing(c.With(strongest, methods...)))
		if err != nil {
			return nil, err
		}
		known := len(methods)
		methods = byHash(slices.Concat(methods, seen.Methods))
		if len(methods) == known {
			break
		}
	}
	return methods, nil
}

// FirstFailure runs the program up to so many more times, until it fails. It
// returns a case for each failure of that run, or else [ErrPasses].
func (s *Search) FirstFailure(ctx context.Context, start *Start, tries int) ([]Case, trial.Observation, error) {
	s.Stage = "a first failure"
	for range tries {
		seen, err := s.nextRun(ctx, start)
		if err != nil {
			return nil, seen, err
		}
		if seen.Outcome == trial.Pass {
			start.Tally.Add(false)
			continue
		}
		var cases []Case
		for _, failure := range seen.Failures() {
			c := start.Case
			c.Signature, c.TestCase, c.Seconds = failure.Signature, failure.TestCase, seen.Metrics[trial.ElapsedSeconds]
			c.Tally = start.Tally.Plus(minimize.Tally{Failures: 1, Trials: 1})
			if seen.Outcome == trial.Timeout {
				c.TimeoutSeconds = s.Experiment(c).Timeout.Seconds()
			}
			cases = append(cases, c)
		}
		return cases, seen, nil
	}
	return nil, trial.Observation{}, ErrPasses
}

// nextRun lets the reference show what varies in its output, before it calls any wrong.
func (s *Search) nextRun(ctx context.Context, start *Start) (trial.Observation, error) {
	for {
		if start.first == nil {
			seen, err := s.Lab.Observe(ctx, s.Experiment(start.Case))
			if err != nil {
				return seen, err
			}
			start.first = &seen
		}
		var err error
		switch start.first.Outcome {
		case trial.Pass:
		case trial.Mismatch:
			err = s.learn(ctx, start, learningRuns)
		default:
			// The runs that pass are judged by this baseline too.
			err = s.learn(ctx, start, 1)
		}
		if err != nil {
			return trial.Observation{}, err
		}
		if seen := start.first; seen != nil {
			start.first = nil
			return *seen, nil
		}
	}
}
