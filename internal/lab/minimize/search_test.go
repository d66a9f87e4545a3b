package minimize_test

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

var bothMethods = []minimize.Options{{}, {Deterministic: true}}

// opposite fails exactly when b does not, which turns culprits into a cure.
func opposite(b bug) bug { return func(v []bool) float64 { return 1 - b(v) } }

func TestNothingToFind(t *testing.T) {
	for _, tc := range []struct {
		name        string
		search      searcher
		items, left int
		rate        float64
		want        error
	}{
		{"never fails", minimize.Minimize[int32], 500, 500, 0, minimize.ErrNeverFails},
		{"no items and no failure", minimize.Minimize[int32], 0, 0, 0, minimize.ErrNeverFails},
		{"always fails", minimize.Minimize[int32], 500, 0, 1, minimize.ErrNeedsNothing},
		{"fails with no items", minimize.Minimize[int32], 0, 0, 1, minimize.ErrNeedsNothing},
		{"nothing to cure", minimize.Cure[int32], 500, 500, 0, minimize.ErrNeverFails},
		{"incurable", minimize.Cure[int32], 500, 500, 1, minimize.ErrNoCure},
		{"no items to cure with", minimize.Cure[int32], 0, 0, 1, minimize.ErrNoCure},
	} {
		for _, opts := range bothMethods {
			sim := newTarget(1, numbered(tc.items), 0, allOf(tc.rate))
			got, err := tc.search(t.Context(), sim.items, sim.fails, opts)
			if !errors.Is(err, tc.want) || got.Minimal || len(got.Items) != tc.left || got.Runs > 44 {
				t.Errorf("%s, %+v: %d items after %d runs, minimal %v, error %v; want %d items and %v",
					tc.name, opts, len(got.Items), got.Runs, got.Minimal, err, tc.left, tc.want)
			}
		}
	}
}

func TestFlakyWhateverIsApplied(t *testing.T) {
	items := numbered(1000)
	scenario{"minimize", 0, allOf(0.4), false, []string{minimize.ErrNeedsNothing.Error()}, 0.97, 75}.check(t, minimize.Minimize, items)
	scenario{"cure", 0, allOf(0.4), false, []string{minimize.ErrNoCure.Error()}, 0.97, 85}.check(t, minimize.Cure, items)
}

// Other stress only helps the bug along, so the rate falls with every step.
func TestRateThatFallsWithSize(t *testing.T) {
	const targets = 100
	items, exact, runs := numbered(1000), 0, 0
	for seed := range targets {
		sim := newTarget(seed, items, 1, allOf(1))
		got, err := minimize.Minimize(t.Context(), items, func(_ context.Context, set []int32) (bool, error) {
			rate := 0.25 + 0.75*float64(len(set))/float64(len(items))
			return sim.random.Float64() < rate*sim.rate(set), nil
		}, minimize.Options{})
		if err == nil && sim.spell(got.Items) == "a" {
			exact++
		}
		runs += got.Runs
	}
	t.Logf("%d runs, %d%% exact;", runs/targets, exact)
	if exact < 94 || runs/targets > 200 {
		t.Error("want at most 200 runs and at least 94% exact")
	}
}

func TestFailureThatGoesAway(t *testing.T) {
	for _, opts := range bothMethods {
		sim := newTarget(1, numbered(1000), 2, allOf(1))
		smallest := sim.items
		got, err := minimize.Minimize(t.Context(), sim.items, func(ctx context.Context, set []int32) (bool, error) {
			failed, err := sim.fails(ctx, set)
			failed = failed && sim.runs <= 8
			if failed && len(set) < len(smallest) {
				smallest = set
			}
			return failed, err
		}, opts)
		if !errors.Is(err, minimize.ErrUnsteady) || !slices.Equal(got.Items, smallest) || got.Runs > 500 {
			t.Errorf("%+v: %d items after %d runs, error %v; want the %d that failed", opts, len(got.Items), got.Runs, err, len(smallest))
		}
	}
}

// A stopper arranges for a search to stop in or after run number last.
type stopper struct {
	name string
	want error
	stop func(opts *minimize.Options, last int, cancel func()) (inLastRun func() error)
}

var errLaunch = errors.New("cannot launch")

var stoppers = []stopper{
	{"budget", minimize.ErrBudget, func(opts *minimize.Options, last int, _ func()) func() error {
		opts.MaxRuns = last
		return nil
	}},
	{"predicate", errLaunch, func(*minimize.Options, int, func()) func() error {
		return func() error { return errLaunch }
	}},
	{"interrupt", context.Canceled, func(_ *minimize.Options, _ int, cancel func()) func() error {
		return func() error { cancel(); return nil }
	}},
}

// Wherever a search is stopped, it returns a sufficient set, and near the end a
// small one. The run that is cut short reports the wrong outcome.
func TestStoppedEarly(t *testing.T) {
	for _, tc := range []struct {
		search   searcher
		bug      bug
		wantRate float64
	}{{minimize.Minimize[int32], allOf(1), 1}, {minimize.Cure[int32], opposite(allOf(1)), 0}} {
		for _, opts := range bothMethods {
			whole := newTarget(3, numbered(1000), 2, tc.bug)
			if _, err := tc.search(t.Context(), whole.items, whole.fails, opts); err != nil {
				t.Fatal(err)
			}
			for _, by := range stoppers {
				for last := 1; last < whole.runs; last++ {
					sim := newTarget(3, whole.items, 2, tc.bug)
					got, err := by.search(t.Context(), tc.search, sim, opts, last)
					if !errors.Is(err, by.want) || got.Minimal || got.Runs != last ||
						sim.rate(got.Items) != tc.wantRate || last == whole.runs-1 && len(got.Items) != 2 {
						t.Fatalf("%s at run %d, %+v: %d items that fail at rate %v, %d runs, minimal %v, error %v",
							by.name, last, opts, len(got.Items), sim.rate(got.Items), got.Runs, got.Minimal, err)
					}
				}
			}
		}
	}
}

