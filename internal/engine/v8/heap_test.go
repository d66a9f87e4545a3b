package v8

import (
	"testing"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestAllocatedBytesGrowByWhatIsAllocated(t *testing.T) {
	const arrays = "for (let i = 0; i < +process.argv[1]; i++) globalThis.kept = new Array(1000);"
	onEachNode(t, func(t *testing.T, release string) {
		allocated := func(n string) float64 {
			return run(t, open(t, release, "-e", arrays, n), harness.Request{Unjudged: true}).Metrics[trial.AllocatedBytes]
		}
		if idle, busy := allocated("0"), allocated("20000"); idle == 0 || busy-idle < 0.95*160e6 || busy-idle > 1.05*160e6 {
			t.Errorf("20,000 arrays of 8,000 bytes took it from %v to %v", idle, busy)
		}
	})
}
