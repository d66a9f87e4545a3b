package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestJudge(t *testing.T) {
	tests := []struct {
		name   string
		change Change
		higher bool
		want   Verdict
	}{
		{"clearly up", Change{1.2, &Interval{1.1, 1.3}, 0.001}, false, Slower},
		{"clearly down", Change{0.8, &Interval{0.7, 0.9}, 0.001}, false, Faster},
		{"throughput up", Change{1.2, &Interval{1.1, 1.3}, 0.001}, true, Faster},
		{"throughput down", Change{0.8, &Interval{0.7, 0.9}, 0.001}, true, Slower},
		{"real but small", Change{1.02, &Interval{1.01, 1.03}, 0.001}, false, Same},
		{"real, perhaps small", Change{1.04, &Interval{1.01, 1.07}, 0.001}, false, Inconclusive},
		{"large, perhaps chance", Change{1.3, &Interval{0.9, 1.7}, 0.2}, false, Inconclusive},
		{"too few values", Change{1, nil, 1}, false, Inconclusive},
	}
	for _, test := range tests {
		if got := test.change.Judge(0.05, test.higher); got != test.want {
			t.Errorf("%s: %s, want %s", test.name, got, test.want)
		}
	}
}

func TestPairedCountsWithZeros(t *testing.T) {
	repeat := func(v float64) []float64 { return slices.Repeat([]float64{v}, 8) }
	tests := []struct {
		a, b, ratio float64
		want        Verdict
	}{
		{0, 0, 1, Same},
		{61, 61, 1, Same},
		{100, 105, 1.05, Same},
		{0, 3, math.Inf(1), Slower},
		{3, 0, 0, Faster},
	}
	for _, test := range tests {
		c := Paired(repeat(test.a), repeat(test.b), 5)
		if got := c.Judge(0.05, false); got != test.want || c.Ratio != test.ratio && !near(c.Ratio, test.ratio, 1e-12) {
			t.Errorf("%v against %v: ratio %v, %s; want %v, %s", test.a, test.b, c.Ratio, got, test.ratio, test.want)
		}
	}
}

func TestIntervalsCoverTheTrueRatio(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	skewed := func(median float64) []float64 {
		values := normal(rng, 16, math.Log(median), 0.5)
		for i, v := range values {
			values[i] = math.Exp(v)
		}
		return values
	}
	const trials = 2000
	misses := map[string]int{}
	for range trials {
		a, b := skewed(1), skewed(4)
		for name, c := range map[string]Change{"paired": Paired(a, b, 1), "unpaired": Unpaired(a, b)} {
			if c.Interval.Low > 4 || c.Interval.High < 4 {
				misses[name]++
			}
		}
	}
	for _, name := range []string{"paired", "unpaired"} {
		if rate := float64(misses[name]) / trials; !near(rate, 0.045, 0.015) {
			t.Errorf("%s interval missed %.3f of the time", name, rate)
		}
	}
}

func TestHolm(t *testing.T) {
	got := Holm([]float64{0.04, 0.01, 0.03, 0.005}, 4)
	if diff := cmp.Diff([]float64{0.06, 0.03, 0.06, 0.02}, got, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
	if got := Holm([]float64{0.01}, 200); got[0] != 1 {
		t.Errorf("one test of 200 was adjusted to %v", got[0])
	}
}

func TestBudgets(t *testing.T) {
	for budget, want := range map[int][]int{128: {8, 16, 32, 64, 128}, 20: {8, 16, 20}, 6: {6}} {
		if diff := cmp.Diff(want, Looks(budget)); diff != "" {
			t.Error(diff)
		}
	}
	for family, want := range map[int]int{1: 6, 200: 14} {
		if got := SmallestBudget(family); got != want {
			t.Errorf("SmallestBudget(%d) = %d, want %d", family, got, want)
		}
	}
	if CanDetectUnpaired(3, 3, 1) || !CanDetectUnpaired(4, 4, 1) || CanDetectUnpaired(5, 5, 7) {
		t.Error("3 against 3 can reach p = 0.1, 4 against 4 0.029, and 5 against 5 0.0079")
	}
}

func TestPairsNeededHasThePromisedPower(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	n := PairsNeeded(normal(rng, 5000, 100, 10), 0.1)
	const trials = 500
	seen := 0
	for range trials {
		if Paired(normal(rng, n, 100, 10), normal(rng, n, 110, 11), 5).P <= Alpha {
			seen++
		}
	}
	if power := float64(seen) / trials; !near(power, 0.8, 0.07) {
		t.Errorf("%d pairs saw the change %.2f of the time", n, power)
	}
}
