package stress_test

import (
	"testing"

	"github.com/jitstress/jitstress/stress"
)

func TestValuesMatchTheVectors(t *testing.T) {
	for _, v := range readVectors(t) {
		// Neither a rename with a key nor another weight moves a value.
		for _, mode := range []stress.Mode{{Name: v.mode, Weight: v.weight}, {Name: "renamed", Key: v.mode}} {
			selector := mustNew(t, v.seed, v.round, mode)
			if got := selector.Method(v.method).Value(selector.Handle(mode.Name)); got != v.value {
				t.Errorf("%+v as %+v: got %016x", v, mode, got)
			}
		}
	}
}

func TestWithNoStressAValueIsZero(t *testing.T) {
	for _, selector := range []*stress.Selector{nil, {}} {
		method, mode := selector.Method("f"), selector.Handle("m")
		if method.Value(mode) != 0 || method.EnabledAt(mode, "site") {
			t.Errorf("%v has stress", selector)
		}
	}
}

func TestABadDeclarationIsRefused(t *testing.T) {
	for _, modes := range [][]stress.Mode{{{Name: "a", Weight: 101}}, {{Name: "a"}, {Name: "a"}}} {
		if _, err := stress.FromEnv(modes...); err == nil {
			t.Errorf("accepted %+v", modes)
		}
	}
}
