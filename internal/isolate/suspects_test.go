package isolate

import (
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestACureIsSoughtFirstWhereTheCrashWas(t *testing.T) {
	const library, callee, caller = "java.lang.String::length()I", "A::fill()V", "A::f(I)V"
	for crash, want := range map[*trial.Fatal][]string{
		nil:                     append(byHash([]string{callee, caller}), library),
		{Where: "in " + caller}: {caller, callee, library},
		{Where: "in C2", Detail: "the crash was in C2 compiling A::f"}: {caller, callee, library},
	} {
		if got := bySuspicion([]string{library, callee, caller}, trial.Observation{Fatal: crash}, engine.Ownership{Libraries: []string{"java.*"}}).all(); !slices.Equal(got, want) {
			t.Errorf("for %+v: got %q, want %q", crash, got, want)
		}
	}
}

func TestAnOwnMethodInAStackTraceIsSuspectedFirst(t *testing.T) {
	failed := trial.Observation{Stderr: trial.Output{Head: "java.lang.Error\n\tat java.A.f(A.java)\n\tat app.B.g(B.java:3)\n"}}
	got := bySuspicion([]string{"java.A::f()V", "app.B::g(I)V", "app.B::go()V"}, failed, engine.Ownership{Libraries: []string{"java.*"}})
	if !slices.Equal(got.named, []string{"app.B::g(I)V"}) {
		t.Errorf("got %+v", got)
	}
}
