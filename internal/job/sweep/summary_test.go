package sweep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// writeShard journals a baseline of two methods, and what each round of a shard saw.
func writeShard(t testing.TB, shard, shards, rounds int, saw func(round int) trial.Observation) string {
	dir := t.TempDir()
	journal, err := store.Open[plan, entry](store.Folder{Dir: dir}, Kind, plan{Tests: []Test{{}}, Shard: store.Shard{Index: shard, Count: shards}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = journal.Close() }()
	histories, _ := newHistories(1, nil)
	s, methods := &session{journal: journal, histories: histories}, &histories[0].methods
	good := trial.Observation{Outcome: trial.Pass, Methods: []string{"a", "b"}}
	baseline, _ := methods.condense(trial.Stress{}, good)
	err = errors.Join(
		s.record(entry{Start: &start{Rounds: uint64(rounds), MethodModes: []string{"Mask", "Shy"}}}),
		s.record(entry{Baseline: baseline, Learnt: trial.NewBaseline(good)}))
	stress := trial.Stress{Modes: []catalog.Mode{{Name: "Mask", Masks: []string{"Shy"}}, {Name: "Shy"}}}
	for round := shard; round < rounds && err == nil; round += shards {
		stress.Round = uint64(round)
		run, _ := methods.condense(stress, saw(round))
		err = s.record(entry{Round: run})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestCoverageLeavesOutMaskedPairsAndCountsNewMethods(t *testing.T) {
	applied := [][]selection.Pair{
		{{Method: "a", Mode: "Mask"}, {Method: "a", Mode: "Shy"}, {Method: "b", Mode: "Shy"}},
		{{Method: "b", Mode: "Shy"}, {Method: "new", Mode: "Shy"}},
		{{Method: "b", Mode: "Shy"}},
	}
	saw := func(round int) trial.Observation {
		return trial.Observation{Outcome: trial.Pass, Applied: applied[round], Methods: []string{"b"}}
	}
	want := Coverage{Methods: 3, StressOnly: 1, Pairs: 6, Reached: 3, Modes: []ModeReach{{"Mask", 1}, {"Shy", 2}}, Process: []ModeReach{}}
	for _, dirs := range [][]string{{writeShard(t, 0, 1, 3, saw)}, {writeShard(t, 1, 2, 3, saw), writeShard(t, 0, 2, 3, saw)}} {
		summary, err := Summarize(dirs)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, summary.Tests[0].Coverage); diff != "" || summary.Tests[0].Rounds[0].Reached != 2 {
			t.Errorf("%d shards: %s %v", len(dirs), diff, summary.Tests[0].Rounds)
		}
	}
}

func FuzzSummarize(f *testing.F) {
	sample, _ := os.ReadFile(filepath.Join(writeShard(f, 0, 1, 2, typicalRound), store.FileName))
	f.Add(sample)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(filepath.Join(dir, store.FileName), text, 0o600); err != nil {
			t.Fatal(err)
		}
		if summary, err := Summarize([]string{dir}); err == nil && len(summary.Tests) == 0 {
			t.Error("a summary of no tests")
		}
	})
}

func FuzzSuite(f *testing.F) {
	f.Add("[[test]]\ncommand = 'x'\nexpect_exit = 100\n")
	f.Fuzz(func(t *testing.T, text string) {
		if tests, err := parseSuite("f", []byte(text)); err == nil && tests[0].Name == "" {
			t.Error("a test with no name")
		}
	})
}

func typicalRound(round int) trial.Observation {
	seen := trial.Observation{Outcome: trial.Pass, Applied: []selection.Pair{{Mode: "Wide"}, {Method: fmt.Sprint("m", round%5000), Mode: "Shy"}}}
	if round%100 == 1 {
		seen.Outcome, seen.ExitCode = trial.Fail, round%7
	}
	seen.Metrics = trial.Metrics{trial.ElapsedSeconds: 0.123456789, trial.JITSeconds: 0.0123456, trial.GCCount: 3}
	return seen
}
