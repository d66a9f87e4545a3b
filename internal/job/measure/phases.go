package measure

import (
	"cmp"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// phases compares the collector's phases, the longest first. Each is judged on
// its average per cycle: a collector that runs flat out fits more cycles into
// the same time, so its total hides a gain.
func (p Plan) phases(runs runsBySide) []Result {
	byPhase := map[string]runsBySide{}
	for _, side := range []Side{A, B} {
		for i, run := range runs[side] {
			for _, phase := range run.Phases {
				if byPhase[phase.Name] == nil {
					byPhase[phase.Name] = runsBySide{A: make([]Run, len(runs[A])), B: make([]Run, len(runs[B]))}
				}
				if run.Outcome == trial.Pass && phase.Cycles > 0 {
					byPhase[phase.Name][side][i] = Run{Outcome: trial.Pass, Metrics: trial.Metrics{
						benchfile.PhaseAverage: phase.Seconds / float64(phase.Cycles),
						benchfile.PhaseTotal:   phase.Seconds,
						benchfile.PhaseCycles:  float64(phase.Cycles),
					}}
				}
			}
		}
	}
	var phases []Result
	for name, phase := range byPhase {
		r := Result{Name: name, Difference: p.difference(phase, benchfile.PhaseAverage)}
		if r.A != nil {
			r.Others = []Difference{p.difference(phase, benchfile.PhaseTotal), p.difference(phase, benchfile.PhaseCycles)}
			r.judge(r.P, p.BandPercent)
			phases = append(phases, r)
		}
	}
	spent := func(r Result) float64 { return r.Others[0].A.Median * float64(len(r.A.Samples)) }
	slices.SortFunc(phases, func(x, y Result) int { return cmp.Or(cmp.Compare(spent(y), spent(x)), cmp.Compare(x.Name, y.Name)) })
	return phases
}
