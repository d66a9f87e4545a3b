package stress_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/protocol"
	"github.com/jitstress/jitstress/internal/selection"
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

func must(t interface{ Fatal(...any) }, err error) {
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

	got, err := protocol.ReadRecords(path)
	must(t, err)
	if diff := cmp.Diff(protocol.Records{
		Processes: 1, Methods: []string{"A", "B\tb", "C"}, Unknown: []string{"typo"}, Metrics: map[string]float64{"gc_count": 3},
		Applied: []selection.Pair{{Method: "A", Mode: "m"}, {Method: "B\tb", Mode: "m"}},
	}, got); diff != "" {
		t.Error(diff)
	}
	if lines := countLines(t, path); lines != 8 {
		t.Errorf("8 facts took %d lines", lines)
	}
}

func countLines(t *testing.T, path string) int {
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
