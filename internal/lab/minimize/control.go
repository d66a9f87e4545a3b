package minimize

import (
	"context"
	"errors"
	"math"
)

const (
	// mostPairs ends a contrast. It is enough for a failure of one run in twenty.
	mostPairs = 250
	// A contrast is futile once both sides fail, after futilePairs, at rates this close,
	// or after twice as many if the rate is not even doubled.
	futilePairs = 50
	futileGap   = 0.05
	// leastPairs keeps a streak of luck from ending a contrast of flaky sets as Unrelated.
	leastPairs = 12
	// A search is suspect once it has made rareAfter runs and puts the failure rate under rareRate.
	rareAfter = 40
	rareRate  = 0.15
	// After longAfter runs it is suspect at any rate.
	longAfter = 220
	// screenFailures is how many failures a screening would expect, if the
	// opposite set failed as often as the others. It misses them 2% of the time.
	screenFailures = 4
	mostScreenRuns = 300
	// A long search among rare failures gives half its runs to the opposite set, up to
	// mostWatchRuns. A rate of 2% stays hidden for so long once in ten thousand times.
	watchRate     = 0.025
	mostWatchRuns = 450
)

// errOppositeFailed interrupts an attempt.
var errOppositeFailed = errors.New("a set that should pass has failed")

// contrast alternates fresh runs of two sets, and reports whether the first
// fails more often.
func (s *search) contrast(ctx context.Context, failing, passing subset) (Contrast, bool, error) {
	if s.opts.Deterministic {
		if c, follows, err := s.quickContrast(ctx, failing, passing); follows || err != nil {
			return c, follows, err
		}
	}
	var c Contrast
	prior := s.rate.times(0.8).plus(anyEffect.times(0.2))
	for passes := 0; c.With.Trials < mostPairs && passes < 2*patience; {
		failed, err := s.try(ctx, failing)
		if err != nil {
			return c, false, err
		}
		c.With.Add(failed)
		passes++
		if failed {
			passes = 0
		}
		if c.verdict(prior, BlameRisk) == Follows {
			return c, true, nil
		}
		failed, err = s.try(ctx, passing)
		if err != nil {
			return c, false, err
		}
		c.Without.Add(failed)
		if failed && s.background == 0 {
			break // a cure that is none
		}
		verdict := c.verdict(prior, BlameRisk)
		unrelated := verdict == Unrelated && (c.With.Trials >= leastPairs || c.Without.Failures == c.Without.Trials)
		if verdict == Follows || unrelated || c.futile() {
			return c, verdict == Follows, nil
		}
	}
	return c, false, nil
}

func (c Contrast) futile() bool {
	with, without := c.With.rate(), c.Without.rate()
	return without > 0 && (c.With.Trials >= futilePairs && with-without < futileGap || c.With.Trials >= 2*futilePairs && with < 2*without)
}

// quickContrast wants four failures among three passes, which a target that
// ignores the items gives at most once in 119 tries, at any rate. The run that
// first tried the failing set alone counts as one.
func (s *search) quickContrast(ctx context.Context, failing, passing subset) (Contrast, bool, error) {
	c := Contrast{With: Tally{1, 1}}
	if s.tally(failing).Failures == 0 {
		return c, false, nil
	}
	for range deterministicRuns {
		failed, err := s.try(ctx, passing)
		if failed || err != nil {
			return c, false, err
		}
		c.Without.Add(false)
		failed, err = s.try(ctx, failing)
		if !failed || err != nil {
			return c, false, err
		}
		c.With.Add(true)
	}
	return c, true, nil
}

// screenIfRare looks for a failure of the opposite set, if failing sets seem to
// fail at so low a rate that they may be failing by themselves.
func (s *search) screenIfRare(ctx context.Context, rate float64) error {
	others := Tally{s.overall.Failures, s.overall.Trials - s.tally(s.opposite()).Trials}
	if others.Trials < rareAfter || rate >= rareRate && others.Trials < longAfter {
		return nil
	}
	return s.screen(ctx, min(others.rate(), rate/2))
}

