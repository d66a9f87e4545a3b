package measure

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// seeded gives each side of each benchmark its own repeatable stream of times.
func seeded(i int) (a, b Target) {
	return noisy(rand.New(rand.NewPCG(uint64(i), 1)), 1, 0.03), noisy(rand.New(rand.NewPCG(uint64(i), 2)), 1+0.1*float64(i%2), 0.03)
}

func TestResumingRepeatsNoRun(t *testing.T) {
	plan := planOf(3)
	want := compareAll(t, plan, "", seeded)

	// The streams go on across interruptions, so a repeated or lost run would
	// shift every later sample.
	var streams [][2]Target
	for i := range plan.Benchmarks {
		a, b := seeded(i)
		streams = append(streams, [2]Target{a, b})
	}
	dir, calls := t.TempDir(), 0
	interrupted := func(target Target) Target {
		return func(ctx context.Context) (trial.Observation, error) {
			calls++
			if calls%4 == 0 {
				return trial.Observation{}, context.Canceled
			}
			return target(ctx)
		}
	}
	in := interleaver(plan, func(i int) (Target, Target) { return interrupted(streams[i][0]), interrupted(streams[i][1]) })
	in.Store.Dir = dir
	got, err := in.Measure(t.Context())
	if got.Results[0].Verdict != stats.Inconclusive || len(got.Missing) != 2 {
		t.Errorf("three runs gave %+v", got)
	}
	for errors.Is(err, context.Canceled) {
		got, err = in.Measure(t.Context())
	}
	got.Source = nil
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
	finished, err := in.Measure(t.Context())
	if err != nil || finished.Source.Made != 0 || finished.Source.FromJournal == 0 {
		t.Errorf("a finished campaign gave %+v, %v", finished.Source, err)
	}
}

func TestAShardThatWasCutShortIsMissing(t *testing.T) {
	dir := t.TempDir()
	in := interleaver(planOf(1), func(int) (a, b Target) {
		runs := 0
		return always(taking(1)), func(context.Context) (trial.Observation, error) {
			if runs++; runs > 2 {
				return trial.Observation{}, context.Canceled
			}
			return taking(1), nil
		}
	})
	in.Store.Dir = dir
	_, _ = in.Measure(t.Context())
	if c, err := MergeShards(dir); err != nil || len(c.Missing) != 1 {
		t.Errorf("missing %q, %v", c.Missing, err)
	}
}

func TestMergedShardsEqualOneHost(t *testing.T) {
	plan := planOf(7)
	want := compareAll(t, plan, "", seeded)
	var dirs []string
	for shard := range 3 {
		plan.Shard = store.Shard{Index: shard, Count: 3}
		dirs = append(dirs, t.TempDir())
		if c := compareAll(t, plan, dirs[shard], seeded); len(c.Missing) > 0 {
			t.Errorf("shard %d misses %v", shard, c.Missing)
		}
	}
	got, err := MergeShards(dirs...)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}

	foreign := t.TempDir()
	compareAll(t, planOf(1), foreign, seeded)
	got, err = MergeShards(foreign, dirs[0], dirs[2], dirs[2])
	if err != nil || !slices.Equal(got.MissingShards, []int{1}) || !slices.Equal(got.DuplicateShards, []int{2}) ||
		!slices.Equal(got.Missing, []string{"bench1", "bench4"}) || !slices.Equal(got.Foreign, []string{foreign}) {
		t.Errorf("%v: missing %v and %v, duplicate %v, foreign %v", err, got.MissingShards, got.Missing, got.DuplicateShards, got.Foreign)
	}
	if got.Results[1].Pairs != want.Results[2].Pairs {
		t.Errorf("a shard given twice has %d pairs, and once %d", got.Results[1].Pairs, want.Results[2].Pairs)
	}
}
