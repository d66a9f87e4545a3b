// Package stats holds the statistics behind variance, compare and trend. It does no
// I/O. Run times are skewed and GC counts tie, so every test and interval of samples
// is built on ranks, and drops no value. Only [FindSteps] assumes a shape of noise.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the chance of a false alarm that tests allow, and the chance that
// an interval misses.
const Alpha = 0.05

// An Interval is a confidence interval. Its ends are always finite; where too
// few values exist for one, it is absent.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Summary describes one sample.
type Summary struct {
	N      int     `json:"n"`
	Min    float64 `json:"min"`
	Median float64 `json:"median"`
	// MedianInterval needs six values.
	MedianInterval *Interval `json:"median_interval,omitempty"`
	Max            float64   `json:"max"`
	Stdev          float64   `json:"stdev"`
	// MAD is the median absolute deviation from the median, unscaled.
	MAD float64 `json:"mad"`
}

// Summarize describes values, of which there must be at least one.
func Summarize(values []float64) Summary {
	s := sorted(values)
	n := len(s)
	sum := Summary{N: n, Min: s[0], Median: middle(s), Max: s[n-1]}
	if sum.Min != sum.Max {
		sum.Stdev = stat.StdDev(s, nil)
	}
	deviations := make([]float64, n)
	for i, v := range s {
		deviations[i] = math.Abs(v - sum.Median)
	}
	sum.MAD = Median(deviations)

	// The number of values below the true median is binomial.
	below := distuv.Binomial{N: float64(n), P: 0.5}
	if k := tailLength(n/2, Alpha, func(k int) float64 { return below.CDF(float64(k)) }); k > 0 {
		sum.MedianInterval = &Interval{s[k-1], s[n-k]}
	}
	return sum
}

// Spread is the standard deviation as a share of the median. Where most values
// are zero, it is a share of the largest.
func (s Summary) Spread() float64 {
	if s.Stdev == 0 {
		return 0
	}
	return s.Stdev / s.scale()
}

func (s Summary) scale() float64 {
	if s.Median != 0 {
		return math.Abs(s.Median)
	}
	return max(math.Abs(s.Min), math.Abs(s.Max))
}

// Median returns the median of values, of which there must be at least one.
func Median(values []float64) float64 { return middle(sorted(values)) }

// RateInterval is the exact (Clopper-Pearson) interval for the rate of an
// event seen k times in n runs.
func RateInterval(k, n int) Interval {
	in := Interval{0, 1}
	if k > 0 {
		in.Low = distuv.Beta{Alpha: float64(k), Beta: float64(n - k + 1)}.Quantile(Alpha / 2)
	}
	if k < n {
		in.High = distuv.Beta{Alpha: float64(k + 1), Beta: float64(n - k)}.Quantile(1 - Alpha/2)
	}
	return in
}

func sorted(values []float64) []float64 {
	s := slices.Clone(values)
	slices.Sort(s)
	return s
}

func middle(sorted []float64) float64 {
	n := len(sorted)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}
