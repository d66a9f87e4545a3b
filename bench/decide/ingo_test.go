package main

import (
	"testing"

	"github.com/jitstress/jitstress/corpus"
)

func TestTheTunedFormulaIsRyuJITs(t *testing.T) {
	names, err := corpus.Embedded("csc")
	if err != nil {
		t.Fatal(err)
	}
	formula := newRyuJIT()
	for _, name := range names[:2000] {
		var want uint64
		for i := range modeCount {
			want = want<<1 | bit((stringHash(name)^stringHash(modeName(i))^level)%100 < uint32(modeWeight(i)))
		}
		if got := formula.decide(name); got != want {
			t.Fatalf("%s: got %064b, want %064b", name, got, want)
		}
	}
}

// BenchmarkDecide is for profiles; the command times the two sides in turns.
func BenchmarkDecide(b *testing.B) {
	names, err := corpus.Embedded("csc")
	if err != nil {
		b.Fatal(err)
	}
	jitstress, err := newOurs()
	if err != nil {
		b.Fatal(err)
	}
	for side, decide := range map[string]func(string) uint64{"jitstress": jitstress.decide, "ryujit": newRyuJIT().decide} {
		b.Run(side, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				decide(names[i%len(names)])
			}
		})
	}
}
