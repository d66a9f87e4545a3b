//go:build unix

package stress_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/stress"
)

// declared is the table in testdata/driver.c.
var declared = []stress.Mode{
	{Name: "a", Weight: 12.5, Cure: true},
	{Name: "b", Key: "old", Reference: true},
	{Name: "c", Weight: 100, Process: true},
}

// The plan is a repro's: it has another order than the table, and lacks a mode.
func (d driver) testSitesAndValues(t *testing.T) {
	planPath, recordPath := harnessFiles(t)
	must(t, protocol.WritePlan(planPath, selection.Plan{
		Seed: 7, Round: 9,
		Modes: []selection.Mode{{Name: "c", Key: "c"}, {Name: "a", Key: "a"}},
		Rules: []selection.Rule{{Mode: "a", Pattern: "forbidden"}},
		Pairs: []selection.Pair{{Method: "f", Mode: "a", Site: "x\t1"}, {Method: "g", Mode: "c"}, {Method: "forbidden", Mode: "a", Site: "y"}},
	}))
	questions := []struct{ method, site, on string }{
		{"f", "", "100"}, {"f", "x\t1", "100"}, {"f", "y", "000"}, {"g", "x", "001"}, {"g", "y", "001"}, {"forbidden", "y", "000"},
	}
	applied := []selection.Pair{{Method: "f", Mode: "a", Site: "x\t1"}, {Method: "g", Mode: "c", Site: "x"}, {Method: "g", Mode: "c", Site: "y"}}
	check := func(language, got, want string) {
		records, err := protocol.ReadRecords(recordPath)
		must(t, err)
		if diff := cmp.Diff(want, got) + cmp.Diff(applied, records.Applied); diff != "" {
			t.Errorf("in %s: %s", language, diff)
		}
		must(t, os.Remove(recordPath))
	}

	drawn := mustNew(t, 7, 9, declared...)
	selector, err := stress.FromEnv(declared...)
	must(t, err)
	var fields []string
	var want, inGo strings.Builder
	for _, q := range questions {
		fields = append(fields, q.method, q.site)
		for i, mode := range declared {
			fmt.Fprintf(&want, "%c %016x\n", q.on[i], drawn.Method(q.method).Value(drawn.Handle(mode.Name)))
			method, handle := selector.Method(q.method), selector.Handle(mode.Name)
			fmt.Fprintf(&inGo, "%s %016x\n", digit(method.EnabledAt(handle, q.site)), method.Value(handle))
		}
	}
	check("Go", inGo.String(), want.String())
	check("C", d.run(t, "sites", fields...), want.String())
}

func TestADeclaredModeIsKnownBeforeItIsAskedAbout(t *testing.T) {
	planPath, recordPath := harnessFiles(t)
	must(t, protocol.WritePlan(planPath, planOf(declared[0])))
	_, err := stress.FromEnv(declared...)
	must(t, err)
	records, err := protocol.ReadRecords(recordPath)
	must(t, err)
	if diff := cmp.Diff([]string{"a", "b", "c"}, records.Modes); diff != "" {
		t.Error(diff)
	}
}

func (d driver) testDeclaring(t *testing.T) {
	_, recordPath := harnessFiles(t)
	t.Setenv(protocol.DeclareVariable, "1")
	cmd := exec.Command(string(d), "sites")
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != protocol.DeclaredExit {
		t.Fatalf("the target went on: %v", err)
	}
	records, err := protocol.ReadRecords(recordPath)
	must(t, err)
	want := []protocol.Declaration{
		{Mode: selection.Mode{Name: "a", Key: "a", Points: 1250}, Cure: true},
		{Mode: selection.Mode{Name: "b", Key: "old"}, Reference: true},
		{Mode: selection.Mode{Name: "c", Key: "c", Points: 10000}, Process: true},
	}
	if diff := cmp.Diff(want, records.Declared); diff != "" {
		t.Error(diff)
	}
}
