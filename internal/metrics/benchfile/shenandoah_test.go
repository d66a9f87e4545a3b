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
		phases, err := ShenandoahPhases(strings.NewReader(fixture(t, log)))
		if err != nil {
			t.Fatal(err)
		}
		for path, microseconds := range want {
			i := slices.IndexFunc(phases, func(b Benchmark) bool { return b.Name == path })
			if i < 0 || phases[i].Metrics[0].Value() != microseconds/1e6 {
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

func TestAnotherCollectorHasNoPhases(t *testing.T) {
	if phases, err := ShenandoahPhases(strings.NewReader("[0.004s][info][gc] Using G1\n")); phases != nil || err != nil {
		t.Errorf("got %v, %v", phases, err)
	}
}
