package lab

import (
	"math"
	"time"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

// The policy of risk. Whatever is reported would come about by luck at most once in a
// hundred times ([minimize.BlameRisk]). How long runs take changes no standard of proof;
// it only bounds the search for a failure that has not been seen.
const (
	// Patience is how many runs miss a failure of one run in ten, at that risk.
	Patience = 44
	// SteadyRuns is how many failures in a row make a failure count as steady.
	SteadyRuns = 4
	// OtherSeeds are tried where a failure may depend on the runtime's seed.
	OtherSeeds = 12

	// A contrast ends undecided after mostPairs, or after quietPairs in which the suspect side
	// failed no more often than the other. A failure of one run in four shows in 19 of 20 such.
	mostPairs, quietPairs = 48, 11
	// Of the contrasts of one failure, thoroughContrasts get those pairs, and the others a quarter.
	thoroughContrasts = 3
)

// Timeout is the time that a run may take if the user has not said, given a passing run's.
// Stress slows a program many times over, most of all where it makes a hot method run
// interpreted, and a short program's time is mostly noise.
func Timeout(passing time.Duration) time.Duration {
	return (30*passing + 11*time.Second).Truncate(time.Second)
}

// TightTimeout is for a run that nothing depends on, and that is not worth waiting for
// if it is much slower than usual.
func TightTimeout(usual time.Duration) time.Duration { return 4*usual + 750*time.Millisecond }

// TimeoutOf is the time that a run of a case may take, or 0 for no limit.
func (o *Oracle) TimeoutOf(c Case) time.Duration {
	if longest := o.LongestPass(); c.Timeout() == 0 && longest > 0 {
		return Timeout(longest)
	}
	return c.Timeout()
}

// Affordable is how many runs fit into some seconds, from 1 to most.
func (o *Oracle) Affordable(seconds float64, most int) int {
	return max(1, min(most, int(seconds/max(o.LongestPass().Seconds(), 0.001))))
}

// Tries is how many passes show that a case no longer fails at its former rate.
func (o *Oracle) Tries(c Case) int {
	if o.Deterministic {
		return 1
	}
	return minimize.PassesToCure(c.Tally.Failures, c.Tally.Trials)
}

// Glance is the cheap policy, for a step whose mistakes only cost progress. It is
// how many runs miss a failure of a known rate one time in ten.
func Glance(rate minimize.Tally) int {
	const miss, most = 0.1, 24
	if rate.Failures == rate.Trials {
		return 1
	}
	share := float64(max(1, rate.Failures)) / float64(rate.Trials+1)
	return min(most, int(math.Ceil(math.Log(miss)/math.Log(1-share))))
}

// An Answer says whether a failure follows one side of a contrast.
type Answer string

// The answers.
const (
	Open      Answer = ""
	Follows   Answer = "follows"
	Unrelated Answer = "fails-anyway" // it comes on the other side too
	Undecided Answer = "too-rare"
)

// A Finding is the state of a contrast.
type Finding struct {
	Failure trial.Failure
	minimize.Contrast
	// Earlier counts the contrasts in which this failure was not shown to follow. All
	// but the first share one more risk, so that many tries do not add up to a false one.
	Earlier int
	// Persistent goes on for as long as the failure is too rare to tell.
	Persistent bool
}

// Answer may be asked after every pair of runs.
func (f Finding) Answer() Answer {
	risk, most, quiet := minimize.BlameRisk, mostPairs, quietPairs
	if f.Earlier > 0 {
		risk /= float64(f.Earlier * (f.Earlier + 1))
	}
	if f.Earlier >= thoroughContrasts {
		most, quiet = most/4, quiet/4+1
	}
	spent := f.With.Trials >= most || f.With.Trials >= quiet && f.With.Failures <= f.Without.Failures
	switch found := f.VerdictAt(risk); {
	case found == minimize.Follows:
		return Follows
	case found == minimize.Open && !spent:
		return Open
	case f.Without.Failures > 0:
		return Unrelated
	case f.Persistent:
		return Open
	}
	return Undecided
}
