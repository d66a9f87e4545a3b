package coverage

import (
	"slices"
	"sync"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// falseAlarm bounds the probability that a sound scheme is judged unsound.
const falseAlarm = 1e-6

// Analysis is how one scheme spreads the modes over a corpus.
type Analysis struct {
	Summary
	Modes []Rate `json:"modes"`
	// WorstPairs are a few of the most correlated, with those beyond chance first.
	WorstPairs []Pair `json:"worst_pairs"`
	// ApartPairs are a few of those that never meet, the least likely first.
	ApartPairs []Pair `json:"never_meet_pairs"`

	// Phi is the correlation of Modes[i] with Modes[j], with its sign. It is 0
	// where either is on for all methods or for none.
	Phi [][]float64 `json:"-"`
	// Covered is the share of (method, mode) pairs that have met by the end of
	// each round. It has RoundsToCover elements and ends at 1.
	Covered []float64 `json:"-"`
}

// Summary is the figures by which schemes are compared.
type Summary struct {
	Scheme catalog.Scheme `json:"scheme"`
	// Sound means that no rate and no pair is beyond chance.
	Sound             bool  `json:"sound"`
	RatesBeyondChance int   `json:"rates_beyond_chance"`
	Pairs             int   `json:"pairs"`
	PairsBeyondChance int   `json:"pairs_beyond_chance"`
	WorstPair         *Pair `json:"worst_pair,omitempty"`
	NeverMeet         int   `json:"never_meet"`
	// NeverMeetByChance is the mean of NeverMeet for a sound scheme.
	NeverMeetByChance float64 `json:"never_meet_by_chance"`
	Combinations      int     `json:"combinations"`
	// RoundsToCover counts from round 0, and leaves out modes of weight 0.
	RoundsToCover int `json:"rounds_to_cover"`
}

// Rate is how many methods a mode is on for.
type Rate struct {
	Name    string        `json:"name"`
	Weight  float64       `json:"weight"`
	Assumed bool          `json:"weight_assumed,omitempty"`
	Scope   catalog.Scope `json:"scope"`
	Enabled int           `json:"enabled"`
	// Forced marks a mode that JitStress=2 turns on whatever its weight.
	Forced       bool `json:"forced,omitempty"`
	BeyondChance bool `json:"beyond_chance"`
}

// AnalyzeSchemes analyses a corpus of distinct hashed names under every
// scheme, with the rest of the draw alike.
func AnalyzeSchemes(methods []string, modes []catalog.Mode, draw Draw) []Analysis {
	schemes := []catalog.Scheme{catalog.EnumXor, catalog.NameXor, catalog.XXHash}
	analyses := make([]Analysis, len(schemes))
	var group sync.WaitGroup
	for i, scheme := range schemes {
		draw := draw
		draw.Scheme = scheme
		group.Go(func() { analyses[i] = analyze(methods, modes, draw, falseAlarm) })
	}
	group.Wait()
	return analyses
}

func analyze(methods []string, modes []catalog.Mode, draw Draw, alpha float64) Analysis {
	s := draw.prepare(modes)
	keys := keysOf(s, methods)
	sets, combinations := decide(s, keys, modes)
	a := Analysis{Summary: Summary{Scheme: draw.Scheme}}

	var drawn []int // the modes that are drawn for each method
	for i, mode := range modes {
		a.Modes = append(a.Modes, Rate{Name: mode.Name, Weight: mode.Weight, Assumed: mode.Assumed, Scope: mode.Scope, Enabled: sets[i].Len()})
		if mode.Scope == catalog.PerMethod && mode.Weight > 0 {
			drawn = append(drawn, i)
		}
	}
	a.Pairs = len(drawn) * (len(drawn) - 1) / 2
	// Each rate and each pair has two tails, and all share alpha equally.
	limit := alpha / float64(2*max(1, len(drawn)+a.Pairs))
	for _, i := range drawn {
		rate := &a.Modes[i]
		rate.Forced = s.share(i) == 1 && rate.Weight < 100
		rate.BeyondChance = binomialTail(rate.Enabled, len(keys), s.share(i)) < limit
		if rate.BeyondChance {
			a.RatesBeyondChance++
		}
	}
	a.judgePairs(s, sets, drawn, len(keys), limit)
	a.Sound = a.RatesBeyondChance+a.PairsBeyondChance == 0

	slices.Sort(combinations)
	a.Combinations = len(slices.Compact(combinations))
	a.Covered = covered(s, keys, modes)
	a.RoundsToCover = len(a.Covered)
	return a
}

// covered is Analysis.Covered.
func covered(s scheme, keys []uint64, modes []catalog.Mode) []float64 {
	firsts := make([][]int, len(modes))
	inParallel(len(modes), func(i int) {
		switch {
		case modes[i].Weight == 0:
		case modes[i].Scope == catalog.PerMethod:
			firsts[i] = s.firstRounds(keys, i)
		default:
			firsts[i] = s.firstRounds([]uint64{s.key("")}, i)
			firsts[i][slices.Index(firsts[i], 1)] = len(keys)
		}
	})
	var met []float64
	total := 0.0
	for _, counts := range firsts {
		for round, count := range counts {
			if count > 0 {
				met = append(met, make([]float64, max(0, round+1-len(met)))...)
				met[round] += float64(count)
				total += float64(count)
			}
		}
	}
	soFar := 0.0
	for round, count := range met {
		soFar += count
		met[round] = soFar / total
	}
	return met
}
