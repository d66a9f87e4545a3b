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
	if s.opts.Expect.Trials > 0 {
		s.rate = rateAfter(s.tally(s.original()).Plus(s.opts.Expect)).allowingChange()
	}
	return nil
}

// verify reports whether the culprits found are sufficient, and if they are,
// drops those that are not needed.
func (s *search) verify(ctx context.Context) (bool, error) {
	if holds, err := s.confirm(ctx, s.withFound(0)); !holds {
		return false, err
	}
	s.best = s.withFound(0)
	// The control has shown that a last culprit is needed.
	for i := 0; i < len(s.found) && len(s.found) > 1; i++ {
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
	return true, nil
}

// replaces reports whether a smaller set is sufficient too.
func (s *search) replaces(ctx context.Context, smaller subset) (bool, error) {
	if s.goal == toFail && s.background == 0 {
		failed, err := s.failsWithin(ctx, smaller, s.passesAgainst(s.withFound(0)))
		if !failed || err != nil {
			return false, err
		}
	}
	if holds, err := s.confirm(ctx, smaller); holds || err != nil {
		return holds, err
	}
	return false, s.screenMissedCure(ctx, smaller)
}

// confirm reruns a set, beside a control, to tell whether it is sufficient.
func (s *search) confirm(ctx context.Context, set subset) (bool, error) {
	if set.size() == 0 {
		return false, nil
	}
	if likely, err := s.seemsSufficient(ctx, set); !likely || err != nil {
		return false, err
	}
	failing, passing := set, subset{}
	if s.goal == toPass {
		failing, passing = passing, failing
	}
	contrast, follows, err := s.contrast(ctx, failing, passing)
	if !follows || err != nil {
		return false, err
	}
	if s.goal == toPass && s.background == 0 {
		passes := minCurePasses
		if s.opts.Deterministic {
			passes = deterministicRuns
		}
		if failed, err := s.failsWithin(ctx, set, max(passes, s.passesAgainst(s.original()))); failed || err != nil {
			return false, err
		}
	}
	s.control = contrast
	return true, nil
}

// seemsSufficient spares a control for a set that plainly is not.
func (s *search) seemsSufficient(ctx context.Context, set subset) (bool, error) {
	switch {
	case s.background > 0:
		failing, err := s.exceedsBackground(ctx, set)
		return failing == s.goal.fails(true), err
	case s.goal == toFail:
		return s.failsWithin(ctx, set, patience)
	}
	failed, err := s.failsWithin(ctx, set, s.passesAgainst(s.original()))
	return !failed, err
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
		passes++
		if failed {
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
