package minimize_test

import (
	"testing"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

// The promised cost of finding 1, 2 and 3 culprits among 10,000 items.
func TestMinimizeMeanRuns(t *testing.T) {
	items := numbered(10_000)
	for _, sc := range []scenario{
		{"default/1", 1, allOf(1), false, []string{"a"}, 1, 32},
		{"default/2", 2, allOf(1), false, []string{"ab"}, 1, 55},
		{"default/3", 3, allOf(1), false, []string{"abc"}, 1, 75},
		{"deterministic/1", 1, allOf(1), true, []string{"a"}, 1, 22},
		{"deterministic/2", 2, allOf(1), true, []string{"ab"}, 1, 38},
		{"deterministic/3", 3, allOf(1), true, []string{"abc"}, 1, 55},
		{"half/1", 1, allOf(0.5), false, []string{"a"}, 0.97, 105},
		{"half/2", 2, allOf(0.5), false, []string{"ab"}, 0.97, 180},
		{"half/3", 3, allOf(0.5), false, []string{"abc"}, 0.97, 250},
	} {
		sc.check(t, minimize.Minimize, items)
	}
}

func TestMinimizeAwkwardBugs(t *testing.T) {
	either := func(first, second float64) bug {
		return func(v []bool) float64 { return max(when(v[0] && v[1], first), when(v[2], second)) }
	}
	// b hides the bug in a, unless c is there too.
	masked := func(rate float64) bug {
		return func(v []bool) float64 { return when(v[0] && (!v[1] || v[2]), rate) }
	}
	// The bug in a is more likely with b.
	boosted := func(alone, together float64) bug {
		return func(v []bool) float64 { return max(when(v[0], alone), when(v[0] && v[1], together)) }
	}
	// The same failure sometimes occurs for no reason.
	stray := func(v []bool) float64 { return max(when(v[0] && v[1], 1), 0.02) }

	items := numbered(1000)
	for _, sc := range []scenario{
		{"two bugs", 3, either(1, 1), false, []string{"ab", "c"}, 1, 32},
		{"two bugs, deterministic", 3, either(1, 1), true, []string{"ab", "c"}, 1, 25},
		{"two bugs, one flaky", 3, either(1, 0.3), false, []string{"ab", "c"}, 0.97, 145},
		{"masked", 3, masked(1), false, []string{"a"}, 1, 34},
		{"masked, deterministic", 3, masked(1), true, []string{"a"}, 1, 26},
		{"masked and flaky", 3, masked(0.5), false, []string{"a"}, 0.97, 120},
		{"one run in five", 2, allOf(0.2), false, []string{"ab"}, 0.97, 500},
		{"one run in ten", 1, allOf(0.1), false, []string{"a"}, 0.94, 660},
		{"boosted from 30%", 2, boosted(0.3, 1), false, []string{"a", "ab"}, 0.97, 165},
		{"boosted from 70%", 2, boosted(0.7, 1), false, []string{"a", "ab"}, 0.97, 50},
		{"boosted from 10% to 50%", 2, boosted(0.1, 0.5), false, []string{"a", "ab"}, 0.94, 600},
		{"boosted from 2%", 2, boosted(0.02, 1), false, []string{"a", "ab"}, 0.97, 180},
		{"stray failures", 2, stray, false, []string{"ab"}, 0.92, 200},
		{"wrongly called deterministic", 1, allOf(0.6), true, []string{"a"}, 0.8, 130},
		{"eight culprits", 8, allOf(1), false, []string{"abcdefgh"}, 1, 140},
	} {
		sc.check(t, minimize.Minimize, items)
	}
}
