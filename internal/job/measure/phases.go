package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// mayBePhase tells the name of a collector's phase from that of a metric, which is one word.
func mayBePhase(judged string) bool { return strings.Contains(judged, " ") }

// phaseWarnings names the phases that got slower while something else was judged.
func (p Plan) phaseWarnings(phases []Result) []string {
	var slower []string
	for _, phase := range phases {
		if phase.Verdict == stats.Slower && phase.Ratio != nil && !strings.EqualFold(phase.Name, p.Metric) {
			slower = append(slower, fmt.Sprintf("%s (%.3g times)", phase.Name, *phase.Ratio))
		}
	}
	if slower == nil {
		return nil
	}
	return []string{fmt.Sprintf("These phases look slower in B: %s. Give --judge a phase's name for a verdict on it.", SomeOf(slower))}
}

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
