package lab

import (
	"testing"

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
