package trial

import (
	"maps"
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
	var tally Pauses
	for _, pause := range pauses {
		tally.Add(pause)
	}
	return tally.Metrics()
}

// Pauses tallies any number of pauses in bounded memory. Their count, sum and longest are
// exact. The percentile is the longest pause within 0.1% of the true one.
type Pauses struct {
	seconds float64
	bins    map[uint64]pauseBin // by the exponent and ten leading bits of their length
}

type pauseBin struct {
	count   int
	longest float64
}

// Add enters one pause.
func (p *Pauses) Add(seconds float64) {
	p.seconds += seconds
	p.fill(pauseBin{1, seconds})
}

// Merge enters the pauses of another process.
func (p *Pauses) Merge(other *Pauses) {
	if other != nil {
		p.seconds += other.seconds
		for _, bin := range other.bins {
			p.fill(bin)
		}
	}
}

func (p *Pauses) fill(bin pauseBin) {
	if p.bins == nil {
		p.bins = map[uint64]pauseBin{}
	}
	key := math.Float64bits(max(bin.longest, 0)) >> 42
	p.bins[key] = pauseBin{p.bins[key].count + bin.count, max(p.bins[key].longest, bin.longest)}
}

// Metrics gives none for nil, which means that the pauses are not known.
func (p *Pauses) Metrics() Metrics {
	if p == nil {
		return nil
	}
	m := Metrics{GCPauseCount: 0, GCSeconds: p.seconds, GCMaxPauseSeconds: 0, GCP99PauseSeconds: 0}
	for _, bin := range p.bins {
		m[GCPauseCount] += float64(bin.count)
	}
	// The percentile is by nearest rank, so it is always a pause that took place.
	short := int(math.Ceil(m[GCPauseCount] * 99 / 100))
	for _, key := range slices.Sorted(maps.Keys(p.bins)) {
		bin := p.bins[key]
		if m[GCMaxPauseSeconds] = bin.longest; short > 0 {
			m[GCP99PauseSeconds], short = bin.longest, short-bin.count
		}
	}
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
