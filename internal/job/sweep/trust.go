package sweep

import (
	"context"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

// trusted is the program in the way that the baseline is learnt from.
func (t *testRun) trusted() lab.Case {
	c := t.roundCase(0, trial.Failure{}).Unstressed()
	c.Stress = trial.Stress{}.Only(nil)
	if reference, known := t.search.Mode(t.history.trusts); known {
		return c.With(reference)
	}
	return c
}

// learnNoise has the baseline allow for what varies in trusted runs. Where those are plain
// ones, it has had its reruns, and another might be one in which the JIT goes wrong.
func (t *testRun) learnNoise(ctx context.Context) error {
	learnt, err := t.search.LearnNoise(ctx, t.trusted(), t.history.trusts != "")
	if err != nil {
		return err
	}
	return t.record(entry{Learnt: learnt, KnowsNoise: true})
}

// askReferences replaces the baseline of the first plain run by that of a run with the optimiser
// off. The fastest reference has a compiler too, so if it disagrees, a slower one has the last word.
// One that does not pass, or takes too long, leaves the plain runs to be trusted.
func (t *testRun) askReferences(ctx context.Context, plain trial.Observation) error {
	limit := isolate.SecondOpinion(time.Duration(plain.Metrics[trial.CPUSeconds]*float64(time.Second)) + t.slowestBaseline())
	for _, reference := range t.search.References() {
		c := t.trusted().Unstressed().With(reference)
		c.TimeoutSeconds, c.Baseline = limit.Seconds(), nil
		_, baseline, err := t.search.NewBaseline(ctx, c)
		if baseline == nil {
			return lab.UnlessRefused(err)
		}
		if t.history.trusts != "" {
			// The faster reference stands unless this one sides with the plain run.
			c.Baseline = baseline
			if baseline, err = t.search.LearnNoise(ctx, c, true); err != nil || baseline.Differs(plain) {
				return err
			}
		}
		if err := t.record(entry{Learnt: baseline, Trusts: reference.Name}); err != nil {
			return err
		}
		if err := t.learnNoiseIfNeeded(ctx, plain); err != nil || !t.history.learnt.Differs(plain) {
			return err
		}
	}
	return nil
}

func (t *testRun) learnNoiseIfNeeded(ctx context.Context, plain trial.Observation) error {
	if t.history.knowsNoise || !t.history.learnt.Differs(plain) {
		return nil
	}
	return t.learnNoise(ctx)
}

// learnFromPlain returns the baseline of some plain runs, where nothing better can be trusted.
// One run that differs from all the others may be wrong, and so teaches nothing.
func learnFromPlain(known *trial.Baseline, runs []trial.Observation) *trial.Baseline {
	var strict []*trial.Baseline
	for odd := range runs {
		if len(runs) == firstBaselines && len(runs[0].Tests) == 0 {
			others := slices.Delete(slices.Clone(runs), odd, odd+1)
			if baseline := trial.NewBaseline(others[0]).Learn(others[1]); baseline.Differs(runs[odd]) {
				strict = append(strict, baseline)
			}
		}
	}
	if len(strict) == 1 {
		return strict[0]
	}
	return known.Learn(runs[len(runs)-1])
}
