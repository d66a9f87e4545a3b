package measure

import (
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/trial"
)

// marking may have gaps: then its phase is missing from the fifth to the eighth run of every sixteen.
func marking(elapsed, average float64, gaps bool) Target {
	return fake(func(n int) trial.Observation {
		seen := taking(elapsed)
		seen.Phases = []trial.Phase{{Name: "Pause Init Mark", Seconds: 1, Cycles: 10}}
		if !gaps || n%16/4 != 1 {
			seen.Phases = append(seen.Phases, trial.Phase{Name: "Concurrent Marking", Seconds: 10 * average, Cycles: 10})
		}
		return seen
	})
}

func TestAPhaseIsJudgedUntilItIsSettled(t *testing.T) {
	unjudged := compareOne(t, marking(2, 1, false), marking(1, 1.275, false))
	if unjudged.Verdict != stats.Faster || !strings.Contains(strings.Join(unjudged.Warnings, ""), "slower in B: Concurrent Marking (1.2") {
		t.Errorf("%s, with %q", unjudged.Verdict, unjudged.Warnings)
	}
	plan := planOf(1)
	plan.Metric = "concurrent marking"
	sides := func(int) (Target, Target) { return marking(2, 1, true), marking(1, 1.275, true) }
	if c := compareAll(t, plan, "", sides); !c.Regressed() || c.Results[0].Sides[A].Runs != 16 {
		t.Errorf("got %+v", c.Results[0])
	}
	plan.Metric = "Concurrent Parking"
	if _, err := interleaver(plan, sides).Measure(t.Context()); err == nil || !strings.Contains(err.Error(), `"Concurrent Marking"`) {
		t.Errorf("a mistyped phase gave %v", err)
	}
}

func TestAFailureThatPairsWithNothingIsAFinding(t *testing.T) {
	fine := benchfile.Benchmark{Name: "fine", Metrics: []benchfile.Metric{{Name: trial.ElapsedSeconds, Samples: []float64{1}}}}
	before, after := benchfile.File{Benchmarks: []benchfile.Benchmark{fine}}, benchfile.File{Benchmarks: []benchfile.Benchmark{fine, {Name: "new", Failed: 1}}}
	if c, err := CompareFiles(before, after, Criterion{}); err != nil || !c.Regressed() || c.Ranked()[0].Name != "new" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAResumedSuiteDoesNotMixTwoMeanings(t *testing.T) {
	plan := planOf(3)
	plan.Metric = trial.GCCount
	var entries []Entry
	// The second benchmark was stopped between the sides of a pair.
	for i, figures := range [][2]trial.Metrics{{earlierFigures, earlierFigures}, {earlierFigures, laterFigures}, {laterFigures, laterFigures}} {
		for j, side := range []Side{A, B} {
			entries = append(entries, Entry{Benchmark: plan.Benchmarks[i].Name, Side: side, Run: Run{Outcome: trial.Pass, Metrics: figures[j]}})
		}
	}
	c := plan.Report(entries)
	if r := c.Results; r[0].Metric != "gc_count_release2" || r[1].A != nil || r[2].Metric != trial.GCCount || !slices.Contains(c.Warnings, format.EarlierNote) {
		t.Errorf("got %+v", c)
	}
}
