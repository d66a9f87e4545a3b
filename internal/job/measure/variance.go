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
	// MovesWithElapsed has an entry for JIT time and for GC count, where they vary.
	MovesWithElapsed []Correlation `json:"moves_with_elapsed,omitempty"`
	// TimeoutSeconds is twice the longest of at least TimeoutRuns runs.
	TimeoutSeconds float64 `json:"timeout_seconds,omitempty"`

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
	if !r.TimedApart {
		v.MovesWithElapsed = movesWithElapsed(passed)
	}
	// After a timeout the longest run is unknown.
	if v.Outcomes[trial.Timeout] == 0 {
		v.TimeoutSeconds = safeTimeout(v.Metrics[trial.ElapsedSeconds].Summary)
	}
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

func movesWithElapsed(passed []Run) []Correlation {
	var all []Correlation
	for _, name := range []string{trial.JITSeconds, trial.GCCount} {
		var elapsed, values []float64
		for _, run := range passed {
			if value, ok := run.Metrics[name]; ok {
				elapsed, values = append(elapsed, run.Metrics[trial.ElapsedSeconds]), append(values, value)
			}
		}
		if len(values) > 2 && slices.Min(values) < slices.Max(values) {
			rho, p := stats.Correlate(elapsed, values)
			all = append(all, Correlation{name, rho, rho > 0 && p <= stats.Strict})
		}
	}
	return all
}

// safeTimeout is twice the maximum, rounded up to a whole second.
func safeTimeout(elapsed stats.Summary) float64 {
	if elapsed.N < TimeoutRuns {
		return 0
	}
	return math.Ceil(2 * elapsed.Max)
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
