package minimize_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

var searchers = []struct {
	name   string
	search searcher
	anyway error
}{{"minimize", minimize.Minimize[int32], minimize.ErrNeedsNothing}, {"cure", minimize.Cure[int32], minimize.ErrNoCure}}

func TestATargetThatFailsAtRandomGetsNoCulprit(t *testing.T) {
	const targets = 300
	items := numbered(100)
	for _, by := range searchers {
		for _, opts := range bothMethods {
			for _, rate := range []float64{0.02, 0.1, 0.3} {
				t.Run(fmt.Sprint(by.name, " ", rate, " ", opts.Deterministic), func(t *testing.T) {
					var blamed, anyway, unseen int
					var runs []int
					for seed := range targets {
						sim := newTarget(seed, items, 0, allOf(rate))
						_, err := by.search(t.Context(), items, sim.fails, opts)
						switch {
						case err == nil:
							blamed++
						case errors.Is(err, by.anyway):
							anyway++
						case errors.Is(err, minimize.ErrNeverFails):
							unseen++
						}
						runs = append(runs, sim.runs)
					}
					slices.Sort(runs)
					t.Logf("%d blamed, %d fail anyway, %d unseen; runs: median %d, most %d", blamed, anyway, unseen, runs[targets/2], runs[targets-1])
					if blamed > targets/100 || anyway+unseen < targets*99/100 || runs[targets*99/100] > 600 || runs[targets-1] > 900 {
						t.Error("want at most 1% blamed, and the right answer within 600 runs, or seldom 900")
					}
				})
			}
		}
	}
}

func TestACulpritIsFoundOverABackground(t *testing.T) {
	items := numbered(1000)
	over := func(background float64, b bug) bug {
		return func(v []bool) float64 { return max(background, b(v)) }
	}
	unless := func(v []bool) float64 { return when(!v[0], 0.6) }
	scenario{"60% over 5%", 1, over(0.05, allOf(0.6)), false, []string{"a"}, 0.97, 300}.check(t, minimize.Minimize, items)
	scenario{"always over 30%", 1, over(0.3, allOf(1)), false, []string{"a"}, 0.95, 200}.check(t, minimize.Minimize, items)
	scenario{"cure, 60% over 5%", 1, over(0.05, unless), false, []string{"a"}, 0.95, 300}.check(t, minimize.Cure, items)
}
