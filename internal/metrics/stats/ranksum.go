package stats

import (
	"math"
	"slices"
)

// maxExactCrossPairs bounds len(a)×len(b) in the exact Mann-Whitney test:
// fifty values a side.
const maxExactCrossPairs = 2500

// rankSumP is the two-sided Mann-Whitney test that a and b come from one
// distribution. With ties and unequal sizes the statistic is not symmetric, so
// it doubles the smaller of the two tails.
func rankSumP(a, b []float64) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	ranks := doubledRanks(slices.Concat(a, b))
	mirrored := make([]int, len(ranks))
	for i, r := range ranks {
		mirrored[i] = 2*(len(ranks)+1) - r
	}
	lowerTail := func(ranks []int) float64 {
		sum := 0
		for _, r := range ranks[:len(a)] {
			sum += r
		}
		return rankSumNull(ranks, len(a), 2)(sum)
	}
	return min(1, 2*lowerTail(ranks), 2*lowerTail(mirrored))
}

// rankSumNull is the distribution of the sum of n ranks drawn at random, which
// lie step apart where untied. It is cheapest when n is the smaller side.
func rankSumNull(ranks []int, n int, step float64) null {
	if n*(len(ranks)-n) > maxExactCrossPairs {
		return rankSumNormal(ranks, n, step)
	}
	ascending := slices.Sorted(slices.Values(ranks))
	// ways[k][sum] counts the choices of k of the ranks so far. Only sums from
	// least[k] to most[k] occur.
	ways := make([][]float64, n+1)
	least, most := make([]int, n+1), make([]int, n+1)
	ways[0] = []float64{1}
	for k := 1; k <= n; k++ {
		least[k] = least[k-1] + ascending[k-1]
		ways[k] = make([]float64, len(ways[k-1])+ascending[len(ranks)-k])
	}
	for i, r := range ascending {
		stillNeeded := n - (len(ranks) - 1 - i)
		for k := min(i+1, n); k >= max(1, stillNeeded); k-- {
			to := ways[k][least[k-1]+r:]
			for sum, w := range ways[k-1][least[k-1] : most[k-1]+1] {
				to[sum] += w
			}
			most[k] = most[k-1] + r
		}
	}
	return exactNull(ways[n])
}

func rankSumNormal(ranks []int, n int, step float64) null {
	all, drawn := float64(len(ranks)), float64(n)
	mean := step * (all + 1) / 2
	squares := 0.0
	for _, r := range ranks {
		squares += (float64(r) - mean) * (float64(r) - mean)
	}
	return normalNull(drawn*mean, drawn*(all-drawn)*squares/(all*(all-1)), step)
}

// unpairedShift returns the Hodges-Lehmann shift from a to b, which is the
// median of all differences b[j]-a[i], and its interval at level alpha.
func unpairedShift(a, b []float64, alpha float64) (float64, *Interval) {
	a, b = sorted(a), sorted(b)
	count := len(a) * len(b)
	shift := (nthDifference(a, b, (count-1)/2) + nthDifference(a, b, count/2)) / 2

	ranks := make([]int, len(a)+len(b))
	for i := range ranks {
		ranks[i] = i + 1
	}
	n := min(len(a), len(b))
	sums := rankSumNull(ranks, n, 1)
	k := tailLength(count, alpha, func(u int) float64 { return sums(u + n*(n+1)/2) })
	if k == 0 {
		return shift, nil
	}
	return shift, &Interval{nthDifference(a, b, k-1), nthDifference(a, b, count-k)}
}

// nthDifference returns the nth smallest, from 0, of all b[j]-a[i] for sorted
// a and b. It bisects on the value, so that long samples need no table of
// every difference.
func nthDifference(a, b []float64, n int) float64 {
	low, high := b[0]-a[len(a)-1], b[len(b)-1]-a[0]
	for low < high {
		pivot := low + (high-low)/2
		if pivot >= high {
			pivot = low
		}
		atMost, below, above := 0, math.Inf(-1), math.Inf(1)
		j := 0
		for _, x := range a {
			for j < len(b) && b[j]-x <= pivot {
				j++
			}
			atMost += j
			if j > 0 {
				below = max(below, b[j-1]-x)
			}
			if j < len(b) {
				above = min(above, b[j]-x)
			}
		}
		if atMost > n {
			high = below
		} else {
			low = above
		}
	}
	return low
}
