//go:build unix

package clock

import (
	"os"
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/harness/proc"
)

func TestWithNoCompilerARunIsPaused(t *testing.T) {
	t.Setenv("CC", "no-such-compiler")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = null.Close() }()
	// The script gives up after some hundred pauses would have come.
	spec := proc.Spec{
		Path: "/bin/sh", Args: []string{"sh", "-c", `trap 'exit 7' CONT; for i in $(seq 500); do sleep 0.02; done`},
		Env: append(os.Environ(), RateVariable+"=20"), Stdin: null, Stdout: null, Stderr: null,
	}
	slow := spec
	slow.Env = append(slices.Clip(spec.Env), RateVariable+"=0.1")
	if Apply(t.Context(), &slow) == nil {
		t.Error("pauses stood in for a slower clock")
	}
	if err := Apply(t.Context(), &spec); err != nil {
		t.Fatal(err)
	}
	if result, err := proc.Run(t.Context(), spec); err != nil || result.ExitCode != 7 {
		t.Errorf("the run was never continued: %+v, %v", result, err)
	}
}
