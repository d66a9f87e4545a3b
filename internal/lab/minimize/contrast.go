package minimize

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Verdict says whether a failure follows something that was applied.
type Verdict int

const (
	// Open says that more runs are needed.
	Open Verdict = iota
	// Follows says that the target fails more often with the thing than without.
	Follows
	// Unrelated says that it fails about as often without.
	Unrelated
)

const (
	// BlameRisk bounds the chance of Follows for a thing that does not raise the failure rate.
	BlameRisk = 0.01
	// unrelatedOdds are the odds on equal rates that end a contrast.
	unrelatedOdds = 30
	// leastEffect is the factor by which a cause is expected to raise the rate.
	leastEffect = 3
)

// A Contrast counts runs with something applied, and interleaved runs without it.
// Leave out the run that raised the suspicion, since it was chosen for failing.
type Contrast struct {
	With, Without Tally
}

// Add counts one run.
func (t *Tally) Add(failed bool) {
	t.Trials++
	if failed {
		t.Failures++
	}
}

// Plus joins two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.Failures + other.Failures, t.Trials + other.Trials}
}

// Verdict may be asked after every run. If the thing applied does not raise the
// failure rate, the chance that it ever answers Follows is at most [BlameRisk].
// A failure that always comes with the thing and never without takes four runs
// of each, and one that comes half the time about sixteen. A target that
// seldom fails stays Open for long, so callers put a cap on the runs.
//
// The test divides the likelihood of the runs under a mixture of effects by
// their greatest likelihood under one common rate. For the true common rate
// that ratio is a martingale, so Ville's inequality bounds all looks at once.
func (c Contrast) Verdict() Verdict { return c.VerdictAt(BlameRisk) }

// VerdictAt is Verdict with another risk.
func (c Contrast) VerdictAt(risk float64) Verdict { return c.verdict(anyEffect, risk) }

// anyEffect expects most failures that have a cause to come on every run.
var anyEffect = func() rates {
	var r rates
	for i := range r {
		r[i] = 0.4 / (rateSteps - 1)
	}
	r[rateSteps-1] = 0.6
	return r
}()

// verdict takes a prior for the rate with the thing applied. Any prior that was
// fixed before these runs keeps the guarantee, and a good one saves runs.
func (c Contrast) verdict(withRate rates, risk float64) Verdict {
	const neverWithout = 0.7
	backgrounds := [...]float64{0.02, 0.05, 0.1, 0.2, 1.0 / leastEffect} // as shares of the rate with
	pooled := c.With.Plus(c.Without)
	var effect, equal []float64
	for step, weight := range withRate {
		rate := rateAt(step)
		with := math.Log(weight) + c.With.logLikelihood(rate)
		effect = append(effect, with+math.Log(neverWithout)+c.Without.logLikelihood(0))
		for _, share := range backgrounds {
			effect = append(effect, with+math.Log((1-neverWithout)/float64(len(backgrounds)))+c.Without.logLikelihood(share*rate))
		}
		equal = append(equal, math.Log(1.0/rateSteps)+pooled.logLikelihood(rate))
	}
	ofEffect := floats.LogSumExp(effect)
	switch {
	case c.With.rate() > c.Without.rate() && ofEffect-pooled.logLikelihood(pooled.rate()) >= -math.Log(risk):
		return Follows
	case c.Without.Failures > 1 && floats.LogSumExp(equal)-ofEffect >= math.Log(unrelatedOdds/(1-neverWithout)):
		return Unrelated
	}
	return Open
}

func (t Tally) rate() float64 { return float64(t.Failures) / float64(max(t.Trials, 1)) }

func (t Tally) logLikelihood(rate float64) float64 {
	sum := 0.0
	if t.Failures > 0 {
		sum += float64(t.Failures) * math.Log(rate)
	}
	if passes := t.Trials - t.Failures; passes > 0 {
		sum += float64(passes) * math.Log1p(-rate)
	}
	return sum
}