// watchOpposite catches what a screening missed by luck, which would otherwise
// leave the search to wander for thousands of runs.
func (s *search) watchOpposite(ctx context.Context) error {
	if s.background > 0 || s.runs < 2*longAfter || s.overall.rate() >= watchRate {
		return nil
	}
	opposite := s.opposite()
	for s.tally(opposite).Trials < min(s.runs/2, mostWatchRuns) {
		failed, err := s.runOnce(ctx, opposite)
		if err != nil {
			return err
		}
		if failed {
			return errOppositeFailed
		}
	}
	return nil
}

// afterMiss prepares to search again when an answer did not hold.
func (s *search) afterMiss(ctx context.Context) error {
	if s.background > 0 {
		return s.reweighBackground(ctx)
	}
	s.rate = unknownRate()
	return s.screenMissedCure(ctx, s.withFound(0))
}

// screenMissedCure looks for a background rate behind a cure that nearly held.
func (s *search) screenMissedCure(ctx context.Context, cure subset) error {
	missed := s.tally(cure)
	if s.goal == toFail || missed.Failures == 0 || missed.rate() > s.tally(s.original()).rate()/2 {
		return nil
	}
	// The runs of a cure stop at its first failure, which overstates the rate.
	return s.screen(ctx, missed.Plus(Tally{Trials: leastPairs}).rate())
}

// screen runs the opposite set often enough to see it fail at this rate.
func (s *search) screen(ctx context.Context, rate float64) error {
	if s.background > 0 {
		return nil
	}
	_, err := s.failsWithin(ctx, s.opposite(), int(min(screenFailures/rate, mostScreenRuns)))
	return err
}

// weighBackground decides what a failure of the opposite set means. It returns
// nil if the items still make a difference, with the search ready to start again.
func (s *search) weighBackground(ctx context.Context) error {
	s.opts.Deterministic = false
	s.startOver()
	s.rate = anyEffect
	if s.items == 0 {
		return s.noDifference()
	}
	contrast, follows, err := s.contrast(ctx, s.original(), s.opposite())
	if err != nil {
		return err
	}
	s.control = contrast
	if !follows {
		return s.noDifference()
	}
	return s.reweighBackground(ctx)
}

// reweighBackground measures both rates better, since a search that has them wrong is long.
func (s *search) reweighBackground(ctx context.Context) error {
	for range 2 * leastPairs {
		for _, set := range []subset{s.original(), s.opposite()} {
			if _, err := s.try(ctx, set); err != nil {
				return err
			}
		}
	}
	s.control = Contrast{With: s.tally(s.original()), Without: s.tally(s.opposite())}
	if s.control.Verdict() != Follows {
		return s.noDifference()
	}
	s.startOver()
	return nil
}

// startOver drops the culprits, which may be luck where any set can fail. The
// background is put on the high side, since too low a one misleads the search.
func (s *search) startOver() {
	original, opposite := s.tally(s.original()), s.tally(s.opposite())
	s.found, s.best = nil, subset{prefix: s.items}
	s.rate = rateAfter(original)
	s.background = min(opposite.Plus(Tally{1, 2}).rate(), s.rate.mean()/2)
}

func (s *search) noDifference() error {
	if s.goal == toPass {
		return ErrNoCure
	}
	s.best = subset{}
	return ErrNeedsNothing
}

// exceedsBackground tells whether a set fails at the original's rate or at the
// background's, by Wald's sequential test.
func (s *search) exceedsBackground(ctx context.Context, set subset) (bool, error) {
	const odds = 100
	high := min(s.tally(s.original()).rate(), 0.9)
	for {
		t := s.tally(set)
		evidence := t.logLikelihood(high) - t.logLikelihood(s.background)
		if math.Abs(evidence) >= math.Log(odds) || t.Trials >= 2*patience {
			return evidence > 0, nil
		}
		if _, err := s.try(ctx, set); err != nil {
			return false, err
		}
	}
}
