package measure

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

func always(seen trial.Observation) Target {
	return fake(func(int) trial.Observation { return seen })
}

// failingOnce fails in its second run, at once.
func failingOnce(seconds float64) Target {
	return fake(func(n int) trial.Observation {
		if n == 1 {
			return ending(trial.Crash, 0.001)
		}
		return taking(seconds)
	})
}

func TestFailingSideNeverLooksGood(t *testing.T) {
	tests := []struct {
		name string
		a, b Target
		want stats.Verdict
		runs int
	}{
		{"B always fails quickly", always(taking(1)), always(ending(trial.Fail, 0.1)), stats.Inconclusive, 3},
		{"A always fails quickly", always(ending(trial.Fail, 0.1)), always(taking(1)), stats.Inconclusive, 3},
		{"B is quicker but fails once", always(taking(1)), failingOnce(0.5), stats.Inconclusive, 16},
		{"B is as quick but fails once", always(taking(1)), failingOnce(1), stats.Inconclusive, 16},
		{"B is slower and fails once", always(taking(1)), failingOnce(2), stats.Slower, 16},
		{"B times out", always(taking(1)), always(ending(trial.Timeout, 5)), stats.Slower, 8},
		{"A times out", always(ending(trial.Timeout, 5)), always(taking(1)), stats.Faster, 8},
		{"both time out", always(ending(trial.Timeout, 5)), always(ending(trial.Timeout, 5)), stats.Inconclusive, 3},
	}
	for _, test := range tests {
		r := compareOne(t, test.a, test.b)
		if r.Verdict != test.want || r.Sides[B].Runs != test.runs || !r.Failed() {
			t.Errorf("%s: %s after %d runs, failed %v; want %s after %d", test.name, r.Verdict, r.Sides[B].Runs, r.Failed(), test.want, test.runs)
		}
		if r.B != nil && stats.Summarize(r.B.Samples).Min < 0.5 {
			t.Errorf("%s: a failed run became a timing: %v", test.name, r.B.Samples)
		}
	}
}

func spending(jit, gc, collections, rest float64) trial.Observation {
	return passing(trial.Metrics{
		trial.ElapsedSeconds: jit + gc + rest, trial.JITSeconds: jit, trial.GCSeconds: gc, trial.GCCount: collections,
	})
}

func TestExplanation(t *testing.T) {
	base := spending(1, 1, 100, 1)
	for want, sides := range map[string][2]trial.Observation{
		"GC count is why: B collects 400 times where A collects 100": {base, spending(1, 4, 400, 1)},
		"GC count is why: B collects 100 times where A collects 400": {spending(1, 4, 400, 1), base},
		"GC count is why: B collects 100 times where A collects 0":   {spending(1, 0, 0, 1), base},
		"GC time is why":                    {base, spending(1, 4, 110, 1)},
		"JIT time is why":                   {base, spending(7, 1, 100, 1)},
		"lies outside JIT time and GC time": {base, spending(1.1, 1, 100, 3)},
	} {
		r := compareOne(t, always(sides[0]), always(sides[1]))
		if !strings.Contains(r.Explanation, want) {
			t.Errorf("got %q, want %q", r.Explanation, want)
		}
		total := 0.0
		for _, share := range r.Shares {
			total += share.Seconds
		}
		if math.Abs(total-(r.B.Median-r.A.Median)) > 1e-9 {
			t.Errorf("%s: the shares %v do not add up", want, r.Shares)
		}
	}
}

func TestMethodsThatChanged(t *testing.T) {
	cost := func(method string, seconds float64, bytes int64) trial.MethodCost {
		return trial.MethodCost{Method: method, JITSeconds: seconds, CodeBytes: bytes}
	}
	a := spending(1, 0, 0, 1)
	a.Costs = []trial.MethodCost{cost("Steady", 0.5, 10), cost("Grown", 0.25, 10), cost("Dearer", 0.25, 10)}

	b := spending(3, 0, 0, 1)
	b.Costs = []trial.MethodCost{cost("Dearer", 1.75, 10), cost("Steady", 0.5, 10), cost("New", 0.5, 5), cost("Grown", 0.25, 90)}
	if got := fmt.Sprint(compareOne(t, always(a), always(b)).Methods); got != "[{Dearer 0.25 1.75 10 10   0 0} {New 0 0.5 0 5   0 0} {Grown 0.25 0.25 10 90   0 0}]" {
		t.Errorf("by JIT time: %s", got)
	}
	b.Metrics = spending(1, 0, 0, 3).Metrics
	if got := fmt.Sprint(compareOne(t, always(a), always(b)).Methods); got != "[{Grown 0.25 0.25 10 90   0 0}]" {
		t.Errorf("by code size: %s", got)
	}
}

func TestGCWarnings(t *testing.T) {
	a, b := spending(1, 1, 1, 1), spending(1, 1, 2, 1)
	a.GC, b.GC = "Workstation", "Server"
	got := strings.Join(compareOne(t, always(a), always(b)).Warnings, "\n")
	for _, want := range []string{"A uses Workstation GC and B uses Server GC", "1 against 2 collections are too few"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestPhasesAreJudgedPerCycle(t *testing.T) {
	a, b := taking(30), taking(30)
	a.Phases = []trial.Phase{{Name: "Pause", Seconds: 0.1, Cycles: 66}, {Name: "Marking", Seconds: 24.380, Cycles: 66}}
	b.Phases = []trial.Phase{{Name: "Marking", Seconds: 23.036, Cycles: 77}}
	phases := compareOne(t, always(a), always(b)).Phases
	if len(phases) != 1 {
		t.Fatalf("got %d phases, and the sides share one", len(phases))
	}
	total, _ := phases[0].Find(benchfile.PhaseTotal)
	if got := fmt.Sprintf("%.2f %s %.3f", *phases[0].Ratio, phases[0].Verdict, *total.Ratio); got != "0.81 faster 0.945" {
		t.Error(got)
	}
}

func TestBudgetTooSmall(t *testing.T) {
	plan := planOf(1)
	plan.Pairs = 5
	c := compareAll(t, plan, "", func(int) (Target, Target) { return always(taking(1)), always(taking(9)) })
	if c.Results[0].Verdict != stats.Inconclusive || !strings.Contains(plan.BudgetWarning(), "--runs 6 or more") {
		t.Errorf("%s, with the warning %q", c.Results[0].Verdict, plan.BudgetWarning())
	}
}

func TestUnmeasuredMetricIsAnError(t *testing.T) {
	plan := planOf(1)
	plan.Metric = trial.GCCount
	_, err := interleaver(plan, func(int) (Target, Target) { return always(taking(1)), always(taking(1)) }).Measure(t.Context())
	if err == nil || !strings.Contains(err.Error(), "give --judge one of elapsed_seconds") {
		t.Error(err)
	}
}
