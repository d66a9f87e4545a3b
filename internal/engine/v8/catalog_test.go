package v8

import (
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

func builtin(t *testing.T) []catalog.Mode {
	t.Helper()
	modes, err := catalog.Load("v8")
	if err != nil {
		t.Fatal(err)
	}
	return modes.Modes
}

// with compiles in the foreground, where counts do not depend on the machine's load.
func with(t *testing.T, modes ...string) trial.Stress {
	stress := trial.Stress{Modes: builtin(t), Pairs: []selection.Pair{{Mode: "Foreground"}}}
	for _, mode := range modes {
		stress.Pairs = append(stress.Pairs, selection.Pair{Mode: mode})
	}
	return stress
}

// The modes run in as few batches as their masks allow, which also shows that
// V8 takes them together.
func TestEveryModeRunsOrIsSkipped(t *testing.T) {
	onEachNode(t, func(t *testing.T, release string) {
		h := open(t, release, "testdata/work.js")
		var batches [][]catalog.Mode
		for _, mode := range builtin(t) {
			otherRelease := map[string]string{"node20": "(Node 26)", "node26": "(Node 20)"}[release]
			reason := h.Runtime.Lacks(mode)
			if (reason != "") != strings.HasSuffix(mode.Description, otherRelease) {
				t.Errorf("%s: Lacks gave %q", mode.Name, reason)
			}
			if reason != "" {
				continue
			}
			clashes := func(other catalog.Mode) bool {
				return other.Hides(mode.Name) || mode.Hides(other.Name) || mode.Slow && other.Slow || slices.Contains(other.Avoids, mode.Name)
			}
			i := slices.IndexFunc(batches, func(batch []catalog.Mode) bool { return !slices.ContainsFunc(batch, clashes) })
			if i < 0 {
				i, batches = len(batches), append(batches, nil)
			}
			batches[i] = append(batches[i], mode)
		}
		for _, batch := range batches {
			stress := trial.Stress{Modes: batch}
			for _, mode := range batch {
				stress.Pairs = append(stress.Pairs, selection.Pair{Mode: mode.Name})
			}
			seen := run(t, h, harness.Request{Stress: stress})
			if seen.Outcome != trial.Pass || seen.Stdout.Head != "total 118750\n" || seen.Stderr.Head != "" || len(seen.Applied) != len(batch) {
				t.Errorf("%v: %+v", stress.Pairs, seen)
			}
		}
	})
}

func TestModesShowInTheCounts(t *testing.T) {
	raises := map[string]string{ // by half or more
		"AlwaysTurbofan": trial.CompiledMethods, "SmallBudget": trial.CompiledMethods, "JitFuzzing": trial.CompiledMethods,
		"StressMaglev": trial.CompiledMethods, "EarlyMaglev": trial.CompiledMethods, "EarlyTurbofan": trial.CompiledMethods,
		"Deoptimize": trial.CompiledMethods, "SmallNursery": trial.GCCount,
		"StressMarking": "gc_count_major", "StressCompaction": "gc_count_major", "FullCollections": "gc_count_major",
	}
	onEachNode(t, func(t *testing.T, release string) {
		h := open(t, release, "testdata/work.js")
		plain := run(t, h, harness.Request{Stress: with(t)})
		for _, mode := range builtin(t) {
			if raises[mode.Name] == "" && mode.Reference == 0 || h.Runtime.Lacks(mode) != "" {
				continue
			}
			metrics := run(t, h, harness.Request{Stress: with(t, mode.Name)}).Metrics
			if metric := raises[mode.Name]; metric != "" && metrics[metric] < 1.5*plain.Metrics[metric]+1 {
				t.Errorf("%s took %s from %v to %v", mode.Name, metric, plain.Metrics[metric], metrics[metric])
			}
			if _, timed := metrics[trial.JITSeconds]; timed == (raises[mode.Name] == "gc_count_major") {
				t.Errorf("under %s, the compilers are traced: %v", mode.Name, timed)
			}
			if compiled, counted := metrics[trial.CompiledMethods]; mode.Reference > 0 && (compiled > 0 || !counted) {
				t.Errorf("the reference %s optimised %v functions", mode.Name, compiled)
			}
		}
	})
}

// With no budget, TurboFan inlines a recursive-descent parser into itself for
// minutes, and Node waits for that before it exits.
func TestNoDrawnModeInlinesWithoutABudget(t *testing.T) {
	for _, mode := range builtin(t) {
		if slices.Contains(mode.Args, "--stress-inline") && (mode.Weight > 0 || !mode.Slow) {
			t.Errorf("%s must be slow and of weight 0", mode.Name)
		}
	}
}

func TestDefaultSweepGivesEveryModeEveryWayOfTiering(t *testing.T) {
	modes, err := catalog.Load("v8")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(10) {
		if pairs := schedule.New(modes, seed).Reach().Tierings; pairs.Met != pairs.Possible {
			t.Errorf("with seed %d: %+v", seed, pairs)
		}
	}
}
