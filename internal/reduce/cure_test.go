package reduce_test

import (
	"testing"

	"github.com/jitstress/jitstress/internal/reduce"
)

func TestCure(t *testing.T) {
	unless := func(rate float64) bug { return func(v []bool) float64 { return when(!v[0], rate) } }
	items := numbered(1000)
	for _, sc := range []scenario{
		{"one method", 1, unless(1), false, []string{"a"}, 1, 50},
		{"one method, deterministic", 1, unless(1), true, []string{"a"}, 1, 16},
		{"three runs in five", 1, unless(0.6), false, []string{"a"}, 0.97, 85},
	} {
		sc.check(t, reduce.Cure, items, 100)
	}
}
