package minimize

import "math"

const (
	// rateSteps is the size of the grid of failure rates: 0.05, 0.10, … 1.
	rateSteps = 20
	// cureRisk is the accepted chance that a failing set passes for a cure.
	cureRisk = 0.01
)

// rates holds a weight for each failure rate on the grid.
type rates [rateSteps]float64

func rateAt(step int) float64 { return float64(step+1) * (1.0 / rateSteps) }

// unknownRate is the prior: half of all failures occur on every run, and the
// others at any rate.
func unknownRate() rates {
	var r rates
	for i := range r {
		r[i] = 0.5 / (rateSteps - 1)
	}
	r[rateSteps-1] = 0.5
	return r
}

func (r rates) total() float64 {
	sum := 0.0
	for _, w := range r {
		sum += w
	}
	return sum
}

func (r rates) mean() float64 { return r.given(true).total() / r.total() }

func (r rates) times(factor float64) rates {
	for i := range r {
		r[i] *= factor
	}
	return r
}

func (r rates) plus(other rates) rates {
	for i, w := range other {
		r[i] += w
	}
	return r
}

// given multiplies each weight by the chance of the outcome at that rate.
func (r rates) given(failed bool) rates {
	for i := range r {
		r[i] *= chance(failed, rateAt(i))
	}
	return r
}

func chance(failed bool, rate float64) float64 {
	if failed {
		return rate
	}
	return 1 - rate
}

// rateAfter is the posterior of the failure rate of a set with this tally.
func rateAfter(t Tally) rates {
	// In logarithms, since the likelihood of a long tally underflows.
	r, peak := unknownRate(), math.Inf(-1)
	for i, w := range r {
		r[i] = math.Log(w) + float64(t.Failures)*math.Log(rateAt(i))
		if passes := t.Trials - t.Failures; passes > 0 {
			r[i] += float64(passes) * math.Log(1-rateAt(i))
		}
		peak = max(peak, r[i])
	}
	for i := range r {
		r[i] = math.Exp(r[i] - peak)
	}
	return r.times(1 / r.total())
}

// PassesToCure says how many passes in a row show that a change cured a target
// which had failed in failures of trials runs: with no cure, so many would come
// at most one time in a hundred. It allows for the doubt about a rate taken
// from few runs. Rates under 5% count as 5%, so the answer is at most 90.
func PassesToCure(failures, trials int) int {
	r := rateAfter(Tally{failures, trials})
	passes := 0
	for ; r.total() > cureRisk; passes++ {
		r = r.given(false)
	}
	return passes
}
