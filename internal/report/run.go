package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const costliestMethods = 5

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
	fmt.Fprintln(w)
	_ = r.view().WriteText(w)
}

func (r Run) view() *doc.Doc {
	d := doc.New("run")
	facts := d.Facts().Fact("outcome", cmp.Or(r.Signature, string(r.Outcome))).Fact("runtime", strings.TrimSpace(r.Runtime+" "+r.RuntimeVersion)).Fact("gc", r.GC)
	if len(r.Applied) > 0 {
		facts.Fact("round", fmt.Sprintf("%d, seed %d", r.Round, r.Seed))
	}
	facts.Fact("stress", describeApplied(r.Applied)).Fact("tests", countOutcomes(r.Tests))
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		facts.Fact(name, Value(name, r.Metrics[name]))
	}
	d.Table(nil, each(r.Costs[:min(len(r.Costs), costliestMethods)], func(cost trial.MethodCost) []string {
		return []string{seconds(cost.JITSeconds), Value(trial.CodeBytes, float64(cost.CodeBytes)), doc.Code(cost.Method)}
	})).Under("Most JIT time:")
	failed := d.Group().Under("Failed tests:")
	for _, test := range r.FailedTests {
		failed.Section(doc.Code(test.TestCase)).Say(firstLine(test.Message))
	}
	d.List("Note", r.Notes...)
	d.List("", each(r.Logs, doc.Code)...).Under("Logs are kept in:")
	d.Command(r.Reproduce).Under("Reproduce with:")
	return d
}

func countOutcomes(counts map[trial.Outcome]int) string {
	return strings.Join(each(slices.Sorted(maps.Keys(counts)), func(outcome trial.Outcome) string { return fmt.Sprint(counts[outcome], " ", outcome) }), ", ")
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
		parts = append(parts, each(perMethod, pairText)...)
	}
	return strings.Join(parts, ", ")
}
