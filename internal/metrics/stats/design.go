package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// DefaultPairs is the budget that gives five looks.
	DefaultPairs = 128
	firstLook    = 8
)

// Looks returns the numbers of pairs at which a sequential comparison examines
// its data: 8, 16, 32 and so on, ending with the budget. Looking after every
// pair would turn 5% of false alarms into 25%.
func Looks(budget int) []int {
	var looks []int
	for n := firstLook; n < budget; n *= 2 {
		looks = append(looks, n)
	}
	return append(looks, budget)
}

// CanDetect reports whether the budget could ever show a change in one of a
// family of comparisons, even if B lost every pair.
func CanDetect(budget, family int) bool {
	return math.Ldexp(2, -budget)*float64(len(Looks(budget))*family) <= Alpha
}

// SmallestBudget returns the fewest pairs for which CanDetect holds.
func SmallestBudget(family int) int {
	budget := 1
	for !CanDetect(budget, family) {
		budget++
	}
	return budget
}

// CanDetectUnpaired reports whether samples of these sizes could ever show a
// change in one of a family of comparisons, even if they did not overlap.
func CanDetectUnpaired(a, b, family int) bool {
	p := 2 * float64(family)
	for i := 1; i <= min(a, b); i++ {
		p *= float64(i) / float64(max(a, b)+i)
	}
	return p <= Alpha
}

// PairsNeeded estimates how many pairs of runs like these a comparison needs
// to tell a change (0.1 for 10%) from none, four times in five.
func PairsNeeded(values []float64, change float64) int {
	const (
		power = 0.8
		// The signed-rank test's efficiency beside a t-test on normal data.
		efficiency = 3 / math.Pi
	)
	noise := Summarize(values).Spread()
	if noise > 0 && slices.Min(values) > 0 {
		noise = stat.StdDev(logs(values), nil)
	}
	alpha := Alpha / float64(len(Looks(DefaultPairs)))
	z := distuv.UnitNormal.Quantile(1-alpha/2) + distuv.UnitNormal.Quantile(power)
	signal := math.Log1p(change) / (noise * math.Sqrt2)
	// The last term allows for the noise being estimated from the same pairs.
	return max(firstLook, int(math.Ceil((z*z/(signal*signal)+z*z/2)/efficiency)))
}
