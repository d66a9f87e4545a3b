package minimize_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

var seedFlag = flag.Uint64("seed", 1, "draw other simulated targets")

// A bug gives the failure rate of a set. Its formula is over a few variables,
// and v[i] says whether the set holds the item that stands for variable i.
type bug func(v []bool) float64

// when is the rate if the condition holds, and zero otherwise.
func when(condition bool, rate float64) float64 {
	if condition {
		return rate
	}
	return 0
}

// allOf fails at this rate when every variable is present.
func allOf(rate float64) bug {
	return func(v []bool) float64 { return when(!slices.Contains(v, false), rate) }
}

// A target simulates a program with a bug. Its items are 0, 1, 2 and so on.
type target struct {
	items     []int32
	variables []int32 // the item that stands for each variable
	bug       bug
	random    *rand.Rand
	runs      int
}

func numbered(n int) []int32 {
	items := make([]int32, n)
	for i := range items {
		items[i] = int32(i)
	}
	return items
}

// newTarget scatters the bug's variables among the items.
func newTarget(seed int, items []int32, variables int, b bug) *target {
	t := &target{items: items, bug: b, random: rand.New(rand.NewPCG(uint64(seed), *seedFlag))}
	for len(t.variables) < variables {
		if item := t.random.Int32N(int32(len(items))); !slices.Contains(t.variables, item) {
			t.variables = append(t.variables, item)
		}
	}
	return t
}

func (t *target) rate(set []int32) float64 {
	present := make([]bool, len(t.variables))
	for i, item := range t.variables {
		_, present[i] = slices.BinarySearch(set, item)
	}
	return t.bug(present)
}

func (t *target) fails(_ context.Context, set []int32) (bool, error) {
	t.runs++
	return t.random.Float64() < t.rate(set), nil
}

// spell names a set by its variables, as "ac". Any other item is a "?".
func (t *target) spell(set []int32) string {
	letters := make([]byte, len(set))
	for i, item := range set {
		letters[i] = '?'
		if v := slices.Index(t.variables, item); v >= 0 {
			letters[i] = 'a' + byte(v)
		}
	}
	slices.Sort(letters)
	return string(letters)
}

// A searcher is Minimize or Cure.
type searcher func(context.Context, []int32, minimize.Predicate[int32], minimize.Options) (minimize.Result[int32], error)

// A scenario is a kind of bug, and what the search must achieve on it.
type scenario struct {
	name          string
	variables     int
	bug           bug
	deterministic bool
	answers       []string // each is right: a set as target.spell names it, or an error
	exact         float64  // the least share of right answers
	meanRuns      float64  // the most allowed
}

// check searches many targets of this kind, each with its own seed.
func (sc scenario) check(t *testing.T, search searcher, items []int32) {
	const targets = 200
	t.Run(sc.name, func(t *testing.T) {
		var right, runs int
		wrong := map[string]int{}
		for seed := range targets {
			sim := newTarget(seed, items, sc.variables, sc.bug)
			got, err := search(t.Context(), items, sim.fails, minimize.Options{Deterministic: sc.deterministic})
			if got.Runs != sim.runs || got.Minimal != (err == nil) {
				t.Fatalf("seed %d: Runs = %d after %d runs; Minimal = %v with error %v", seed, got.Runs, sim.runs, got.Minimal, err)
			}
			runs += sim.runs
			answer := sim.spell(got.Items)
			if err != nil {
				answer = err.Error()
			}
			if slices.Contains(sc.answers, answer) {
				right++
			} else {
				wrong[answer]++
			}
		}
		exact, mean := float64(right)/targets, float64(runs)/targets
		t.Logf("%.1f runs, %.1f%% exact; wrong: %v", mean, 100*exact, wrong)
		if exact < sc.exact || mean > sc.meanRuns {
			t.Errorf("want at most %v runs and at least %v%% exact", sc.meanRuns, 100*sc.exact)
		}
	})
}
