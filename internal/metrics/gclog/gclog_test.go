package gclog

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jitstress/jitstress/internal/trial"
)

// The adapter's tests hold this reader against each collector of real JVMs.
// These have what a short run does not show.

const g1Log = `Using G1
GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause)
GC(0)   Merge Heap Roots: 0.5ms
GC(0)     Prepare Merge Heap Roots: 0.1ms
GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 21M->16M(32M) 3.000ms
GC(1) Concurrent Mark Cycle
GC(2) Pause Young (Mixed) (G1 Evacuation Pause) 23M->18M(32M) 1.000ms
GC(1) Pause Remark 23M->13M(32M) 2.000ms
GC(1) Concurrent Mark Cycle 30.000ms
Heap
 garbage-first heap   total 24576K, used 1024K [0x00000000fe000000, 0x0000000100000000)
 Metaspace       used 697K, committed 832K, reserved 1114112K
`

var g1Run = Run{
	Collector: "G1",
	Metrics:   trial.Metrics{trial.GCCount: 3, young: 2, full: 0, concurrent: 1, trial.AllocatedBytes: 21 << 20},
	Pauses:    pauses(0.003, 0.001, 0.002),
	Phases: []trial.Phase{
		phase("Pause Young / Merge Heap Roots", 0.0005, 1), phase("Pause Young", 0.004, 2),
		phase("Pause Remark", 0.002, 1), phase("Concurrent Mark Cycle", 0.03, 1),
	},
}

func pauses(lengths ...float64) *trial.Pauses {
	var p trial.Pauses
	for _, length := range lengths {
		p.Add(length)
	}
	return &p
}

func phase(name string, seconds float64, cycles int) trial.Phase {
	return trial.Phase{Name: name, Seconds: seconds, Cycles: cycles}
}

func expect(t *testing.T, log string, want ...Run) {
	t.Helper()
	got, err := Read("gc.log", strings.NewReader(log))
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0), cmp.Transformer("Metrics", (*trial.Pauses).Metrics)); err != nil || diff != "" {
		t.Errorf("%v %s\nin\n%s", err, diff, log)
	}
}

func TestDecoratorsAndSavingChangeNothing(t *testing.T) {
	for _, decorators := range []string{"", "[0.004s][info][gc     ] ", "[2027-01-02T10:00:00.000+0000][12ms][host][41][42] "} {
		log := decorators + strings.ReplaceAll(g1Log, "\n", "\n"+decorators)
		expect(t, log, g1Run)
		expect(t, "\ufeffA title\n\n"+strings.NewReplacer("\n", "\r\n", ".", ",").Replace(log), g1Run)
	}
}

func TestJoinedLogsAreRuns(t *testing.T) {
	expect(t, g1Log+g1Log, g1Run, g1Run)
	summary := "Concurrent Marking = 2.500 s (a = 50000 us)\n  Flush SATB = 0.000 s (a = 2 us) (n = 50) (lvls, us = 1, 2)\n"
	run := Run{Collector: "Shenandoah", Metrics: trial.Metrics{}, Phases: []trial.Phase{
		phase("Concurrent Marking", 2.5, 50), phase("Concurrent Marking / Flush SATB", 0.0001, 50),
	}}
	expect(t, summary+summary, run, run)
}

func TestShenandoahWithNoSummary(t *testing.T) {
	cycle := "Pause Init Mark (G)   40 us\nConcurrent Cleanup   1 us\nConcurrent Cleanup   2 us, parallelism: 1x\n"
	expect(t, cycle+cycle, Run{Collector: "Shenandoah", Metrics: trial.Metrics{}, Phases: []trial.Phase{
		phase("Pause Init Mark (G)", 80e-6, 2), phase("Concurrent Cleanup", 2e-6, 2), phase("Concurrent Cleanup #2", 4e-6, 2),
	}})
	expect(t, "GC(7) Concurrent reset 1.000ms\nGC(7) Pause Init Mark (unload classes) 1.000ms\nGC(8) Pause Degenerated GC (Mark) 9M->4M(32M) 5.000ms\n", Run{
		Collector: "Shenandoah", Pauses: pauses(0.001, 0.005),
		Metrics: trial.Metrics{trial.GCCount: 2, young: 0, full: 0, concurrent: 1, degenerated: 1},
		Phases:  []trial.Phase{phase("Concurrent reset", 0.001, 1), phase("Pause Init Mark", 0.001, 1), phase("Pause Degenerated GC", 0.005, 1)},
	})
}

func TestWhatALogLacksIsAbsent(t *testing.T) {
	expect(t, "hello\nGC(1) was here\n")
	// Plain -Xlog:gc leaves out ZGC's pauses.
	expect(t, "Using The Z Garbage Collector\nGC(0) Minor Collection (Warmup)\nGC(0) Minor Collection (Warmup) 10M(31%)->14M(44%) 0.030s\n",
		Run{Collector: "ZGC", Metrics: trial.Metrics{trial.GCCount: 1, young: 1, full: 0, concurrent: 0}})
}
