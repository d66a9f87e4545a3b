package minimize

import (
	"context"
	"slices"
)

const (
	// patience is how many passes in a row give up on a failure. One that
	// occurs on a tenth of runs is missed one time in a hundred.
	patience = 44
	// rateFailures is how many failures a measurement of a rate waits for.
	rateFailures = 5
	// minCurePasses is asked of a cure even if the target always failed: the
	// cure may have exposed a rarer bug. It finds one of 20% with 99% certainty.
	minCurePasses = 21
	// deterministicRuns is how often the answer is run on a deterministic target.
	deterministicRuns = 3
)

// reproduce makes sure that there is a failure to search for.
func (s *search) reproduce(ctx context.Context) error {
	tries := patience
	if s.opts.Deterministic {
		tries = deterministicRuns
	}
	failed, err := s.failsWithin(ctx, s.original(), tries)
	if err != nil {
		return err
	}
	if !failed {
		return ErrNeverFails
	}
	if s.goal == toPass {
		// A cure has no failure rate of its own to be judged by.
		if _, err := s.measure(ctx, s.original()); err != nil {
			return err
		}
	}
	s.rate = rateAfter(s.tally(s.original()))
	return nil
}

// verify reports whether the culprits found are sufficient, and if they are,
// drops those that are not needed.
func (s *search) verify(ctx context.Context) (bool, error) {
	if holds, err := s.confirm(ctx, s.withFound(0)); !holds {
		return false, err
	}
	s.best = s.withFound(0)
	for i := 0; i < len(s.found); i++ {
		rest := slices.Delete(slices.Clone(s.found), i, i+1)
		needless, err := s.replaces(ctx, newSubset(0, rest))
		if err != nil {
			return false, err
		}
		if needless {
			// The dropped item may have been all that made another one needed.
			s.found, i = rest, -1
		}
		s.best = s.withFound(0)
	}
	if len(s.found) == 0 {
		return true, ErrNeedsNothing
	}
	return true, nil
}

// replaces reports whether a smaller set is sufficient too.
func (s *search) replaces(ctx context.Context, smaller subset) (bool, error) {
	if s.goal == toFail {
		failed, err := s.failsWithin(ctx, smaller, s.passesAgainst(s.withFound(0)))
		if !failed {
			return false, err
		}
	}
	return s.confirm(ctx, smaller)
}

// confirm reruns a set to tell whether it is sufficient.
func (s *search) confirm(ctx context.Context, set subset) (bool, error) {
	if s.goal == toFail {
		return s.measure(ctx, set)
	}
	passes := minCurePasses
	if s.opts.Deterministic {
		passes = deterministicRuns
	}
	failed, err := s.failsWithin(ctx, set, max(passes, s.passesAgainst(s.original())))
	return !failed && err == nil, err
}

// passesAgainst is how many passes show that a set lacks this set's failure.
func (s *search) passesAgainst(failing subset) int {
	if s.opts.Deterministic {
		return 1
	}
	t := s.tally(failing)
	return PassesToCure(t.Failures, t.Trials)
}

// measure reruns a set until its failure rate is roughly known. It reports
// false if the set stops failing first.
func (s *search) measure(ctx context.Context, set subset) (bool, error) {
	for passes := 0; passes < patience; {
		if t := s.tally(set); t.Failures >= rateFailures || s.opts.Deterministic && t.Failures >= deterministicRuns {
			return true, nil
		}
		failed, err := s.try(ctx, set)
		if err != nil {
			return false, err
		}
		if passes++; failed {
			passes = 0
		}
	}
	return false, nil
}

// failsWithin runs a set until it has failed or has had this many runs,
// counting earlier ones.
func (s *search) failsWithin(ctx context.Context, set subset, trials int) (bool, error) {
	for {
		if t := s.tally(set); t.Failures > 0 || t.Trials >= trials {
			return t.Failures > 0, nil
		}
		if _, err := s.try(ctx, set); err != nil {
			return false, err
		}
	}
}
