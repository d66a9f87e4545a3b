package reduce_test

import (
	"testing"

	"github.com/jitstress/jitstress/internal/reduce"
)

// The promised cost of finding 1, 2 and 3 culprits among 10,000 items.
func TestMinimizeMeanRuns(t *testing.T) {
	items := numbered(10_000)
	for _, sc := range []scenario{
		{"default/1", 1, allOf(1), false, []string{"a"}, 1, 32},
		{"default/2", 2, allOf(1), false, []string{"ab"}, 1, 55},
		{"default/3", 3, allOf(1), false, []string{"abc"}, 1, 75},
		{"deterministic/1", 1, allOf(1), true, []string{"a"}, 1, 20},
		{"deterministic/2", 2, allOf(1), true, []string{"ab"}, 1, 36},
		{"deterministic/3", 3, allOf(1), true, []string{"abc"}, 1, 50},
		{"half/1", 1, allOf(0.5), false, []string{"a"}, 0.97, 100},
		{"half/2", 2, allOf(0.5), false, []string{"ab"}, 0.97, 170},
		{"half/3", 3, allOf(0.5), false, []string{"abc"}, 0.97, 235},
	} {
		sc.check(t, reduce.Minimize, items, 200)
	}
}
