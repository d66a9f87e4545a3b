package subject

import (
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// widened returns a stress's modes in the form that a runtime can apply. A mode
// that a rule or a pair ties to some methods stays as it is, since giving it to
// all of them would be another experiment.
func widened(runtime engine.Runtime, stress trial.Stress) []catalog.Mode {
	widener, widens := runtime.(engine.Widener)
	if !widens {
		return stress.Modes
	}
	modes := slices.Clone(stress.Modes)
	for i, mode := range modes {
		tied := slices.ContainsFunc(stress.Rules, func(r selection.Rule) bool { return r.Mode == mode.Name && r.Pattern != "*" }) ||
			slices.ContainsFunc(stress.Pairs, func(p selection.Pair) bool { return p.Mode == mode.Name && p.Method != "" })
		if !tied {
			modes[i] = widener.Widen(mode)
		}
	}
	return modes
}

// Modes returns a catalog's modes in the form that the subject's runtime can apply.
// A search takes its cures from these.
func (s *Subject) Modes(listed *catalog.Catalog) []catalog.Mode {
	return widened(s.Harness.Runtime, trial.Stress{Modes: listed.Modes})
}
