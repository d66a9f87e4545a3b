package diagnose_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/lab"
	sim "github.com/jitstress/jitstress/internal/lab/simjit"
	"github.com/jitstress/jitstress/internal/store"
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

// withModes diagnoses a simulated program under a catalog with more modes.
func withModes(t *testing.T, bug sim.Formula, modes string) diagnose.Diagnosis {
	jit := &sim.JIT{Bugs: []sim.Bug{{When: bug, Does: sim.Miscomputes(1)}}}
	options := jit.Options(t)
	text, err := os.ReadFile(options.Modes)
	if err == nil {
		err = os.WriteFile(options.Modes, []byte(strings.TrimSuffix(string(text), "]")+modes+"]"), 0o666)
	}
	options.NoStress = true
	program, opening := subject.Open(t.Context(), sim.Command, options)
	if err := errors.Join(err, opening); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(program.Close)
	d, err := diagnose.Job{Subject: program, Store: store.Folder{Dir: t.TempDir()}, Lab: lab.Options{Runner: jit}, Found: func(string) {}}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestACallerThatOnlyCarriesTheFaultIsLeftOut(t *testing.T) {
	d := withModes(t, sim.All(sim.Optimized(m7), sim.Optimized(m9), sim.Not(sim.On("NoIntrinsics", m9))), `{ name = "NoIntrinsics", weight = 0, cure = true }`)
	if !slices.Equal(d.Methods, []string{m9}) || strings.Contains(d.Reason, m7) || d.Cures[0].Method != m9 {
		t.Errorf("it blames %v, with %+v: %s", d.Methods, d.Cures, d.Reason)
	}
}

func TestACureOfTheCollectorShowsAGCHole(t *testing.T) {
	const conservative = `{ name = "Conservative", weight = 0, scope = "process", cure = true, group = "collector" }`
	for bug, hole := range map[string]bool{"Conservative": true, "NoFolding": false} {
		d := withModes(t, sim.All(sim.Optimized(m9), sim.Not(sim.On(bug))), conservative)
		if strings.Contains(strings.Join(d.Notes, " "), "GC hole") != hole {
			t.Errorf("cured by %s: %q", bug, d.Notes)
		}
	}
}
