package hotspot_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/hotspot"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// Running out of nodes is the one bailout that any JVM makes on demand, and is no fault.
func (w twins) onlyAListedBailoutFails(t *testing.T) {
	const method = "Twins::left(I)I"
	s := stress(t, w.h).Only([]selection.Pair{{Mode: "CheckBailouts"}, {Method: method, Mode: "MaxNodeLimit"}})
	passing(t, w.h, harness.Request{Stress: s})

	for i, mode := range s.Modes {
		if mode.Scope == catalog.ProcessWide {
			s.Modes[i].Bailouts = []string{"out of nodes", "Out of nodes"}
		}
	}
	seen, err := w.h.Run(t.Context(), harness.Request{Stress: s})
	if err != nil || !strings.HasPrefix(strings.ToLower(seen.Signature()), "crash: bailout in c2, out of nodes") {
		t.Fatalf("%v, %q", err, seen.Signature())
	}
	// The method has no code, so a reduction can know of it only from this word.
	if !slices.Contains(strings.Fields(seen.Fatal.Detail), method) {
		t.Errorf("the detail is %q", seen.Fatal.Detail)
	}

	launches, err := w.h.Runtime.(engine.Exporter).Export(s, t.TempDir())
	if err != nil || len(launches) == 0 {
		t.Fatal(launches, err)
	}
	plain := exec.Command(launches[0].Args[0], append([]string{"-XX:-CreateCoredumpOnCrash", "-XX:+ErrorFileToStdout"}, launches[0].Args[1:]...)...)
	plain.Dir = t.TempDir()
	output, _ := plain.Output()
	fatal := hotspot.ReadCrashLog(string(output)).Fatal
	aborted := trial.Observation{Outcome: trial.Crash, Fatal: &fatal}
	if !aborted.FailedAs(seen.Failure()) || !strings.HasPrefix(aborted.Signature(), "crash: Internal Error at compileBroker.cpp") {
		t.Errorf("the exported command gives %q, also known as %q, and the run %q", aborted.Signature(), fatal.Alias, seen.Signature())
	}
}