func (by stopper) search(ctx context.Context, search searcher, sim *target, opts minimize.Options, last int) (minimize.Result[int32], error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inLastRun := by.stop(&opts, last, cancel)
	return search(ctx, sim.items, func(ctx context.Context, set []int32) (bool, error) {
		failed, err := sim.fails(ctx, set)
		if sim.runs == last && inLastRun != nil {
			return !failed, inLastRun()
		}
		return failed, err
	}, opts)
}

func TestReportsWhatWasRun(t *testing.T) {
	sim := newTarget(1, numbered(1000), 2, allOf(0.5))
	tallies := map[string]minimize.Tally{}
	var reports []minimize.Progress
	got, err := minimize.Minimize(t.Context(), sim.items, func(ctx context.Context, set []int32) (bool, error) {
		failed, err := sim.fails(ctx, set)
		tally := tallies[sim.spell(set)]
		tally.Trials++
		if failed {
			tally.Failures++
		}
		tallies[sim.spell(set)] = tally
		clear(set) // the subset is the predicate's own
		return failed, err
	}, minimize.Options{Progress: func(p minimize.Progress) { reports = append(reports, p) }})
	if err != nil {
		t.Fatal(err)
	}
	want := minimize.Result[int32]{
		Items: slices.Sorted(slices.Values(sim.variables)), Minimal: true, Runs: sim.runs,
		Tally: tallies["ab"], Original: tallies[sim.spell(sim.items)],
		Control: minimize.Contrast{With: got.Control.With, Without: tallies[""]},
	}
	if with := got.Control.With; with.Failures < 4 || with.Trials >= want.Trials {
		t.Errorf("the control has %+v of the answer's %+v; want fresh runs that failed", with, want.Tally)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("result (-want +got):\n%s", diff)
	}
	if len(reports) != sim.runs {
		t.Fatalf("%d reports of %d runs", len(reports), sim.runs)
	}
	ends := []minimize.Progress{{Runs: 1, Best: 1000}, {Runs: sim.runs, Culprits: 2, Best: 2}}
	if diff := cmp.Diff(ends, []minimize.Progress{reports[0], reports[sim.runs-1]}); diff != "" {
		t.Errorf("first and last progress (-want +got):\n%s", diff)
	}
}

// However items mask each other, the answer is sufficient and has no item to
// spare. The bug is any truth table over five variables.
func TestAnyFormula(t *testing.T) {
	items := numbered(100)
	rapid.Check(t, func(t *rapid.T) {
		table := rapid.Uint32().Draw(t, "table")&^1 | 1<<31 // false for none, true for all
		sufficient := func(v []bool) float64 {
			row := 0
			for i, present := range v {
				row |= int(when(present, 1)) << i
			}
			return float64(table >> row & 1)
		}
		search, b, want := searcher(minimize.Minimize[int32]), bug(sufficient), 1.0
		if rapid.Bool().Draw(t, "cure") {
			search, b, want = minimize.Cure, opposite(sufficient), 0
		}
		sim := newTarget(rapid.Int().Draw(t, "seed"), items, 5, b)
		got, err := search(t.Context(), items, sim.fails, rapid.SampledFrom(bothMethods).Draw(t, "options"))
		if err != nil || sim.rate(got.Items) != want {
			t.Fatalf("%s fails at rate %v; error %v", sim.spell(got.Items), sim.rate(got.Items), err)
		}
		for i := range got.Items {
			if rest := slices.Delete(slices.Clone(got.Items), i, i+1); sim.rate(rest) == want {
				t.Fatalf("got %s, but %s is enough", sim.spell(got.Items), sim.spell(rest))
			}
		}
	})
}

func TestRunsGrowWithTheLogarithm(t *testing.T) {
	for _, n := range []int{1, 2, 3, 1_000_000} {
		items := numbered(n)
		for _, culprit := range []int{0, n / 3, n - 1} {
			sim := newTarget(1, items, 1, allOf(1))
			sim.variables[0] = int32(culprit)
			got, err := minimize.Minimize(t.Context(), items, sim.fails, minimize.Options{})
			if limit := bits.Len(uint(n)) + 15; err != nil || sim.spell(got.Items) != "a" || got.Runs > limit {
				t.Errorf("item %d of %d: %v after %d runs, error %v; want at most %d runs", culprit, n, got.Items, got.Runs, err, limit)
			}
		}
	}
}

func TestPassesToCure(t *testing.T) {
	// With many trials the rate is known, and (1-rate)^passes must reach 1%.
	for _, percent := range []int{5, 10, 20, 50, 80} {
		want := int(math.Ceil(math.Log(0.01) / math.Log(1-float64(percent)/100)))
		if got := minimize.PassesToCure(percent*1000, 100_000); got != want {
			t.Errorf("at %d%%: %d passes, want %d", percent, got, want)
		}
	}
	// Doubt about the rate costs passes.
	for _, tc := range []struct{ failures, trials, want int }{
		{100, 100, 1}, {5, 5, 2}, {1, 1, 7}, {600, 1000, 6}, {3, 5, 10}, {0, 1000, 90},
	} {
		if got := minimize.PassesToCure(tc.failures, tc.trials); got != tc.want {
			t.Errorf("%d of %d: %d passes, want %d", tc.failures, tc.trials, got, tc.want)
		}
	}
}
