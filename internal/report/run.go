package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const dearestMethods = 5

// Run is the result of run and replay.
type Run struct {
	Outcome        trial.Outcome      `json:"outcome"`
	Signature      string             `json:"signature,omitempty"`
	ExitCode       *int               `json:"exit_code,omitempty"` // absent after a signal
	Runtime        string             `json:"runtime"`
	RuntimeVersion string             `json:"runtime_version,omitempty"`
	GC             string             `json:"gc,omitempty"`
	Seed           uint64             `json:"seed,string"`
	Round          uint64             `json:"round"`
	Metrics        trial.Metrics      `json:"metrics"`
	Costs          []trial.MethodCost `json:"method_costs,omitempty"`
	Applied        []selection.Pair   `json:"applied"`
	Skipped        []harness.Skipped  `json:"skipped,omitempty"`
	Notes          []string           `json:"notes,omitempty"`
	// Tests counts the test cases by outcome, where they are known.
	Tests       map[trial.Outcome]int `json:"tests,omitempty"`
	FailedTests []FailedTest          `json:"failed_tests,omitempty"`
	Logs        []string              `json:"logs,omitempty"` // the files that were kept
	Reproduce   string                `json:"reproduce,omitempty"`
}

// FailedTest is a test case that failed in a run.
type FailedTest struct {
	TestCase  string `json:"test_case"`
	Signature string `json:"signature"`
	Message   string `json:"message,omitempty"`
}

// NewRun describes an observation.
func NewRun(seen trial.Observation, stress trial.Stress) Run {
	run := Run{
		Outcome: seen.Outcome, Signature: seen.Signature(), GC: seen.GC,
		Seed: stress.Seed, Round: stress.Round, Metrics: seen.Metrics, Costs: seen.Costs,
		Applied: append([]selection.Pair{}, seen.Applied...), Notes: seen.Notes, Logs: seen.Logs,
	}
	if seen.ExitCode != -1 {
		run.ExitCode = &seen.ExitCode
	}
	if seen.Fatal != nil && seen.Fatal.Detail != "" {
		run.Notes = append(slices.Clip(run.Notes), seen.Fatal.Detail)
	}
	if len(seen.Tests) > 0 {
		run.Tests = map[trial.Outcome]int{}
	}
	for _, test := range seen.Tests {
		run.Tests[test.Outcome]++
	}
	for _, failure := range seen.Failures() {
		if failure.Test != "" {
			run.FailedTests = append(run.FailedTests, FailedTest{failure.Test, failure.Signature(), failure.Detail})
		}
	}
	return run
}

// WriteText writes the summary that follows a target's own output.
func (r Run) WriteText(w io.Writer) {
	rows := [][]string{{"outcome", string(r.Outcome)}}
	if r.Signature != "" {
		rows[0][1] = r.Signature
	}
	rows = append(rows, []string{"runtime", strings.TrimSpace(r.Runtime + " " + r.RuntimeVersion)})
	if r.GC != "" {
		rows = append(rows, []string{"gc", r.GC})
	}
	if len(r.Applied) > 0 {
		rows = append(rows, []string{"round", fmt.Sprintf("%d, seed %d", r.Round, r.Seed)})
	}
	rows = append(rows, []string{"stress", describeApplied(r.Applied)})
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(r.Tests)) {
		counts = append(counts, fmt.Sprintf("%d %s", r.Tests[outcome], outcome))
	}
	if counts != nil {
		rows = append(rows, []string{"tests", strings.Join(counts, ", ")})
	}
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		rows = append(rows, []string{name, Value(name, r.Metrics[name])})
	}
	fmt.Fprintln(w)
	writeTable(w, "", rows)
	if len(r.Costs) > 0 {
		fmt.Fprintln(w, "\nMost JIT time:")
		rows = nil
		for _, cost := range r.Costs[:min(len(r.Costs), dearestMethods)] {
			rows = append(rows, []string{seconds(cost.JITSeconds), Value(trial.CodeBytes, float64(cost.CodeBytes)), cost.Method})
		}
		writeTable(w, "  ", rows)
	}
	if len(r.FailedTests) > 0 {
		fmt.Fprintln(w, "\nFailed tests:")
	}
	for _, test := range r.FailedTests {
		said, _, _ := strings.Cut(test.Message, "\n")
		fmt.Fprintf(w, "  %s\n    %s\n", Plain(test.TestCase), Plain(said))
	}
	writeNotes(w, r.Notes)
	if len(r.Logs) > 0 {
		fmt.Fprintf(w, "\nLogs are kept in:\n  %s\n", strings.Join(r.Logs, "\n  "))
	}
	if r.Reproduce != "" {
		fmt.Fprintf(w, "\nReproduce with:\n  %s\n", r.Reproduce)
	}
}

func writeNotes(w io.Writer, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprintln(w, "Note:", Plain(note))
	}
}

func describeApplied(applied []selection.Pair) string {
	var parts []string
	methods := map[string]bool{}
	for _, pair := range applied {
		if pair.Method == "" {
			parts = append(parts, pair.Mode)
		} else {
			methods[pair.Method] = true
		}
	}
	perMethod := applied[len(parts):]
	switch {
	case len(applied) == 0:
		return "none"
	case len(perMethod) > 3:
		parts = append(parts, fmt.Sprintf("%d per-method decisions on %s", len(perMethod), Count(len(methods), "method")))
	default:
		for _, pair := range perMethod {
			parts = append(parts, pair.Mode+" on "+pair.Method)
		}
	}
	return strings.Join(parts, ", ")
}
