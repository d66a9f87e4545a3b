package main

import (
	"math"
	"math/rand/v2"
)

// A series is one benchmark's nights, and the nights on which its true steps begin.
type series struct {
	Values []float64
	steps  [][]int // one list for each opinion; a simulation has one
}

// simulate makes a suite's history, in which the first few benchmarks have a step
// of 9% to 30%, up or down, with at least four nights on each side.
//
// Noise is from 0.5% to 2.5%, and each night adds 0.5% of its own to all benchmarks.
// One value in fifty is 10% to 60% too high. A tenth of the benchmarks drift by up to 15%
// in all, and a twentieth wander by 0.3% a night. Another twentieth, which get no step,
// spend from a fifth to half of their nights on a level that is 10% to 40% higher.
func simulate(seed uint64, benchmarks, nights, stepped int) []series {
	rng := rand.New(rand.NewPCG(seed, 0))
	between := func(low, high float64) float64 { return low + (high-low)*rng.Float64() }
	machine := make([]float64, nights)
	for night := range machine {
		machine[night] = 0.005 * rng.NormFloat64()
	}
	suite := make([]series, benchmarks)
	for i := range suite {
		level, noise := between(-15, 0), between(0.005, 0.025)
		var drift, wander, upper, share, step float64
		switch kind := rng.Float64(); {
		case kind < 0.10:
			drift = between(-0.15, 0.15) / float64(nights)
		case kind < 0.15:
			wander = 0.003
		case kind < 0.20 && i >= stepped:
			upper, share = math.Log(between(1.1, 1.4)), between(0.2, 0.5)
		}
		at := -1
		if i < stepped {
			at, step = 4+rng.IntN(nights-7), math.Log(between(1.09, 1.3))*float64(1-2*rng.IntN(2))
			suite[i].steps = [][]int{{at}}
		}
		for night := range nights {
			level += drift + wander*rng.NormFloat64()
			if night == at {
				level += step
			}
			y := level + machine[night] + noise*rng.NormFloat64()
			if rng.Float64() < share {
				y += upper
			}
			if rng.Float64() < 0.02 {
				y += math.Log(between(1.1, 1.6))
			}
			suite[i].Values = append(suite[i].Values, math.Exp(y))
		}
	}
	return suite
}
