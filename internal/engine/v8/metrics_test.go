package v8

import (
	"fmt"
	"math"
	"testing"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestGCMetricsAgreeWithNodesOwn(t *testing.T) {
	// With so large a nursery, nothing is collected before the script starts to count or after it stops.
	const script, exposed, nursery = "testdata/collections.js", "--expose-gc", "--min-semi-space-size=8"
	onEachNode(t, func(t *testing.T, release string) {
		for _, args := range [][]string{{exposed, nursery, script}, {nursery, script, "parent", exposed, nursery}} {
			seen := run(t, open(t, release, args...), harness.Request{Unjudged: true})
			var count, micros float64
			if _, err := fmt.Sscan(seen.Stdout.Head, &count, &micros); err != nil {
				t.Fatalf("%v: %s%s", err, seen.Stdout.Head, seen.Stderr.Head)
			}
			m := seen.Metrics
			// The two clocks start at slightly different points of a pause.
			if count < 2 || m[trial.GCCount] != count || m[trial.GCPauseCount] != count || math.Abs(m[trial.GCSeconds]*1e6-micros) > 30e3+micros/2 {
				t.Errorf("%v: got %v, and node says %v collections in %v µs", args, m, count, micros)
			}
		}
	})
}
