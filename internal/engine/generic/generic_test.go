//go:build unix

package generic_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/generic"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

const wrongAnswer = "Ledger.refund(10) = -4"

// openToy builds a toy JIT with a compiler's command line, whose last word is the source.
func openToy(t *testing.T, compiler string, args ...string) *harness.Harness {
	path, last := filepath.Join(t.TempDir(), "toyjit"), len(args)-1
	build := exec.Command(testenv.Program(t, compiler), append(args[:last:last], "-o", path, args[last])...)
	build.Dir = testenv.Checkout(".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	h, err := harness.Open(t.Context(), trial.Command{Args: []string{path}}, generic.Probe)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

func run(t *testing.T, h *harness.Harness, stress trial.Stress) trial.Observation {
	t.Helper()
	seen, err := h.Run(t.Context(), harness.Request{Stress: stress})
	if err != nil || seen.Outcome != trial.Pass || len(seen.Notes) > 0 {
		t.Fatalf("%v: %+v", err, seen)
	}
	delete(seen.Metrics, trial.ElapsedSeconds)
	delete(seen.Metrics, trial.CPUSeconds)
	delete(seen.Metrics, trial.MaxRSSBytes)
	seen.Texts = nil // the digests stand for them
	return seen
}

func TestToyJITs(t *testing.T) {
	modes, err := catalog.Load(testenv.Checkout("examples/toyjit/modes.toml"))
	if err != nil {
		t.Fatal(err)
	}
	inGo := openToy(t, "go", "build", "-buildvcs=false", "./examples/toyjit/go")

	t.Run("each cycle finds the bug once, in C as in Go", func(t *testing.T) {
		inC := openToy(t, "cc", "-Istress/include", "examples/toyjit/c/toyjit.c")
		found := 0
		for round := range uint64(12) {
			stress := trial.Stress{Modes: modes.Modes, Seed: 1, Round: round, Drawn: true}
			seen := run(t, inGo, stress)
			if diff := cmp.Diff(seen, run(t, inC, stress)); diff != "" {
				t.Errorf("round %d: %s", round, diff)
			}
			found += strings.Count(seen.Stdout.Head, wrongAnswer)
		}
		if found != 3 {
			t.Errorf("three cycles found the bug %d times", found)
		}
	})

	explicit := trial.Stress{Modes: modes.Modes, Pairs: []selection.Pair{{Mode: "pad-code"}, {Method: "Ledger.refund", Mode: "shift-for-divide", Site: "op 3"}}}
	t.Run("an explicit plan applies only its pairs", func(t *testing.T) {
		if seen := run(t, inGo, explicit); !cmp.Equal(seen.Applied, explicit.Pairs) || !strings.Contains(seen.Stdout.Head, wrongAnswer) {
			t.Errorf("got %+v", seen)
		}
	})

	t.Run("an exported command needs no harness", func(t *testing.T) {
		launches, err := inGo.Runtime.(engine.Exporter).Export(explicit, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		plain := exec.Command(launches[0].Args[0], launches[0].Args[1:]...)
		plain.Env = append(os.Environ(), launches[0].Env...)
		if output, err := plain.CombinedOutput(); err != nil || !strings.Contains(string(output), wrongAnswer) {
			t.Errorf("%v\n%s", err, output)
		}
	})
}
