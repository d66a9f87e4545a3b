package benchfile

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// The lines are those of the review of JDK-8385643. Faster marking let more
// cycles run, so the total hides most of the gain.
func TestAverageShowsWhatTotalHides(t *testing.T) {
	pairs, _, _ := Match(mustRead(t, fixture(t, "shenandoah-baseline.log")), mustRead(t, fixture(t, "shenandoah-patched.log")))
	for name, want := range map[string]float64{"": 0.81, PhaseTotal: 0.945, PhaseCycles: 77.0 / 66} {
		before, _ := pairs[0].Old.Metric(name)
		after, _ := pairs[0].New.Metric(name)
		if got := after.Value() / before.Value(); math.Abs(got-want) > 0.0005 {
			t.Errorf("%s: %s changed by %.4f, want %.3f", pairs[0].Old.Name, before.Name, got, want)
		}
	}
}

func TestPhasesAreKeyedByPath(t *testing.T) {
	for log, want := range map[string]map[string]float64{
		"shenandoah-17.log": {
			"Concurrent Marking": 164107, "Concurrent Cleanup": 35, "Concurrent Cleanup #2": 52,
			"Concurrent Class Unloading / Unlink Stale / Code Roots":   720,
			"Concurrent Class Unloading / Purge Unlinked / Code Roots": 586,
		},
		"shenandoah-25.log": {
			"Concurrent Marking": 124064, "Concurrent Marking / Flush SATB": 2598, "Concurrent Cleanup #2": 51,
			"Concurrent Class Unloading / Purge Unlinked / Code Roots": 4,
		},
	} {
		phases := mustRead(t, fixture(t, log)).Benchmarks
		for path, microseconds := range want {
			i := slices.IndexFunc(phases, func(b Benchmark) bool { return b.Name == path })
			if i < 0 || math.Abs(phases[i].Metrics[0].Value()*1e6-microseconds) > 1e-6 {
				t.Errorf("%s: want %s at %v µs in %s", log, path, microseconds, describe(phases))
			}
		}
	}
}

func TestJoinedLogsAreRuns(t *testing.T) {
	joined := mustRead(t, fixture(t, "shenandoah-17.log")+fixture(t, "shenandoah-25.log"))
	if got := joined.Benchmarks[0].Metrics[0].Samples; !slices.Equal(got, []float64{0.164107, 0.124064}) || joined.Warnings != nil {
		t.Errorf("samples %v, warnings %q", got, joined.Warnings)
	}
	baseline, patched := fixture(t, "shenandoah-baseline.log"), fixture(t, "shenandoah-patched.log")
	for _, between := range []string{"# Patched\n", "\n", ""} {
		pasted := mustRead(t, baseline+between+patched)
		if len(pasted.Benchmarks) != 3 || len(pasted.Warnings) != 1 || !strings.Contains(pasted.Warnings[0], "a file each") {
			t.Errorf("warnings %q for %s", pasted.Warnings, describe(pasted.Benchmarks))
		}
	}
}

func TestAnyCollectorsLogIsRead(t *testing.T) {
	const log = `[0.1s][info][gc] Using G1
[0.2s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->5M(32M) 4.000ms
[0.3s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 9M->5M(32M) 2.000ms
`
	got := describe(mustRead(t, log+log).Benchmarks)
	for _, want := range []string{"Pause Young\n  cycle_average_seconds [0.003 0.003]", "Whole run\n  gc_seconds [0.006 0.006]", "gc_count [2 2]", "gc_max_pause_seconds [0.004 0.004]"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
}

func TestShenandoahExcerptsAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"[60.1s][info][gc,stats] Concurrent Marking = 2.500 s (a = 50000 us)":                                      "0.05\n  total_seconds 2.5\n  cycles 50",
		"[4.2s][info][gc,stats] Concurrent Marking  21000 us\n[8.9s][info][gc,stats] Concurrent Marking  23000 us": "0.022\n  total_seconds 0.044\n  cycles 2",
	} {
		if got := describe(mustRead(t, text).Benchmarks); got != "\nConcurrent Marking\n  cycle_average_seconds "+want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}
