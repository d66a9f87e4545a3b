package measure

import (
	"cmp"
	"slices"

	"github.com/jitstress/jitstress/internal/results"
	"github.com/jitstress/jitstress/internal/trial"
)

// phases compares the collector's phases, the longest first. Each is judged on
// its average per cycle: a collector that runs flat out fits more cycles into
// the same time, so its total hides a gain.
func (p Plan) phases(runs sides) []Result {
	byPhase := map[string]sides{}
	for side, sideRuns := range runs {
		for i, run := range sideRuns {
			for _, phase := range run.Phases {
				if byPhase[phase.Name] == nil {
					byPhase[phase.Name] = sides{A: make([]Run, len(runs[A])), B: make([]Run, len(runs[B]))}
				}
				if run.Outcome == trial.Pass && phase.Cycles > 0 && (side == A || side == B) {
					byPhase[phase.Name][side][i] = Run{Outcome: trial.Pass, Metrics: trial.Metrics{
						results.PhaseAverage: phase.Seconds / float64(phase.Cycles),
						results.PhaseTotal:   phase.Seconds,
						results.PhaseCycles:  float64(phase.Cycles),
					}}
				}
			}
		}
	}
	c := Comparison{BandPercent: p.BandPercent}
	for name, phase := range byPhase {
		if average := p.difference(phase, results.PhaseAverage); average.A != nil {
			beside := []Difference{p.difference(phase, results.PhaseTotal), p.difference(phase, results.PhaseCycles)}
			c.Results = append(c.Results, Result{Name: name, Difference: average, Others: beside})
		}
	}
	slices.SortFunc(c.Results, func(x, y Result) int {
		return cmp.Or(cmp.Compare(y.Others[0].A.Median, x.Others[0].A.Median), cmp.Compare(x.Name, y.Name))
	})
	c.judge(len(c.Results))
	return c.Results
}
