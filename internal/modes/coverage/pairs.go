package coverage

import (
	"cmp"
	"math"
	"slices"
)

const pairsListed = 5

// Pair is how often two modes are on for the same method.
type Pair struct {
	A string `json:"a"`
	B string `json:"b"`
	// Phi is the size of their correlation, from 0 if they are independent to 1
	// if one decides the other. It has no sign, so that a bound on it holds for
	// modes that shun each other too.
	Phi  float64 `json:"phi"`
	Both int     `json:"both"`
	// Expected is the mean of Both for independent modes with these counts.
	Expected     float64 `json:"expected"`
	BeyondChance bool    `json:"beyond_chance"`
}

// judgePairs tests every pair of the drawn modes over n methods.
func (a *Analysis) judgePairs(s scheme, sets []Set, drawn []int, n int, limit float64) {
	a.Phi = make([][]float64, len(sets))
	for i, mode := range a.Modes {
		a.Phi[i] = make([]float64, len(sets))
		if mode.varies(n) {
			a.Phi[i][i] = 1
		}
	}
	a.WorstPairs, a.ApartPairs = []Pair{}, []Pair{}
	for at, i := range drawn {
		for _, j := range drawn[at+1:] {
			pair := newPair(a.Modes[i], a.Modes[j], sets[i].shared(sets[j]), n, limit)
			a.Phi[i][j] = math.Copysign(pair.Phi, float64(pair.Both)-pair.Expected)
			a.Phi[j][i] = a.Phi[i][j]
			a.NeverMeetByChance += math.Pow(1-s.share(i)*s.share(j), float64(n))
			if pair.BeyondChance {
				a.PairsBeyondChance++
			}
			if pair.Both == 0 {
				a.NeverMeet++
				a.ApartPairs = keepFirst(a.ApartPairs, pair, byExpected)
			}
			if !a.Modes[i].varies(n) || !a.Modes[j].varies(n) {
				continue
			}
			a.WorstPairs = keepFirst(a.WorstPairs, pair, byVerdict)
			if a.WorstPair == nil || byCorrelation(pair, *a.WorstPair) < 0 {
				a.WorstPair = new(pair)
			}
		}
	}
}

func (r Rate) varies(methods int) bool { return r.Enabled > 0 && r.Enabled < methods }

func newPair(a, b Rate, both, methods int, limit float64) Pair {
	n, onA, onB := float64(methods), float64(a.Enabled), float64(b.Enabled)
	pair := Pair{A: a.Name, B: b.Name, Both: both, Expected: onA * onB / n}
	if a.varies(methods) && b.varies(methods) {
		spread := math.Sqrt((onA * (n - onA)) * (onB * (n - onB)))
		pair.Phi = min(1, math.Abs(float64(both)*n-onA*onB)/spread)
		pair.BeyondChance = hypergeometricTail(both, a.Enabled, b.Enabled, methods) < limit
	}
	return pair
}

// keepFirst adds a pair to a sorted list that is cut off at pairsListed.
func keepFirst(list []Pair, pair Pair, order func(a, b Pair) int) []Pair {
	at := len(list)
	for at > 0 && order(pair, list[at-1]) < 0 {
		at--
	}
	list = slices.Insert(list, at, pair)
	return list[:min(len(list), pairsListed)]
}

func byExpected(a, b Pair) int { return cmp.Compare(b.Expected, a.Expected) }

func byCorrelation(a, b Pair) int { return cmp.Compare(b.Phi, a.Phi) }

func byVerdict(a, b Pair) int {
	switch {
	case a.BeyondChance == b.BeyondChance:
		return byCorrelation(a, b)
	case a.BeyondChance:
		return -1
	}
	return 1
}
