package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// tied draws from so few values that most samples have ties.
func tied(rng *rand.Rand, n, offset int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(rng.IntN(7) + offset)
	}
	return values
}

func normal(rng *rand.Rand, n int, mean, stdev float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = mean + stdev*rng.NormFloat64()
	}
	return values
}

// midrank is the textbook definition, sharing nothing with the code under test.
func midrank(v float64, all []float64) float64 {
	rank := 0.5
	for _, w := range all {
		if w < v {
			rank++
		} else if w == v {
			rank += 0.5
		}
	}
	return rank
}

// enumerate tries every admitted subset of values and doubles the smaller tail
// of the observed subset's rank sum.
func enumerate(values []float64, observed uint, admit func(subset uint) bool) float64 {
	sum := func(subset uint) (total float64) {
		for i, v := range values {
			if subset>>i&1 == 1 {
				total += midrank(v, values)
			}
		}
		return total
	}
	var atMost, atLeast, all float64
	want := sum(observed)
	for subset := range uint(1) << len(values) {
		if !admit(subset) {
			continue
		}
		all++
		got := sum(subset)
		if got <= want {
			atMost++
		}
		if got >= want {
			atLeast++
		}
	}
	return min(1, 2*min(atMost, atLeast)/all)
}

func TestSignedRankMatchesEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		differences := tied(rng, 1+rng.IntN(11), -2)
		var sizes []float64
		var positive uint
		for _, d := range differences {
			if d > 0 {
				positive |= 1 << len(sizes)
			}
			if d != 0 {
				sizes = append(sizes, math.Abs(d))
			}
		}
		want := enumerate(sizes, positive, func(uint) bool { return true })
		if got := signedRankP(differences); !near(got, want, 1e-12) {
			t.Fatalf("signedRankP(%v) = %v, enumeration gives %v", differences, got, want)
		}
	}
}

func TestRankSumMatchesEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		a, b := tied(rng, 1+rng.IntN(6), 0), tied(rng, 1+rng.IntN(7), rng.IntN(4))
		want := enumerate(slices.Concat(a, b), 1<<len(a)-1, func(s uint) bool { return bits.OnesCount(s) == len(a) })
		if got := rankSumP(a, b); !near(got, want, 1e-12) {
			t.Fatalf("rankSumP(%v, %v) = %v, enumeration gives %v", a, b, got, want)
		}
	}
}

func TestRankSumWithTiesAndUnequalSizes(t *testing.T) {
	a, b := []float64{5, 5, 6, 6, 6, 7}, []float64{5, 5, 5, 5, 5, 5, 5, 5, 5, 6}
	if got, want := rankSumP(a, b), 2*231.0/8008; !near(got, want, 1e-12) {
		t.Errorf("p = %v, want %v", got, want)
	}
}

// One more value tips each test from counting into its approximation.
func TestApproximationsJoinTheExactTests(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	d := normal(rng, maxExactPairs, 0.12, 1)
	if exact, approx := signedRankP(d), signedRankP(append(d, 1e-9)); !near(approx/exact, 1, 0.05) {
		t.Errorf("signed rank: exact %v, approximate %v", exact, approx)
	}
	a, b := normal(rng, 50, 0, 1), normal(rng, 50, 0.4, 1)
	between := Median(slices.Concat(a, b))
	if exact, approx := rankSumP(a, b), rankSumP(a, append(b, between)); !near(approx/exact, 1, 0.15) {
		t.Errorf("rank sum: exact %v, approximate %v", exact, approx)
	}
}

func TestNthDifferenceMatchesSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 50 {
		a := sorted(slices.Concat(tied(rng, 4, 0), normal(rng, rng.IntN(5), 3, 2)))
		b := sorted(slices.Concat(tied(rng, 3, 0), normal(rng, rng.IntN(5), 3, 2)))
		var all []float64
		for _, x := range a {
			for _, y := range b {
				all = append(all, y-x)
			}
		}
		for n, want := range sorted(all) {
			if got := nthDifference(a, b, n); got != want {
				t.Fatalf("nthDifference(%v, %v, %d) = %v, want %v", a, b, n, got, want)
			}
		}
	}
}

// Without ties, an interval leaves out "no change" exactly when its test does.
func TestIntervalsAgreeWithTheirTests(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for range 500 {
		n := 2 + rng.IntN(20)
		a, b := normal(rng, n, 100, 5), normal(rng, n, 104, 5)
		for name, c := range map[string]Change{"paired": Paired(a, b, 5), "unpaired": Unpaired(a[:1+n/2], b)} {
			excludes := c.Interval != nil && (c.Interval.Low > 1 || c.Interval.High < 1)
			if excludes != (c.P <= Alpha) {
				t.Fatalf("%s, n = %d: p = %v beside the interval %v", name, n, c.P, c.Interval)
			}
		}
	}
}
