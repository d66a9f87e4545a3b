package measure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// TimeoutRuns is how many runs a suggested timeout needs.
	TimeoutRuns   = 20
	histogramBins = 10
	// Below smallCount, one collection more or fewer is a change of over 5%.
	smallCount = 20
)

// changesToPlanFor are the changes, in percent, for which a report gives the
// runs that a comparison would need.
var changesToPlanFor = []float64{5, 10, 25}

// Variance says how well one command or benchmark repeats. Decisions, outcome
// and each metric can fail to, and each has its own answer.
type Variance struct {
	Name string `json:"name"`
	Runs int    `json:"runs,omitempty"`
	// Decisions is absent without stress.
	Decisions *Decisions `json:"decisions,omitempty"`

	// Other tools' files do not say how runs ended.
	Outcomes    map[trial.Outcome]int `json:"outcomes,omitempty"`
	FailureRate *FailureRate          `json:"failure_rate,omitempty"`
	Failures    []Failure             `json:"failures,omitempty"`
	// Outputs counts the different standard outputs of the runs that passed.
	Outputs int `json:"outputs,omitempty"`

	GC string `json:"gc,omitempty"`
	// Primary names the metric that matters most.
	Primary string `json:"primary,omitempty"`
	// Metrics describes the runs that passed.
	Metrics map[string]Metric `json:"metrics"`
	// Stated holds the metrics of which a file kept only a summary.
	Stated map[string]Stated `json:"stated,omitempty"`
	// MovesWithElapsed has JIT time and GC count where they vary, and any other metric that moves.
	MovesWithElapsed []Correlation `json:"moves_with_elapsed,omitempty"`
	// Follows names the metric that elapsed time follows most closely.
	Follows string `json:"follows,omitempty"`
	// TimeoutSeconds is twice the longest of at least TimeoutRuns runs, and
	// TimeoutChance the estimated chance that a good run takes longer.
	TimeoutSeconds float64  `json:"timeout_seconds,omitempty"`
	TimeoutChance  *float64 `json:"timeout_chance,omitempty"`

	Limit *Limit `json:"limit,omitempty"`

	// Remarks put in words what the figures show.
	Remarks   []string `json:"remarks,omitempty"`
	Reproduce string   `json:"reproduce,omitempty"`
	// Source is set where the command could have made runs. It is no part of the result.
	Source *store.Runs `json:"-"`
}

// Stated is a summary as a file gives it.
type Stated struct {
	Mean  float64 `json:"mean"`
	Stdev float64 `json:"stdev,omitempty"`
	N     int     `json:"n,omitempty"`
}

// FailureRate is the share of runs that did not pass.
type FailureRate struct {
	Rate float64 `json:"rate"`
	stats.Interval
}

// Metric describes one metric over repeated runs. With one value there is
// nothing to judge, and only the summary and samples are given.
type Metric struct {
	stats.Summary
	HigherIsBetter bool             `json:"higher_is_better,omitempty"`
	Verdict        stats.Steadiness `json:"verdict,omitempty"`
	// Drift goes with the verdict "drifting": the last third of the runs less
	// the first third, as a share of the median.
	Drift        float64 `json:"drift,omitempty"`
	MValue       float64 `json:"m_value,omitempty"`
	SeveralModes bool    `json:"several_modes,omitempty"`
	// TooSmall marks a count of collections too small to compare.
	TooSmall    bool          `json:"too_small,omitempty"`
	PairsNeeded []PairsNeeded `json:"pairs_needed,omitempty"`
	// Steadying names the runtime's settings that make this metric repeat better.
	Steadying string      `json:"steadying,omitempty"`
	Histogram []stats.Bin `json:"histogram,omitempty"`
	// Samples are in run order.
	Samples []float64 `json:"samples,omitempty"`
}

// PairsNeeded is how many pairs of runs compare would need to see a change.
type PairsNeeded struct {
	ChangePercent float64 `json:"change_percent"`
	Pairs         int     `json:"pairs"`
}

// Correlation says whether a metric rises and falls with elapsed time.
type Correlation struct {
	Metric string  `json:"metric"`
	Rho    float64 `json:"rho"` // Spearman's
	Moves  bool    `json:"moves"`
}

