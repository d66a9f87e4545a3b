package measure

import (
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// Releases 1 and 2 meant other things by some metrics. Their figures are known by having
// gc_count without gc_pause_count, which holds for exported samples too. Among themselves
// they keep their names; beside later figures they get a suffix, so that the two never mix.
const (
	earlierSuffix = "_release2"
	earlierNote   = "Some figures are from jitstress 2 or before, which counted collections differently and timed traced runs. " +
		"Those that cannot be compared end in " + earlierSuffix + ", and times under stress on HotSpot are a little too long. Measure them again."
)

// earlierName is the name of a metric in figures of an earlier release, of which has tells the metrics.
func earlierName(metric string, has func(string) bool) string {
	timing := slices.Contains([]string{trial.ElapsedSeconds, trial.CPUSeconds, trial.MaxRSSBytes}, metric)
	onNode := has(trial.GCCount + "_minor")
	if strings.HasPrefix(metric, "gc_") || timing && onNode {
		return metric + earlierSuffix
	}
	return metric
}

// keepEarlierApart is for the runs of a campaign that an earlier release may have begun.
func keepEarlierApart(runs []Run) []Run {
	if !slices.ContainsFunc(runs, func(run Run) bool { return run.has(trial.GCPauseCount) }) {
		return runs
	}
	runs = slices.Clone(runs)
	for i, run := range runs {
		if !run.has(trial.GCCount) || run.has(trial.GCPauseCount) || run.Outcome != trial.Pass {
			continue
		}
		runs[i].Metrics, runs[i].Notes = trial.Metrics{}, append(slices.Clip(run.Notes), earlierNote)
		for metric, value := range run.Metrics {
			runs[i].Metrics[earlierName(metric, run.has)] = value
		}
	}
	return runs
}

// keepEarlierApart looks at both sides, since a campaign may have stopped between those of a pair.
func (s runsBySide) keepEarlierApart() {
	both, n := keepEarlierApart(slices.Concat(s[A], s[B])), len(s[A])
	s[A], s[B] = both[:n:n], both[n:]
}

// keepEarlierApart is for a suite in which an earlier release finished some benchmarks. They keep their verdicts.
func (c *Comparison) keepEarlierApart() {
	isLater := func(r Result) bool { _, has := r.Find(trial.GCPauseCount); return has }
	if !slices.ContainsFunc(c.Results, isLater) {
		return
	}
	for i, r := range c.Results {
		has := func(metric string) bool { _, has := r.Find(metric); return has }
		if isLater(r) || !has(trial.GCCount) {
			continue
		}
		row := &c.Results[i]
		row.Metric, row.Others = earlierName(r.Metric, has), slices.Clone(r.Others)
		for j, other := range r.Others {
			row.Others[j].Metric = earlierName(other.Metric, has)
		}
		c.warn(earlierNote)
	}
}

func (r Run) has(metric string) bool {
	_, measured := r.Metrics[metric]
	return measured
}

// KeepEarlierApart readies files that are to be compared, of which an earlier release may have written some.
func KeepEarlierApart(files []benchfile.File) {
	isLater := func(file benchfile.File) bool {
		return slices.ContainsFunc(file.Benchmarks, func(b benchfile.Benchmark) bool { _, has := b.Metric(trial.GCPauseCount); return has })
	}
	if !slices.ContainsFunc(files, isLater) {
		return
	}
	for i, file := range files {
		if isLater(file) {
			continue
		}
		for _, benchmark := range file.Benchmarks {
			has := hasIn(benchmark)
			if !has(trial.GCCount) {
				continue
			}
			for m, metric := range benchmark.Metrics {
				benchmark.Metrics[m].Name = earlierName(metric.Name, has)
			}
			files[i].Warnings = append(slices.Clip(file.Warnings), earlierNote)
		}
	}
}

func hasIn(benchmark benchfile.Benchmark) func(string) bool {
	names := map[string]bool{}
	for _, metric := range benchmark.Metrics {
		names[metric.Name] = true
	}
	return func(metric string) bool { return names[metric] }
}
