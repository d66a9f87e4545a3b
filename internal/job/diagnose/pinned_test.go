package diagnose_test

import (
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/lab"
	sim "github.com/jitstress/jitstress/internal/lab/simjit"
)

func TestTheSearchStaysWithTheReliableFormOfAFailure(t *testing.T) {
	// Any optimised method brings the failure now and then, and one brings it always.
	var optimized []sim.Formula
	for _, method := range []string{"App::m1", "App::m2", "App::m3", "App::m4", "App::m5", "App::m6"} {
		optimized = append(optimized, sim.Optimized(method))
	}
	bugs := []sim.Bug{{When: sim.Any(foldBug, sim.All(sim.Any(optimized...), sim.Sometimes(0.3))), Does: sim.Throws("AssertionError")}}
	for seed := range uint64(12) {
		jit := &sim.JIT{Bugs: bugs, Seed: seed}
		if d := diagnosis(t, jit, t.TempDir(), lab.Options{}); !slices.Equal(d.Methods, []string{m9}) {
			t.Errorf("seed %d: it blames %v after %d runs", seed, d.Methods, jit.Runs())
		}
	}
}
