package catalog

import (
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/store/format"
)

func mustLoad(t *testing.T, source string) *Catalog {
	t.Helper()
	c, err := Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEachReleaseHasItsOwnModes(t *testing.T) {
	lists := []string{RyuJIT2023, RyuJIT8, RyuJIT9, RyuJIT10, RyuJIT}
	for name, want := range map[string][]string{
		"STRESS_USE_CMOV":              {RyuJIT2023},
		"STRESS_CHK_FLOW_UPDATE":       {RyuJIT2023, RyuJIT8, RyuJIT9},
		"STRESS_PHYSICAL_PROMOTION":    {RyuJIT8, RyuJIT9, RyuJIT10, RyuJIT},
		"STRESS_STRENGTH_REDUCTION":    {RyuJIT9, RyuJIT10, RyuJIT},
		"STRESS_STORE_BLOCK_UNROLLING": {RyuJIT9, RyuJIT10},
		"STRESS_THREE_OPT_LAYOUT":      {RyuJIT10, RyuJIT},
		"STRESS_ASYNC_INLINE":          {RyuJIT},
	} {
		got := slices.DeleteFunc(slices.Clone(lists), func(list string) bool {
			_, err := mustLoad(t, list).Find(name)
			return err != nil
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s is in %v, want %v", name, got, want)
		}
	}
}

func TestEveryWeightHasABasisOrIsAssumed(t *testing.T) {
	for _, list := range []string{RyuJIT2023, RyuJIT8, RyuJIT9, RyuJIT10, RyuJIT} {
		for _, mode := range mustLoad(t, list).Modes {
			if mode.Assumed == (mode.Basis != "") {
				t.Errorf("%s of %s: assumed is %v, and the basis %q", mode.Name, list, mode.Assumed, mode.Basis)
			}
			isByref := mode.Name == "STRESS_BYREF_PROMOTION" || mode.Name == "STRESS_POISON_IMPLICIT_BYREFS"
			if isByref && (mode.Weight != 25 || mode.Assumed) {
				t.Errorf("%s of %s has the weight %v", mode.Name, list, mode.Weight)
			}
		}
	}
}

func TestOnlyAssumedWeightsDifferFromRelease1(t *testing.T) {
	for _, list := range []string{RyuJIT, RyuJIT2023} {
		today := mustLoad(t, list)
		first, err := Edition(format.FirstCatalogs()).Load(list)
		if err != nil {
			t.Fatal(err)
		}
		for _, then := range first.Modes {
			now, err := today.Find(then.Name)
			if err != nil || now.Enum != then.Enum || now.Weight != then.Weight && !then.Assumed {
				t.Errorf("%s: %+v became %+v, %v", list, then, now, err)
			}
		}
	}
}
