package trial

import (
	"cmp"
	"strings"

	"github.com/jitstress/jitstress/internal/selection"
)

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Pass     Outcome = "pass"
	Fail     Outcome = "fail"  // another exit code than expected, or a user's condition held
	Crash    Outcome = "crash" // a signal, or the runtime's own fatal error
	Timeout  Outcome = "timeout"
	Mismatch Outcome = "mismatch" // the output differs from the baseline's
)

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
)

// Metrics holds what was measured. What could not be is absent, never zero.
type Metrics map[string]float64

// Observation is what one run did.
type Observation struct {
	Outcome  Outcome
	ExitCode int    // -1 after a signal
	Signal   string // such as SIGSEGV
	Fatal    *Fatal // the runtime's own report of a crash
	// Reason says which limit or condition of the user's failed the run.
	Reason  string
	Metrics Metrics
	// Applied is sorted, so process-wide modes come first.
	Applied []selection.Pair
	// Methods were compiled or asked about. It is nil where the runtime did not say.
	Methods []string
	Costs   []MethodCost // where the runtime gives them, dearest first
	Phases  []Phase      // of the collector, where the runtime gives them
	GC      string       // the collector in use, in the runtime's words
	Notes   []string     // what the user should know, such as stress that could not be applied
	Stdout  Output
	Stderr  Output
}

// Fatal is a runtime's account of its own crash, without addresses or ids.
type Fatal struct {
	Cause string // a signal or an assertion
	Where string // the failing frame, or failing that the method being compiled
	// Detail helps a reader, but may differ between crashes with one cause.
	Detail string
}

// MethodCost is what compiling one method cost, over all its compilations.
type MethodCost struct {
	Method     string  `json:"method"`
	JITSeconds float64 `json:"jit_seconds"`
	CodeBytes  int64   `json:"code_bytes"`
}

// Phase is the time that one phase of a collector took over all its cycles.
type Phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Cycles  int     `json:"cycles"`
}

// Output stands for a stream of any length.
type Output struct {
	// Digest is the SHA-256 of all lines but those that the command ignores.
	Digest string `json:"sha256"`
	// Head and Tail are the first and last few kilobytes. Tail is empty when
	// Head is everything.
	Head string `json:"head"`
	Tail string `json:"tail,omitempty"`
}

// Last returns up to n final lines.
func (o Output) Last(n int) string {
	lines := strings.Split(strings.TrimRight(cmp.Or(o.Tail, o.Head), "\r\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
