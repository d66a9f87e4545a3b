package stats

import (
	"math"
	"slices"
)

// maxExactPairs bounds the exact signed-rank test, whose cost is cubic.
const maxExactPairs = 256

// signedRankP is Wilcoxon's two-sided test that the differences centre on
// zero. Zeros say nothing about direction and are left out; ties are exact.
func signedRankP(differences []float64) float64 {
	nonzero := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	sizes := make([]float64, len(nonzero))
	for i, d := range nonzero {
		sizes[i] = math.Abs(d)
	}
	ranks := doubledRanks(sizes)
	var up, down int
	for i, d := range nonzero {
		if d > 0 {
			up += ranks[i]
		} else {
			down += ranks[i]
		}
	}
	return min(1, 2*signedRankNull(ranks, 2)(min(up, down)))
}

// signedRankNull is the distribution of the sum of a random subset of ranks,
// which lie step apart where untied.
func signedRankNull(ranks []int, step float64) null {
	var total int
	var squares float64
	for _, r := range ranks {
		total += r
		squares += float64(r) * float64(r)
	}
	if len(ranks) > maxExactPairs {
		return normalNull(float64(total)/2, squares/4, step)
	}
	ways := make([]float64, total+1)
	ways[0] = 1
	reach := 0
	for _, r := range ranks {
		for sum := reach; sum >= 0; sum-- {
			ways[sum+r] += ways[sum]
		}
		reach += r
	}
	return exactNull(ways)
}

// pairedShift returns the Hodges-Lehmann centre of the differences, which is
// the median of their pairwise means, and its interval at level alpha.
func pairedShift(differences []float64, alpha float64) (float64, *Interval) {
	n := len(differences)
	means := make([]float64, 0, n*(n+1)/2)
	ranks := make([]int, n)
	for i, d := range differences {
		ranks[i] = i + 1
		for _, e := range differences[i:] {
			means = append(means, (d+e)/2)
		}
	}
	slices.Sort(means)
	// The untied distribution can only widen the interval of tied data.
	k := tailLength(len(means), alpha, signedRankNull(ranks, 1))
	if k == 0 {
		return middle(means), nil
	}
	return middle(means), &Interval{means[k-1], means[len(means)-k]}
}
