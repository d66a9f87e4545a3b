package measure

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// The five ratios of a real .NET regression report, hidden among 200 benchmarks.
var regressions = map[int]float64{7: 1.18, 42: 1.36, 99: 1.18, 150: 1.09, 199: 1.11}

func ratioOf(i int) float64 { return max(1, regressions[i]) }

func checkOnlyRegressionsFound(t *testing.T, seed uint64, c Comparison) {
	t.Helper()
	var found []int
	for i, r := range c.Results {
		if r.Changed() {
			found = append(found, i)
		}
		if r.Changed() && (r.Verdict != stats.Slower || math.Abs(*r.Ratio/ratioOf(i)-1) > 0.04) {
			t.Errorf("seed %d: %s is %s at %.3f, and truly %.2f", seed, r.Name, r.Verdict, *r.Ratio, ratioOf(i))
		}
	}
	if want := slices.Sorted(maps.Keys(regressions)); !slices.Equal(found, want) {
		t.Errorf("seed %d: found %v, want %v", seed, found, want)
	}
}

func TestSuiteFindsFiveRegressionsAndNoOthers(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		checkOnlyRegressionsFound(t, seed, compareAll(t, planOf(200), "", func(i int) (Target, Target) {
			return noisy(rng, 1, 0.02), noisy(rng, ratioOf(i), 0.02)
		}))
	}
}

func TestFilesFindFiveRegressionsAndNoOthers(t *testing.T) {
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 2))
		file := func(median func(int) float64) (file benchfile.File) {
			for i, benchmark := range planOf(200).Benchmarks {
				samples := make([]float64, 15)
				for j := range samples {
					samples[j] = median(i) * (1 + 0.02*rng.NormFloat64())
				}
				file.Benchmarks = append(file.Benchmarks, sampled(benchmark.Name, samples...))
			}
			return file
		}
		c, err := CompareFiles(file(func(int) float64 { return 1 }), file(ratioOf), Criterion{BandPercent: 5})
		if err != nil {
			t.Fatal(err)
		}
		checkOnlyRegressionsFound(t, seed, c)
	}
}

// With no band to hide behind, every significant result is a false alarm.
func TestFalseAlarmsStayUnderFivePercent(t *testing.T) {
	machines := map[string]func(rng *rand.Rand) Target{
		"noisy": func(rng *rand.Rand) Target { return noisy(rng, 1, 0.55) },
		"slowing": func(rng *rand.Rand) Target {
			return fake(func(n int) trial.Observation { return taking((1 + 0.02*float64(n)) * (1 + 0.002*rng.NormFloat64())) })
		},
		"wandering": func(rng *rand.Rand) Target {
			speed := 1.0
			return fake(func(int) trial.Observation {
				speed *= math.Exp(0.1 * rng.NormFloat64())
				return taking(speed)
			})
		},
	}
	for name, machine := range machines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const trials = 300
			alarms := 0
			for seed := range uint64(trials) {
				plan := planOf(1)
				plan.BandPercent, plan.Seed = 0, seed
				both := machine(rand.New(rand.NewPCG(seed, 3)))
				if compareAll(t, plan, "", func(int) (Target, Target) { return both, both }).Results[0].Changed() {
					alarms++
				}
			}
			t.Logf("%d false alarms in %d comparisons", alarms, trials)
			if alarms > trials/20 {
				t.Fail()
			}
		})
	}
}

func TestLargeChangeOnNoisyRunsNeedsFewPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var pairs []float64
	for range 51 {
		r := compareOne(t, noisy(rng, 1, 0.55), noisy(rng, 4, 0.55))
		if r.Verdict != stats.Slower {
			t.Fatalf("four times the time is %s", r.Verdict)
		}
		pairs = append(pairs, float64(r.Pairs))
	}
	if median := stats.Median(pairs); median != 8 {
		t.Errorf("it took a median of %v pairs", median)
	}
}
