package coreclr

import (
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/schedule"
)

func TestDefaultSweepGivesEveryModeEveryWayOfTiering(t *testing.T) {
	modes, err := catalog.Load("coreclr")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(10) {
		if pairs := schedule.New(modes, seed).Reach().Tierings; pairs.Met != pairs.Possible {
			t.Errorf("with seed %d: %+v", seed, pairs)
		}
	}
}

// MinOpts must hide whatever acts only on optimised code, or a sweep would
// count a pair as reached that changed nothing.
func TestMinOptsMasksAndEnablesEveryCureOfAMethod(t *testing.T) {
	minOpts, err := builtin(t).Find("MinOpts")
	check(t, err)
	for _, mode := range builtin(t).Modes {
		if mode.Cure && len(mode.Knobs) > 0 && (!minOpts.Hides(mode.Name) || !slices.Contains(minOpts.Enables, mode.Name)) {
			t.Errorf("MinOpts does not list %s", mode.Name)
		}
	}
}
