package isolate

import (
	"context"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

// mostLessons bounds the runs of one condition from which a baseline keeps learning.
const mostLessons = 3

// LearnNoise returns a trusted case's baseline once it allows for what varies in that case's runs:
// with the profile's readings changed, such as the speed of the clock, and with asIs by themselves.
func (s *Search) LearnNoise(ctx context.Context, trusted lab.Case, asIs bool) (_ *trial.Baseline, err error) {
	var lessons []lab.Case
	for _, variation := range s.Profile.Variations {
		if variation.Noise {
			lessons = append(lessons, s.varied(trusted, variation.Modes)...)
		}
	}
	for asIs && len(lessons) < 2 {
		lessons = append(lessons, trusted)
	}
	baseline := trusted.Baseline
	for _, lesson := range lessons {
		if baseline, err = s.learnFrom(ctx, lesson, baseline); err != nil {
			break
		}
	}
	return baseline, err
}

// learnFrom reruns a case until it teaches a baseline nothing more.
func (s *Search) learnFrom(ctx context.Context, c lab.Case, baseline *trial.Baseline) (_ *trial.Baseline, err error) {
	for range mostLessons {
		c.Baseline = baseline
		if baseline, err = s.Learn(ctx, c); baseline == c.Baseline {
			break
		}
	}
	return baseline, lab.UnlessRefused(err)
}

// Relearn makes a new baseline from a trusted case. It is nil if the case does not pass.
func (s *Search) Relearn(ctx context.Context, trusted lab.Case) (good trial.Observation, _ *trial.Baseline, err error) {
	trusted.Baseline = nil
	good, trusted.Baseline, err = s.NewBaseline(ctx, trusted)
	if trusted.Baseline == nil {
		return good, nil, err
	}
	baseline, err := s.LearnNoise(ctx, trusted, true)
	return good, baseline, err
}

// Recheck holds what a stored case expects against trusted runs on this machine. If they all
// contradict it, as in another time zone, the case gets their baseline and one of them is returned.
func (s *Search) Recheck(ctx context.Context, c lab.Case) (lab.Case, *trial.Observation, error) {
	if c.Baseline.Compared() == "" {
		return c, nil, nil
	}
	s.Stage = "a trusted run"
	trusted := s.Trusted(c)
	trusted.Failure = trial.Observation{Outcome: trial.Mismatch}.Failure()
	contradictions, err := s.Streak(ctx, trusted, lab.SteadyRuns)
	if contradictions.Failures < lab.SteadyRuns || err != nil {
		return c, nil, lab.UnlessRefused(err)
	}
	good, baseline, err := s.Relearn(ctx, trusted)
	if baseline == nil {
		return c, nil, err
	}
	c.Baseline = baseline
	return c, &good, err
}
