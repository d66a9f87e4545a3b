package reduce

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

func flags(name string, args ...string) catalog.Mode {
	return catalog.Mode{Name: name, Scope: catalog.ProcessWide, Args: args}
}

func TestAModeDisplacesOnlyThoseThatWouldUndoIt(t *testing.T) {
	c := Case{}.With(flags("Fill", "-XX:+OptimizeFill")).With(flags("Unroll", "-XX:LoopUnrollLimit=1000")).With(flags("Escape", "--turbo-escape"))
	for _, cure := range []catalog.Mode{flags("NoFill", "-XX:-OptimizeFill"), flags("NoUnroll", "-XX:LoopUnrollLimit=0"), flags("NoEscape", "--no-turbo-escape")} {
		cured := c.With(cure)
		if len(cured.Stress.Pairs) != 3 || !cured.Has(cure.Name) || cured.Has(cure.Name[2:]) {
			t.Errorf("with %s: %v", cure.Name, cured.Stress.Pairs)
		}
	}
	if got := c.With(flags("Batch", "-Xbatch")).Stress.Pairs; len(got) != 4 || len(c.Stress.Pairs) != 3 {
		t.Errorf("with another mode: %v, and before it %v", got, c.Stress.Pairs)
	}
}

func TestCuresAreRankedFromTheMostSpecific(t *testing.T) {
	early, late := catalog.Mode{Name: "early", Enables: []string{"middle"}}, catalog.Mode{Name: "late"}
	s := &Search{Modes: []catalog.Mode{early, {Name: "middle", Enables: []string{"late"}}, late}}
	s.Advice.Vague, s.Advice.Wholesale = []string{"family"}, []string{"twenty"}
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
