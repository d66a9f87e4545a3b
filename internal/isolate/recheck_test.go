package isolate_test

import (
	"testing"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/simjit"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestRecheckReplacesOnlyWhatEveryReferenceContradicts(t *testing.T) {
	search := func(bugs ...simjit.Bug) *isolate.Search {
		jit := &simjit.JIT{Bugs: bugs}
		s, err := isolate.New(lab.New(jit.Open(t), lab.Options{Runner: jit}, lab.Journal{}), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	stored := lab.Case{Repro: trial.Repro{Command: simjit.Command}}
	_, baseline, err := search().NewBaseline(t.Context(), stored)
	if err != nil {
		t.Fatal(err)
	}
	stored.Baseline = baseline
	for name, c := range map[string]struct {
		when     simjit.Formula
		replaced bool
	}{
		"the same machine":            {simjit.Any(), false},
		"another time zone":           {simjit.All(), true},
		"a bug of the lower compiler": {simjit.Lowered("App::m7"), false},
	} {
		s := search(simjit.Bug{When: c.when, Does: simjit.Miscomputes(1)})
		rechecked, _, err := s.Recheck(t.Context(), stored)
		if err != nil || (rechecked.Baseline != baseline) != c.replaced {
			t.Errorf("%s: Recheck replaced the baseline: %t, %v", name, !c.replaced, err)
		}
		checked, _, err := s.CheckRepro(t.Context(), stored.Repro, simjit.Command)
		if err != nil || (checked != baseline) != c.replaced {
			t.Errorf("%s: CheckRepro replaced the baseline: %t, %v", name, !c.replaced, err)
		}
	}
}
