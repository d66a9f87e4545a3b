package measure

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestDecisionsAreJudgedOnSharedMethods(t *testing.T) {
	compiling := func(flipAt int) Target {
		return fake(func(n int) trial.Observation {
			seen := taking(1)
			own := fmt.Sprint("OnlyInRun", n)
			seen.Methods = []string{"Plain", "Stressed", own}
			seen.Applied = []selection.Pair{{Method: own, Mode: "M"}}
			if n != flipAt {
				seen.Applied = append(seen.Applied, selection.Pair{Method: "Stressed", Mode: "M"})
			}
			return seen
		})
	}
	v := repeat(t, "", 6, compiling(-1))
	if diff := cmp.Diff(&Decisions{Identical: true, Methods: 8, Shared: 2}, v.Decisions); diff != "" || v.Failed() {
		t.Error(diff)
	}
	// The flip comes after a resumption, so the earlier decisions are the journal's.
	dir, target := t.TempDir(), compiling(5)
	repeat(t, dir, 4, target)
	v = repeat(t, dir, 6, target)
	if diff := cmp.Diff(&Decisions{Methods: 8, Shared: 2, Differing: []string{"Stressed"}}, v.Decisions); diff != "" || !v.Failed() {
		t.Error(diff)
	}
}

func TestFailedRunsAreCountedApart(t *testing.T) {
	v := repeat(t, "", 32, fake(func(n int) trial.Observation {
		switch n % 8 {
		case 0:
			return ending(trial.Fail, 0.01)
		case 1:
			return ending(trial.Timeout, 60)
		}
		return taking(1)
	}))
	elapsed := v.Metrics[trial.ElapsedSeconds]
	if elapsed.N != 24 || elapsed.Verdict != stats.Exact || v.FailureRate.Rate != 0.25 || len(v.Failures) != 2 || !v.Failed() {
		t.Errorf("%+v", v)
	}
	if v.TimeoutSeconds != 0 || !strings.Contains(v.Remarks[0], "4 of the runs timed out") {
		t.Errorf("a timeout of %v, and %q", v.TimeoutSeconds, v.Remarks)
	}
}

func TestElapsedTimeFollowsGCCount(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	target := fake(func(int) trial.Observation {
		collections := float64(1000 + rng.IntN(4000))
		seen := spending(1+rng.Float64()/10, collections/100, collections, 1)
		seen.GC = "Server"
		return seen
	})
	v := repeat(t, "", 32, target)
	if jit, gc := v.MovesWithElapsed[0], v.MovesWithElapsed[1]; jit.Moves || !gc.Moves {
		t.Errorf("%+v", v.MovesWithElapsed)
	}
	if longest := v.Metrics[trial.ElapsedSeconds].Max; v.TimeoutSeconds < 2*longest || v.TimeoutSeconds > 2*longest+1 {
		t.Errorf("a timeout of %v after a run of %v", v.TimeoutSeconds, longest)
	}
	if count := v.Metrics[trial.GCCount]; count.Verdict != stats.Noisy || count.Steadying != "a fixed heap" || !strings.HasPrefix(v.Remarks[0], "GC counts vary under Server GC") {
		t.Errorf("%s, %q, %q", count.Verdict, count.Steadying, v.Remarks)
	}
	if v := repeat(t, "", TimeoutRuns-1, target); v.TimeoutSeconds != 0 {
		t.Errorf("too few runs gave a timeout of %v", v.TimeoutSeconds)
	}
}

func TestRemarks(t *testing.T) {
	for want, observe := range map[string]func(n int) trial.Observation{
		"GC counts repeat: 61 in every run":              func(int) trial.Observation { return spending(1, 1, 61, 1) },
		"Too few collections to compare: gc_count (1.5)": func(n int) trial.Observation { return spending(1, 1, float64(1+n%2), 1) },
		"Several peaks: elapsed_seconds (m-value 4.00)":  func(n int) trial.Observation { return taking(0.5 + float64(n%2)) },
		"to the last: elapsed_seconds (+19%)":            func(n int) trial.Observation { return taking(float64(100 + n)) },
		"in only some of the runs that passed: jit_seconds (16 of 32)": func(n int) trial.Observation {
			return []trial.Observation{taking(3), spending(1, 1, 0, 1)}[n%2]
		},
		"printed 3 different outputs": func(n int) trial.Observation {
			seen := taking(1)
			seen.Stdout.Digest = fmt.Sprint(n % 3)
			return seen
		},
	} {
		if got := strings.Join(repeat(t, "", 32, fake(observe)).Remarks, "\n"); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
