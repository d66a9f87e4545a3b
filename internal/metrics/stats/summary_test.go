package stats

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestSummarize(t *testing.T) {
	got := Summarize([]float64{10, 9, 8, 7, 6, 5, 4, 3, 2, 1})
	want := Summary{N: 10, Min: 1, Median: 5.5, MedianInterval: &Interval{2, 9}, Max: 10, Stdev: 3.02765, MAD: 2.5}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 0)); diff != "" {
		t.Error(diff)
	}
	if got := Summarize([]float64{1, 2, 3, 4, 5}).MedianInterval; got != nil {
		t.Errorf("five values gave the interval %v", got)
	}
	if diff := cmp.Diff(Summary{N: 1, Min: 7, Median: 7, Max: 7}, Summarize([]float64{7})); diff != "" {
		t.Error(diff)
	}
}

func TestRateInterval(t *testing.T) {
	got := []Interval{RateInterval(0, 32), RateInterval(5, 10), RateInterval(32, 32)}
	want := []Interval{{0, 0.1089}, {0.1871, 0.8129}, {0.8911, 1}}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
		t.Error(diff)
	}
}

func TestSteady(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	ramp := func(step float64) []float64 {
		values := normal(rng, 32, 100, 0.1)
		for i := range values {
			values[i] += step * float64(i)
		}
		return values
	}
	tests := []struct {
		values []float64
		want   Steadiness
	}{
		{[]float64{0.1, 0.1, 0.1}, Exact},
		{normal(rng, 32, 100, 2), Stable},
		{normal(rng, 32, 100, 20), Noisy},
		{[]float64{0, 0, 1, 0, 0}, Noisy},
		{ramp(1), Drifting},
		{ramp(-1), Drifting},
		{ramp(0.05), Stable},
	}
	for i, test := range tests {
		if got, _ := Steady(test.values); got != test.want {
			t.Errorf("case %d: %s, want %s", i, got, test.want)
		}
	}
}

func TestSideRemarksRarelyArriveByChance(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	const trials = 1000
	var drifts, modes, missed int
	for range trials {
		values := normal(rng, 32, 100, 20)
		if verdict, _ := Steady(values); verdict == Drifting {
			drifts++
		}
		if _, several := Modality(values); several {
			modes++
		}
		if _, several := Modality(slices.Concat(normal(rng, 16, 100, 2), normal(rng, 16, 120, 2))); !several {
			missed++
		}
	}
	if drifts > trials/100 || modes > trials/20 || missed > 0 {
		t.Errorf("of %d samples: %d false drifts, %d false and %d missed second modes", trials, drifts, modes, missed)
	}
}

func TestHistogram(t *testing.T) {
	tests := []struct {
		values []float64
		want   []Bin
	}{
		{[]float64{3, 3}, []Bin{{3, 2}}},
		{[]float64{61, 62, 62}, []Bin{{61, 1}, {62, 2}}},
		{[]float64{0, 1, 5, 8}, []Bin{{0, 2}, {3, 1}, {6, 1}}},
		{[]float64{0.5, 0.6, 2.5}, []Bin{{0.5, 2}, {1, 0}, {1.5, 0}, {2, 1}}},
	}
	for _, test := range tests {
		if diff := cmp.Diff(test.want, Histogram(test.values, 4)); diff != "" {
			t.Errorf("%v: %s", test.values, diff)
		}
	}
}
