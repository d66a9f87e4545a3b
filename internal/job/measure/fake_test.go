package measure

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// fake is a target that makes up its nth observation, counting from 0.
func fake(observe func(n int) trial.Observation) Target {
	n := -1
	return func(context.Context) (trial.Observation, error) {
		n++
		return observe(n), nil
	}
}

func passing(metrics trial.Metrics) trial.Observation {
	return trial.Observation{Outcome: trial.Pass, Metrics: metrics}
}

func taking(seconds float64) trial.Observation {
	return passing(trial.Metrics{trial.ElapsedSeconds: seconds})
}

func ending(outcome trial.Outcome, seconds float64) trial.Observation {
	seen := taking(seconds)
	seen.Outcome, seen.ExitCode = outcome, 3
	return seen
}

// noisy takes about median seconds, with log-normal noise.
func noisy(rng *rand.Rand, median, noise float64) Target {
	return fake(func(int) trial.Observation { return taking(median * math.Exp(noise*rng.NormFloat64())) })
}

func planOf(benchmarks int) Plan {
	plan := Plan{Criterion: Criterion{Metric: trial.ElapsedSeconds, BandPercent: 5}, Pairs: 128, Seed: 1, Shard: store.Shard{Count: 1}}
	for i := range benchmarks {
		plan.Benchmarks = append(plan.Benchmarks, Benchmark{Name: fmt.Sprint("bench", i)})
	}
	return plan
}

func interleaver(plan Plan, open func(i int) (a, b Target)) Interleaver {
	return Interleaver{Plan: plan, Progress: func(string) {}, Open: func(_ context.Context, i int) (Sides, error) {
		a, b := open(i)
		return Sides{Targets: map[Side]Target{A: a, B: b}}, nil
	}}
}

func compareAll(t *testing.T, plan Plan, dir string, open func(i int) (a, b Target)) Comparison {
	t.Helper()
	in := interleaver(plan, open)
	in.Store.Dir = dir
	c, err := in.Measure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c.Source = nil
	return c
}

func compareOne(t *testing.T, a, b Target) Result {
	t.Helper()
	return compareAll(t, planOf(1), "", func(int) (Target, Target) { return a, b }).Results[0]
}

func repeat(t *testing.T, dir string, runs int, target Target) Variance {
	t.Helper()
	repetition := Repetition{Name: "app", Stress: true, Steadying: map[string]string{trial.GCCount: "a fixed heap"}}
	v, err := Repeater{Store: store.Folder{Dir: dir}, Repetition: repetition, Runs: runs, Target: target, Progress: func(string) {}}.Measure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	v.Source = nil
	return v
}
