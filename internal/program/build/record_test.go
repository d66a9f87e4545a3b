package build

import (
	"testing"

	"github.com/jitstress/jitstress/internal/program/source"
)

func TestDriverWarmsUpAndThenMakesTheLastCall(t *testing.T) {
	callee := source.Callee{Name: "f", Owner: "A", Parameters: []source.Variable{{Name: "cells", Type: "int[]"}, {Name: "log", Type: "Log"}}}
	calls := parseCalls("0\t1\t64,0,7\tnull\n0\t2\t64,0,7\tnull\n0\t900\t0\tnull\n")[0]
	got := (&Language{Extension: ".java"}).Driver(callee, calls, false)
	want := `for (int turn = 0; turn < 901; turn++) {
{int[] cells = new int[64];cells[1] = 7;new A().f(cells, null);}
}
{int[] cells = new int[64];cells[1] = 7;System.out.println(new A().f(cells, null));System.out.println(java.util.Arrays.toString(cells));}
{int[] cells = new int[0];System.out.println(new A().f(cells, null));System.out.println(java.util.Arrays.toString(cells));}
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func FuzzParseCalls(f *testing.F) {
	f.Add("0\t1\t3,1\n0 2\n")
	f.Fuzz(func(_ *testing.T, text string) {
		callee := source.Callee{Name: "f", Parameters: []source.Variable{{Name: "a", Type: "int[]"}}}
		(&Language{Extension: ".cs"}).Driver(callee, parseCalls(text)[0], true)
	})
}
