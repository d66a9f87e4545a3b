package minimize_test

import (
	"testing"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

// chances works out exactly how a contrast ends when it is asked after each of
// some interleaved pairs of runs, and its mean number of pairs.
func chances(with, without float64, pairs int) (ends map[minimize.Verdict]float64, meanPairs float64) {
	ends = map[minimize.Verdict]float64{}
	open := map[minimize.Contrast]float64{{}: 1}
	for run := range 2 * pairs {
		next := map[minimize.Contrast]float64{}
		for before, chance := range open {
			meanPairs += chance / 2
			for _, failed := range []bool{true, false} {
				after, rate := before, with
				if run%2 == 0 {
					after.With.Add(failed)
				} else {
					after.Without.Add(failed)
					rate = without
				}
				if !failed {
					rate = 1 - rate
				}
				next[after] += chance * rate
			}
		}
		for contrast, chance := range next {
			if chance < 1e-9 {
				delete(next, contrast)
			} else if verdict := contrast.Verdict(); verdict != minimize.Open {
				ends[verdict] += chance
				delete(next, contrast)
			}
		}
		open = next
	}
	return ends, meanPairs
}

func TestContrastSeldomBlamesTheInnocent(t *testing.T) {
	for _, rate := range []float64{0.02, 0.1, 0.3, 0.5, 0.8, 1} {
		ends, pairs := chances(rate, rate, 80)
		t.Logf("at %v: %v in %.1f pairs", rate, ends, pairs)
		if ends[minimize.Follows] > minimize.BlameRisk {
			t.Errorf("at a rate of %v, it blames with chance %v", rate, ends[minimize.Follows])
		}
		if rate >= 0.3 && ends[minimize.Unrelated] < 0.75 {
			t.Errorf("at a rate of %v, it says Unrelated with chance %v", rate, ends[minimize.Unrelated])
		}
	}
}

func TestContrastFindsACause(t *testing.T) {
	for _, tc := range []struct{ with, without, pairs float64 }{{1, 0, 4}, {0.5, 0, 19}, {0.6, 0.05, 25}, {1, 0.3, 20}} {
		ends, pairs := chances(tc.with, tc.without, 80)
		t.Logf("%+v: %v in %.1f pairs", tc, ends, pairs)
		if ends[minimize.Follows] < 0.97 || pairs > tc.pairs {
			t.Errorf("%+v: Follows with chance %v, in %v pairs", tc, ends[minimize.Follows], pairs)
		}
	}
}

func TestContrastOfNoFailuresStaysOpen(t *testing.T) {
	for _, trials := range []int{0, 1, 100_000} {
		passes := minimize.Tally{Trials: trials}
		if got := (minimize.Contrast{With: passes, Without: passes}).Verdict(); got != minimize.Open {
			t.Errorf("after %d passes each: %v", trials, got)
		}
	}
}
