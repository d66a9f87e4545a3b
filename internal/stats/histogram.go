package stats

import (
	"math"
	"slices"
)

// A Bin counts the values from Low up to the next bin's Low.
type Bin struct {
	Low   float64 `json:"low"`
	Count int     `json:"count"`
}

// Histogram counts values into at most limit bins of equal width. Whole
// numbers get bins of whole width, so that no bin falls between two of them.
func Histogram(values []float64, limit int) []Bin {
	low, high := slices.Min(values), slices.Max(values)
	if low == high {
		return []Bin{{low, len(values)}}
	}
	count, width := limit, (high-low)/float64(limit)
	if !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		width = math.Ceil((high - low + 1) / float64(limit))
		count = min(limit, int((high-low)/width)+1)
	}
	bins := make([]Bin, count)
	for i := range bins {
		bins[i].Low = low + float64(i)*width
	}
	for _, v := range values {
		bins[min(count-1, int((v-low)/width))].Count++
	}
	return bins
}

const (
	// An m-value above severalModes, from at least minModeSample values,
	// suggests more than one mode. Both are BenchmarkDotNet's thresholds.
	severalModes  = 2.8
	minModeSample = 15
	maxModeBins   = 12
	// valleyDepth is in standard deviations of the difference of two counts.
	valleyDepth = 2.3
)

// Modality returns Brendan Gregg's m-value, and whether it suggests several
// modes. The m-value is the sum of the steps between a histogram's bars, from
// zero and back to it, over the tallest bar: 2 for one peak, 4 for two equal
// ones. Chance alone makes a small histogram ragged, so this is the largest
// m-value among the histograms that have a valley too deep for chance.
func Modality(values []float64) (mValue float64, several bool) {
	mValue = 2
	for count := 3; count <= maxModeBins; count++ {
		bins := Histogram(values, count)
		if !hasValley(bins) {
			continue
		}
		steps, previous := 0, 0
		for _, bin := range append(bins, Bin{}) {
			steps += max(bin.Count-previous, previous-bin.Count)
			previous = bin.Count
		}
		mValue = max(mValue, float64(steps)/float64(tallest(bins)))
	}
	return mValue, len(values) >= minModeSample && mValue > severalModes
}

func hasValley(bins []Bin) bool {
	for i := 1; i < len(bins)-1; i++ {
		rim, floor := float64(min(tallest(bins[:i]), tallest(bins[i+1:]))), float64(bins[i].Count)
		if rim-floor > valleyDepth*math.Sqrt(rim+floor) {
			return true
		}
	}
	return false
}

func tallest(bins []Bin) int {
	return slices.MaxFunc(bins, func(a, b Bin) int { return a.Count - b.Count }).Count
}
