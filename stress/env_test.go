package stress_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/stress"
)

func planOf(mode stress.Mode) selection.Plan {
	return selection.Plan{Modes: []selection.Mode{{Name: mode.Name, Key: mode.Name, Points: int(mode.Weight * 100)}}}
}

// harnessFiles sets the variables as the harness does.
func harnessFiles(t *testing.T) (plan, record string) {
	dir := t.TempDir()
	plan, record = filepath.Join(dir, "plan"), filepath.Join(dir, "record")
	t.Setenv(protocol.PlanVariable, plan)
	t.Setenv(protocol.RecordVariable, record)
	return plan, record
}

func underHarness(t *testing.T, plan selection.Plan) (selector *stress.Selector, record string) {
	t.Helper()
	path, record := harnessFiles(t)
	must(t, protocol.WritePlan(path, plan))
	selector, err := stress.FromEnv()
	must(t, err)
	return selector, record
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFromEnvFollowsThePlanAndRecordsEachFactOnce(t *testing.T) {
	plan := planOf(stress.Mode{Name: "m"})
	plan.Rules = []selection.Rule{{Mode: "m", Pattern: "A*", Force: true}}
	plan.Pairs = []selection.Pair{{Method: "B\tb", Mode: "m"}}
	selector, path := underHarness(t, plan)
	var threads sync.WaitGroup
	for range 8 {
		threads.Go(func() {
			for method, want := range map[string]bool{"A": true, "B\tb": true, "C": false} {
				if selector.Enabled(method, "m") != want || selector.Method(method).Enabled(selector.Handle("m")) != want || selector.Enabled(method, "typo") {
					t.Errorf("wrong answer for %q", method)
				}
			}
		})
	}
	threads.Wait()
	selector.Metric("gc_count", 3)
	for range 4 {
		selector.Add("compiled_methods", 1)
	}

	got, err := protocol.ReadRecords(path)
	must(t, err)
	if diff := cmp.Diff(protocol.Records{
		Processes: 1, Methods: []string{"A", "B\tb", "C"}, Modes: []string{"m", "typo"}, Metrics: map[string]float64{"gc_count": 3, "compiled_methods": 4},
		Applied: []selection.Pair{{Method: "A", Mode: "m"}, {Method: "B\tb", Mode: "m"}},
	}, got); diff != "" {
		t.Error(diff)
	}
	if lines := countLines(t, path); lines != 13 {
		t.Errorf("13 facts took %d lines", lines)
	}
}

func countLines(t rapid.TB, path string) int {
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.Count(string(text), "\n")
}

func TestWithoutAPlanOnlyMetricsAreRecorded(t *testing.T) {
	_, path := harnessFiles(t)
	t.Setenv(protocol.PlanVariable, "")
	selector, err := stress.FromEnv()
	must(t, err)
	enabled(t, selector, "f", "m")
	selector.Metric("gc_count", 3)
	got, err := protocol.ReadRecords(path)
	must(t, err)
	if diff := cmp.Diff(protocol.Records{Processes: 1, Metrics: map[string]float64{"gc_count": 3}}, got); diff != "" {
		t.Error(diff)
	}
}

// forEachBadPlan has a target load plans that it must refuse, and checks that
// it left an error on record.
func forEachBadPlan(t *testing.T, load func(*testing.T)) {
	const head, mode = "jitstress-plan\t1\nseed\t1\nround\t0\n", "mode\tm\t10000\tm\n"
	var tooMany strings.Builder
	for i := range selection.MaxModes + 1 {
		fmt.Fprintf(&tooMany, "mode\t%d\t0\tk\n", i)
	}
	for name, text := range map[string]string{
		"missing":           "",
		"not a plan":        "[[mode]]\n",
		"newer version":     "jitstress-plan\t2\nseed\t1\nround\t0\n",
		"no round":          "jitstress-plan\t1\nseed\t1\n",
		"seed overflows":    "jitstress-plan\t1\nseed\t18446744073709551616\nround\t0\n",
		"cut short":         head + mode + "pair\tm\tf",
		"cut in an escape":  head + mode + "pair\tm\tf\\",
		"bad escape":        head + mode + "pair\tm\tf\\x\n",
		"too many points":   head + "mode\tm\t10001\tm\n",
		"negative points":   head + "mode\tm\t-1\tm\n",
		"too many fields":   head + "mode\tm\t1\tm\tx\n",
		"unknown kind":      head + mode + "range\tm\tf\n",
		"duplicate mode":    head + mode + mode,
		"unlisted mode":     head + mode + "force\tn\t*\n",
		"mode after a pair": head + mode + "pair\tm\tf\nmode\tn\t1\tn\n",
		"too many modes":    head + tooMany.String(),
	} {
		t.Run(name, func(t *testing.T) {
			plan, record := harnessFiles(t)
			if text != "" {
				must(t, os.WriteFile(plan, []byte(text), 0o600))
			}
			load(t)
			if _, err := protocol.ReadRecords(record); err == nil || !strings.Contains(err.Error(), " reports: ") {
				t.Errorf("the record gave %v, want the target's error", err)
			}
		})
	}
}

func TestFromEnvRefusesBadPlans(t *testing.T) {
	forEachBadPlan(t, func(t *testing.T) {
		if selector, err := stress.FromEnv(); err == nil || selector.Enabled("f", "m") {
			t.Error("the plan was accepted")
		}
	})
}
