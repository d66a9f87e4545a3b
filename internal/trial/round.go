package trial

import (
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/schedule"
)

// FirstDrawingRound is the first round in which a method's name decides any of
// its modes, or 0 if there is none. A schedule starts with rounds that treat all methods alike.
func FirstDrawingRound(modes *catalog.Catalog, seed uint64) uint64 {
	planned := schedule.New(modes, seed)
	for number := uint64(0); planned != nil && number < planned.Length(); number++ {
		round := planned.Round(number)
		for _, mode := range modes.Modes {
			if mode.Weight > 0 && round.Has(mode.Name) && !round.Everywhere(mode) {
				return number
			}
		}
	}
	return 0
}
