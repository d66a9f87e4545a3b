package trial

// The metrics that runtimes share. Adapters add counts for each generation or
// collector, named gc_count_NAME.
const (
	ElapsedSeconds  = "elapsed_seconds"
	CPUSeconds      = "cpu_seconds"
	MaxRSSBytes     = "max_rss_bytes"
	JITSeconds      = "jit_seconds"
	CompiledMethods = "compiled_methods"
	CodeBytes       = "code_bytes"
	GCCount         = "gc_count"
	GCSeconds       = "gc_seconds"
	AllocatedBytes  = "allocated_bytes"
)

// Metrics holds what was measured. What could not be is absent, never zero.
type Metrics map[string]float64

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
