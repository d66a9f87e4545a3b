package stress_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/stress"
)

func mustNew(t rapid.TB, seed, round uint64, modes ...stress.Mode) *stress.Selector {
	t.Helper()
	selector, err := stress.New(stress.Config{Modes: modes, Seed: seed, Round: round})
	if err != nil {
		t.Fatal(err)
	}
	return selector
}

// enabled asks in both ways, which must agree.
func enabled(t rapid.TB, selector *stress.Selector, method, mode string) bool {
	t.Helper()
	on := selector.Enabled(method, mode)
	if selector.Method(method).Enabled(selector.Handle(mode)) != on {
		t.Fatalf("%q on %q is %v by name and not by handle", mode, method, on)
	}
	return on
}

func TestVectors(t *testing.T) {
	for _, v := range readVectors(t) {
		selector := mustNew(t, v.seed, v.round, stress.Mode{Name: v.mode, Weight: v.weight})
		key := hash.MethodKey(v.method)
		draw := hash.Draw(key, hash.ModeKey(v.seed, v.round/uint64(math.Ceil(100/v.weight)), v.mode))
		if key != v.methodKey || draw != v.draw || enabled(t, selector, v.method, v.mode) != v.enabled {
			t.Errorf("%+v: got key %x, draw %x, enabled %v", v, key, draw, selector.Enabled(v.method, v.mode))
		}
	}
}

func weights(least int) *rapid.Generator[float64] {
	return rapid.Map(rapid.IntRange(least, 10000), func(points int) float64 { return float64(points) / 100 })
}

func TestOtherModesChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := make([]stress.Mode, 150)
		for i := range all {
			all[i] = stress.Mode{Name: fmt.Sprint("mode", i), Weight: weights(0).Draw(t, "weight")}
		}
		// Two overlapping parts of the list, each in its own order.
		before := rapid.Permutation(all).Draw(t, "before")[rapid.IntRange(0, 70).Draw(t, "absent"):]
		after := rapid.Permutation(all).Draw(t, "after")[rapid.IntRange(0, 70).Draw(t, "removed"):]
		seed, round, method := rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "round"), rapid.String().Draw(t, "method")
		a, b := mustNew(t, seed, round, before...), mustNew(t, seed, round, after...)
		for _, mode := range before {
			if slices.Contains(after, mode) && enabled(t, a, method, mode.Name) != enabled(t, b, method, mode.Name) {
				t.Fatalf("%s moved", mode.Name)
			}
		}
	})
}

func TestOneCycleCoversEveryMethod(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mode := stress.Mode{Name: rapid.String().Draw(t, "mode"), Weight: weights(100).Draw(t, "weight")}
		seed, cycle := rapid.Uint64().Draw(t, "seed"), uint64(rapid.Uint32().Draw(t, "cycle"))
		length := uint64(math.Ceil(100 / mode.Weight))
		waiting := numbered(200)
		for round := range length {
			selector := mustNew(t, seed, cycle*length+round, mode)
			waiting = slices.DeleteFunc(waiting, func(method string) bool { return selector.Enabled(method, mode.Name) })
		}
		if len(waiting) > 0 {
			t.Fatalf("%d rounds missed %v", length, waiting)
		}
	})
}

func TestRaisingAWeightOnlyAddsMethodsAtRoundZero(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, seed := weights(0).Draw(t, "a"), weights(0).Draw(t, "b"), rapid.Uint64().Draw(t, "seed")
		low, high := mustNew(t, seed, 0, stress.Mode{Name: "m", Weight: min(a, b)}), mustNew(t, seed, 0, stress.Mode{Name: "m", Weight: max(a, b)})
		for _, method := range numbered(200) {
			if low.Enabled(method, "m") && !high.Enabled(method, "m") {
				t.Fatalf("%s lost the mode", method)
			}
		}
	})
}

func numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("Class:Method", i)
	}
	return names
}

func TestKeyKeepsARenamedModeInPlace(t *testing.T) {
	old, renamed := mustNew(t, 1, 0, stress.Mode{Name: "old", Weight: 50}), mustNew(t, 1, 0, stress.Mode{Name: "new", Key: "old", Weight: 50})
	for _, method := range numbered(100) {
		if enabled(t, old, method, "old") != enabled(t, renamed, method, "new") || enabled(t, renamed, method, "old") {
			t.Fatalf("%s moved", method)
		}
	}
}

func TestNilAndZeroSelectorsAreOff(t *testing.T) {
	for _, selector := range []*stress.Selector{nil, {}, mustNew(t, 1, 0)} {
		selector.Metric("gc_count", 1)
		if enabled(t, selector, "f", "m") {
			t.Errorf("%v is on", selector)
		}
	}
}

func TestNewRefusesBadModes(t *testing.T) {
	for want, modes := range map[string][]stress.Mode{
		"not a percentage": {{Name: "a", Weight: 120}},
		"two decimals":     {{Name: "a", Weight: 0.001}},
		"listed twice":     {{Name: "a"}, {Name: "a"}},
		"over the limit":   make([]stress.Mode, 1025),
	} {
		if _, err := stress.New(stress.Config{Modes: modes}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDecidingDoesNotAllocate(t *testing.T) {
	mode := stress.Mode{Name: "m", Weight: 100}
	harnessed, _ := underHarness(t, planOf(mode))
	for _, selector := range []*stress.Selector{mustNew(t, 1, 0, mode), harnessed} {
		if allocations := testing.AllocsPerRun(10, func() {
			selector.Method("f").Enabled(selector.Handle("m"))
			selector.Enabled("g", "unknown")
		}); allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	}
}

func BenchmarkEnabled(b *testing.B) {
	for name, selector := range map[string]*stress.Selector{"off": {}, "drawn": mustNew(b, 1, 0, stress.Mode{Name: "no-inline", Weight: 30})} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				selector.Enabled("System.Collections.Generic.List`1[int]:Add(int):this", "no-inline")
			}
		})
	}
}
