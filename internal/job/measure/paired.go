package measure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// Report judges this shard's benchmarks on the runs so far.
func (p Plan) Report(entries []Entry) Comparison {
	return p.report(entries, p.Owns)
}

func (p Plan) report(entries []Entry, expected func(i int) bool) Comparison {
	c := Comparison{BandPercent: p.BandPercent, Paired: true, Results: []Result{}}
	if warning := p.BudgetWarning(); warning != "" {
		c.Warnings = append(c.Warnings, warning)
	}
	all, inspected := byBenchmark(entries, false), byBenchmark(entries, true)
	for i, benchmark := range p.Benchmarks {
		if runs := all[benchmark.Name]; runs != nil {
			c.Results = append(c.Results, p.result(benchmark, runs))
		} else if expected(i) {
			c.Missing = append(c.Missing, benchmark.Name)
		}
	}
	c.judge(len(p.Benchmarks))
	for i := range c.Results {
		result := &c.Results[i]
		runs := all[result.Name]
		result.discountFailures()
		result.compareOutputs(runs)
		result.explain(runs, p.judgedPairs(runs))
		if logged := inspected[result.Name]; logged.pairs() > 0 {
			result.Methods = methodChanges(logged[A][:logged.pairs()], logged[B][:logged.pairs()], result.byJITTime())
		}
		if result.Verdict == stats.Inconclusive && !result.Failed() && result.OutputDifference == "" {
			result.Warnings = append(result.Warnings, p.whyInconclusive(*result, runs))
		}
	}
	c.keepEarlierApart()
	return c
}

// BudgetWarning is empty unless the budget is too small ever to show a change.
func (p Plan) BudgetWarning() string {
	if stats.CanDetect(p.Pairs, len(p.Benchmarks)) {
		return ""
	}
	among := ""
	if len(p.Benchmarks) > 1 {
		among = fmt.Sprintf(" among %d benchmarks", len(p.Benchmarks))
	}
	return fmt.Sprintf("With --runs %d, no change%s can ever be told from chance; that takes --runs %d or more.",
		p.Pairs, among, stats.SmallestBudget(len(p.Benchmarks)))
}

func (p Plan) result(benchmark Benchmark, runs runsBySide) Result {
	result := Result{Name: benchmark.Name, Reproduce: benchmark.Reproduce, Difference: p.difference(runs, p.Metric), Sides: map[Side]SideInfo{}}
	if result.A != nil {
		result.Pairs = len(result.A.Samples)
	}
	for side, command := range map[Side]string{A: benchmark.A, B: benchmark.B} {
		result.Sides[side] = SideInfo{command, len(runs[side]), gcOf(runs[side]), failuresOf(runs[side])}
	}
	for _, metric := range metricNames(passedValues(runs[A])) {
		if metric == p.Metric {
			continue
		}
		if other := p.difference(runs, metric); other.A != nil {
			result.Others = append(result.Others, other)
		}
	}
	result.Phases = p.phases(runs)
	result.IsPhase = slices.ContainsFunc(result.Phases, func(phase Result) bool { return strings.EqualFold(phase.Name, p.Metric) })
	result.Warnings = slices.Concat(result.gcWarnings(), p.phaseWarnings(result.Phases), notesOf(slices.Concat(runs[A], runs[B])))
	return result
}

// judgedPairs is the number of pairs at the latest planned look, or all of
// them before the first. A campaign cut short gets no extra look.
func (p Plan) judgedPairs(runs runsBySide) int {
	judged := runs.pairs()
	for _, look := range stats.Looks(p.Pairs) {
		if look <= runs.pairs() {
			judged = look
		}
	}
	return judged
}

// paired returns a metric's values in those of the first n pairs that have
// both. A run that timed out took at least as long as it was let, so beside one
// that passed, its elapsed time counts.
func (s runsBySide) paired(metric string, n int) (a, b []float64) {
	for i := range n {
		runA, runB := s[A][i], s[B][i]
		usable := func(run, partner Run) bool {
			_, measured := run.Metrics[metric]
			return measured && (run.Outcome == trial.Pass ||
				run.Outcome == trial.Timeout && partner.Outcome == trial.Pass && metric == trial.ElapsedSeconds)
		}
		if usable(runA, runB) && usable(runB, runA) {
			a, b = append(a, runA.Metrics[metric]), append(b, runB.Metrics[metric])
		}
	}
	return a, b
}

func (p Plan) change(runs runsBySide, metric string) (change stats.Change, ok bool) {
	a, b := runs.paired(metric, p.judgedPairs(runs))
	if len(a) == 0 {
		return stats.Change{}, false
	}
	return stats.Paired(a, b, len(stats.Looks(p.Pairs))), true
}

func (p Plan) difference(runs runsBySide, metric string) Difference {
	d := Difference{Metric: metric, HigherIsBetter: p.HigherIsBetter && metric == p.Metric}
	change, ok := p.change(runs, metric)
	if !ok {
		return d
	}
	a, b := runs.paired(metric, p.judgedPairs(runs))
	d.A, d.B = sampleOf(a), sampleOf(b)
	if runs.pairs() < stats.Looks(p.Pairs)[0] {
		d.setRatio(change.Ratio)
	} else {
		d.found(change)
	}
	return d
}

// discountFailures keeps a failing side from looking as good as the other, or
// better: the runs that it lost may have been its slowest.
func (r *Result) discountFailures() {
	for side, loses := range map[Side]stats.Verdict{A: stats.Faster, B: stats.Slower} {
		if len(r.Sides[side].Failures) > 0 && r.Verdict != loses {
			r.Verdict = stats.Inconclusive
		}
	}
	for _, side := range []Side{A, B} {
		timedOut := slices.ContainsFunc(r.Sides[side].Failures, func(f Failure) bool { return f.Outcome == trial.Timeout })
		if timedOut && r.Metric == trial.ElapsedSeconds && r.A != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s timed out, so it takes at least as long as shown. Raise --timeout for the true ratio.", side.Label()))
		}
	}
}

func (p Plan) whyInconclusive(r Result, runs runsBySide) string {
	switch {
	case !p.finished(runs):
		return "Cut short before a verdict."
	case r.lostToCorrection(p.BandPercent):
		return "Alone this would count as changed, but among so many benchmarks it may be chance; run it again by itself."
	case r.Interval == nil:
		return "Too few runs for an interval; raise --runs."
	case *r.P <= stats.Alpha:
		return "The change is real, but may lie inside the band or outside; raise --runs, or narrow --band."
	}
	return "The runs vary too much to tell; raise --runs, or see what varies with jitstress variance."
}
