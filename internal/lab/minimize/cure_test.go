package minimize_test

import (
	"testing"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

// Here a variable is true when its method is de-optimised.
func TestCure(t *testing.T) {
	unless := func(rate float64) bug { return func(v []bool) float64 { return when(!v[0], rate) } }
	// Two bugs, or one in a method and in the caller that inlines it.
	both := func(first, second float64) bug {
		return func(v []bool) float64 { return max(when(!v[0], first), when(!v[1], second)) }
	}
	// The bug needs two methods to be optimised, so either one cures it.
	either := func(v []bool) float64 { return when(!v[0] && !v[1], 0.6) }
	// De-optimising b exposes a second bug, in c.
	exposed := func(v []bool) float64 { return when(!v[0] || v[1] && !v[2], 1) }

	items := numbered(1000)
	for _, sc := range []scenario{
		{"one method", 1, unless(1), false, []string{"a"}, 1, 45},
		{"one method, deterministic", 1, unless(1), true, []string{"a"}, 1, 22},
		{"three runs in five", 1, unless(0.6), false, []string{"a"}, 0.97, 80},
		{"one run in five", 1, unless(0.2), false, []string{"a"}, 0.95, 320},
		{"both", 2, both(1, 1), false, []string{"ab"}, 1, 60},
		{"both, deterministic", 2, both(1, 1), true, []string{"ab"}, 1, 35},
		{"both, flaky", 2, both(0.6, 0.6), false, []string{"ab"}, 0.97, 140},
		{"both, one rare", 2, both(1, 0.2), false, []string{"ab"}, 0.95, 330},
		{"either", 2, either, false, []string{"a", "b"}, 0.97, 80},
		{"exposed", 3, exposed, false, []string{"a"}, 1, 60},
		{"wrongly called deterministic", 1, unless(0.6), true, []string{"a"}, 0.8, 110},
	} {
		sc.check(t, minimize.Cure, items)
	}
}