// Report judges the runs, of which there must be at least one.
func (r Repetition) Report(runs []Run) Variance {
	runs = keepEarlierApart(runs)
	v := Variance{
		Name: r.Name, Runs: len(runs), Reproduce: r.Reproduce, Primary: trial.ElapsedSeconds,
		Decisions: sightingsOf(runs).verdict(),
		Outcomes:  map[trial.Outcome]int{},
		Failures:  failuresOf(runs),
		GC:        gcOf(runs),
		Metrics:   map[string]Metric{},
	}
	for _, run := range runs {
		v.Outcomes[run.Outcome]++
	}
	passed := slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.Outcome != trial.Pass })
	failed := len(runs) - len(passed)
	v.FailureRate = &FailureRate{float64(failed) / float64(len(runs)), stats.RateInterval(failed, len(runs))}
	v.Outputs = len(distinct(passed, func(run Run) []string { return []string{run.Output} }))

	for name, values := range passedValues(runs) {
		metric := describe(name, values)
		if metric.Verdict != stats.Exact && metric.Verdict != "" {
			metric.Steadying = r.Steadying[name]
		}
		v.Metrics[name] = metric
	}
	// After a timeout the longest run is unknown.
	v.explain(!r.TimedApart, v.Outcomes[trial.Timeout] == 0)
	v.Remarks = append(v.remarks(), notesOf(runs)...)
	return v
}

func describe(name string, values []float64) Metric {
	m := Metric{Summary: stats.Summarize(values), Samples: values}
	m.TooSmall = isCount(name) && m.Max > 0 && m.Median < smallCount
	if m.N < 2 {
		return m
	}
	m.Verdict, m.Drift = stats.Steady(values)
	if m.Verdict == stats.Exact {
		return m
	}
	m.Histogram = stats.Histogram(values, histogramBins)
	m.MValue, m.SeveralModes = stats.Modality(values)
	m.MValue = math.Round(100*m.MValue) / 100 // as BenchmarkDotNet rounds it
	m.SeveralModes = m.SeveralModes && !m.TooSmall
	for _, change := range changesToPlanFor {
		m.PairsNeeded = append(m.PairsNeeded, PairsNeeded{change, stats.PairsNeeded(values, change/100)})
	}
	return m
}

// explain says what elapsed time follows, if each sample is of one run, and
// what timeout is safe, if the times are those of whole runs.
func (v *Variance) explain(sameRuns, wholeRuns bool) {
	elapsed := v.Metrics[trial.ElapsedSeconds]
	if wholeRuns && elapsed.N >= TimeoutRuns && elapsed.Min > 0 {
		v.TimeoutSeconds = math.Ceil(2 * elapsed.Max)
		v.TimeoutChance = new(stats.ChanceAbove(elapsed.Samples, v.TimeoutSeconds))
	}
	closest := 0.0
	for _, name := range v.MetricNames() {
		// CPU time and a rate are the time over again, and explain nothing.
		m := v.Metrics[name]
		if !sameRuns || name == trial.ElapsedSeconds || name == trial.CPUSeconds || m.HigherIsBetter || m.N != elapsed.N || m.N < 3 || m.Min == m.Max {
			continue
		}
		rho, p := stats.Correlate(elapsed.Samples, m.Samples)
		moves := rho > 0 && p <= stats.Strict
		if moves || name == trial.JITSeconds || name == trial.GCCount {
			v.MovesWithElapsed = append(v.MovesWithElapsed, Correlation{name, rho, moves})
		}
		if name == trial.GCCount {
			rho += stats.Tolerance // other GC metrics follow the count, so it wins a near tie
		}
		if moves && rho > closest {
			v.Follows, closest = name, rho
		}
	}
}

// Limit is a threshold on one metric's spread: its standard deviation as a
// share of its median.
type Limit struct {
	Metric           string  `json:"metric"`
	SpreadPercent    float64 `json:"spread_percent"`
	MaxSpreadPercent float64 `json:"max_spread_percent"`
	Exceeded         bool    `json:"exceeded"`
}

// Limit holds every benchmark to a threshold, on its primary metric unless
// another is named. A threshold that cannot be checked is an error, not a pass.
func (all Variances) Limit(metric string, maxSpreadPercent float64) error {
	for i := range all.Benchmarks {
		v := &all.Benchmarks[i]
		name := cmp.Or(metric, v.Primary)
		if m := v.Metrics[name]; m.N > 1 {
			v.Limit = &Limit{name, 100 * m.Spread(), maxSpreadPercent, 100*m.Spread() > maxSpreadPercent}
		} else if !v.Failed() {
			return fmt.Errorf("--max-spread: %s has fewer than two samples of %s; give --judge a metric that has more", v.Name, name)
		}
	}
	return nil
}

// Failed reports whether decisions differed, a run did not pass, or the limit
// was exceeded.
func (v Variance) Failed() bool {
	return len(v.Failures) > 0 || v.Decisions != nil && !v.Decisions.Identical || v.Limit != nil && v.Limit.Exceeded
}
