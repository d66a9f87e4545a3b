package isolate

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness/clock"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// mostLessons bounds the runs of one condition from which a baseline keeps learning.
const mostLessons = 4

// fastClocks move any timer. The second is for the coarsest, and the first for a program whose deadlines that breaks.
var fastClocks = []catalog.Mode{
	{Name: "FastClock", Scope: catalog.ProcessWide, Env: map[string]string{clock.RateVariable: "20"}},
	{Name: "FastestClock", Scope: catalog.ProcessWide, Env: map[string]string{clock.RateVariable: "20000"}},
}

// LearnNoise returns a trusted case's baseline once it allows for what varies in that case's runs: with
// asIs by themselves, and then with a faster clock and the profile's other readings changed.
func (s *Search) LearnNoise(ctx context.Context, trusted lab.Case, asIs bool) (_ *trial.Baseline, err error) {
	given, baseline := trusted.Baseline, trusted.Baseline
	if asIs {
		if baseline, err = s.learnFrom(ctx, trusted, baseline); err != nil {
			return baseline, err
		}
	}
	readings := slices.DeleteFunc(slices.Clone(s.Profile.Variations), func(v engine.Variation) bool { return !v.Noise })
	trusted.Baseline = baseline
	suspects, err := s.screenVariations(ctx, trusted, append(readings, engine.Variation{Modes: fastClocks}))
	if err != nil {
		return baseline, err
	}
	var modes []catalog.Mode
	for _, variation := range suspects {
		modes = append(modes, variation.Modes...)
	}
	for _, lesson := range s.varied(trusted, modes) {
		lesson.Baseline = baseline
		learnt, err := s.Learn(ctx, lesson)
		if err := lab.UnlessRefused(err); err != nil {
			return baseline, err
		}
		// A test that fails only in such a run has missed a deadline, and is not flaky.
		baseline = learnt.WithTestsOf(baseline)
	}
	// Output that varies at all may do so in more ways.
	if asIs && baseline != given {
		return s.learnFrom(ctx, trusted, baseline)
	}
	return baseline, nil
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
