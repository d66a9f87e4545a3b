package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// doubledRanks returns twice each value's rank, counting from 1. Tied values
// share the mean of their ranks, which doubling keeps whole.
func doubledRanks(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	ranks := make([]int, len(values))
	for start := 0; start < len(order); {
		end := start + 1
		for end < len(order) && values[order[end]] == values[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = start + 1 + end
		}
		start = end
	}
	return ranks
}

// A null is the distribution of a whole-numbered rank statistic when nothing
// has changed, as the function P(statistic ≤ k).
type null func(k int) float64

// exactNull takes the number of arrangements that give each value.
func exactNull(ways []float64) null {
	cumulative := make([]float64, len(ways))
	total := 0.0
	for k, w := range ways {
		total += w
		cumulative[k] = total
	}
	return func(k int) float64 { return cumulative[min(k, len(ways)-1)] / total }
}

// normalNull stands in for samples too large to count. The statistic moves in
// steps of the given size, half of which is the continuity correction.
func normalNull(mean, variance, step float64) null {
	return func(k int) float64 {
		if variance == 0 {
			return 1
		}
		return distuv.UnitNormal.CDF((float64(k) + step/2 - mean) / math.Sqrt(variance))
	}
}

// tailLength returns how many of the values 0, 1, … limit-1 of a statistic fit
// in one tail of a two-sided test at level alpha. An interval drops one fewer
// than that from each end of its ordered estimates; zero means that no
// interval exists.
func tailLength(limit int, alpha float64, cdf null) int {
	return sort.Search(limit, func(k int) bool { return cdf(k) > alpha/2 })
}

// Correlate returns Spearman's rank correlation of x and y, and the two-sided
// chance of one so strong between unrelated samples, by the normal
// approximation. A constant sample correlates with nothing.
func Correlate(x, y []float64) (rho, p float64) {
	rho = stat.Correlation(floats(doubledRanks(x)), floats(doubledRanks(y)), nil)
	if math.IsNaN(rho) {
		return 0, 1
	}
	return rho, 2 * distuv.UnitNormal.CDF(-math.Abs(rho)*math.Sqrt(float64(len(x)-1)))
}

func floats(ints []int) []float64 {
	out := make([]float64, len(ints))
	for i, v := range ints {
		out[i] = float64(v)
	}
	return out
}
