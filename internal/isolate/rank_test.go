package isolate

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

func TestCuresAreRankedFromTheMostSpecific(t *testing.T) {
	early, late := catalog.Mode{Name: "early", Enables: []string{"middle"}}, catalog.Mode{Name: "late"}
	s := &Search{Modes: []catalog.Mode{early, {Name: "middle", Enables: []string{"late"}}, late}}
	s.Profile.Cures.Broad, s.Profile.Cures.Wholesale = []string{"family"}, []string{"twenty"}
	cures := []Cure{
		{Mode: "perturbs", VariantsCured: 1}, {Mode: "early", mode: early, VariantsCured: 2}, {Mode: "family", VariantsCured: 2},
		{Mode: "twenty", VariantsCured: 2}, {Mode: "late", mode: late, VariantsCured: 2}, {Mode: "intrinsic", inUse: true, VariantsCured: 2},
	}
	s.rank(cures)
	var got []string
	for _, cure := range cures {
		got = append(got, cure.Mode)
	}
	if want := []string{"intrinsic", "late", "family", "twenty", "early", "perturbs"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesBranchWhereTheyDiffer(t *testing.T) {
	var got []string
	for _, branch := range branches([]string{"sumé", "sum", "sumAll", "sum (lib)", "sumAny", "sumè"}) {
		got = append(got, filterOf(branch))
	}
	if diff := cmp.Diff([]string{"sumé", "sum", "sumA*", "sumè"}, got); diff != "" {
		t.Error(diff)
	}
}
