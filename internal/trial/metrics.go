package trial

import (
	"math"
	"slices"
)

// The metrics that runtimes share. Each means the same on every runtime and
// collector, and covers all of a run's processes. Adapters add counts for each
// generation or kind of collection, named gc_count_NAME, which add up to gc_count.
const (
	ElapsedSeconds  = "elapsed_seconds"
	CPUSeconds      = "cpu_seconds"
	MaxRSSBytes     = "max_rss_bytes"
	JITSeconds      = "jit_seconds"
	CompiledMethods = "compiled_methods"
	CodeBytes       = "code_bytes"
	AllocatedBytes  = "allocated_bytes"
	// GCCount counts collections, of which a concurrent cycle is one.
	GCCount = "gc_count"
	// GCSeconds is the time for which the collector paused the program.
	GCSeconds         = "gc_seconds"
	GCPauseCount      = "gc_pause_count"
	GCMaxPauseSeconds = "gc_max_pause_seconds"
	GCP99PauseSeconds = "gc_p99_pause_seconds"
)

// Metrics holds what was measured. What could not be is absent, never zero.
type Metrics map[string]float64

// Fill adds the metrics that m lacks, so that one which the user read with --metric wins.
func (m Metrics) Fill(from Metrics) {
	for name, value := range from {
		if _, known := m[name]; !known {
			m[name] = value
		}
	}
}

// PauseMetrics sums up the lengths of a run's pauses. Nil means that they are not
// known, and gives no metrics; a run that never paused has an empty list.
func PauseMetrics(pauses []float64) Metrics {
	if pauses == nil {
		return nil
	}
	m := Metrics{GCPauseCount: float64(len(pauses)), GCSeconds: 0, GCMaxPauseSeconds: 0, GCP99PauseSeconds: 0}
	if len(pauses) == 0 {
		return m
	}
	sorted := slices.Sorted(slices.Values(pauses))
	for _, pause := range sorted {
		m[GCSeconds] += pause
	}
	// The percentile is by nearest rank, so it is always a pause that took place.
	rank := int(math.Ceil(float64(len(sorted)) * 99 / 100))
	m[GCP99PauseSeconds], m[GCMaxPauseSeconds] = sorted[rank-1], sorted[len(sorted)-1]
	return m
}

// MethodCost is what compiling one method cost, over all its compilations.
type MethodCost struct {
	Method     string  `json:"method"`
	JITSeconds float64 `json:"jit_seconds"`
	CodeBytes  int64   `json:"code_bytes"`
	// Tier is the highest that it reached. It and the count are set where the runtime gives them.
	Tier            string `json:"tier,omitempty"`
	Deoptimizations int    `json:"deoptimizations,omitempty"`
}

// Phase is the time that one phase of a collector took over all its cycles.
type Phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Cycles  int     `json:"cycles"`
}
