package measure

import (
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
)

// Samples returns the raw samples, in the shape that is exported and compared.
func (all Variances) Samples() benchfile.File {
	file := benchfile.File{Format: benchfile.OwnFormat}
	for _, v := range all.Benchmarks {
		benchmark := benchfile.Benchmark{Name: v.Name, GC: v.GC, Failed: countFailed(v.Failures)}
		for _, name := range v.MetricNames() {
			metric := v.Metrics[name]
			benchmark.Metrics = append(benchmark.Metrics, benchfile.Metric{Name: name, HigherIsBetter: metric.HigherIsBetter, Samples: metric.Samples})
		}
		file.Benchmarks = append(file.Benchmarks, benchmark)
	}
	return file
}

// Samples returns the raw samples of each benchmark's two sides.
func (c Comparison) Samples() benchfile.File {
	file := benchfile.File{Format: benchfile.OwnFormat}
	for _, r := range c.Results {
		for _, side := range []Side{A, B} {
			benchmark := benchfile.Benchmark{Name: r.Name, Side: side.Label(), GC: r.Sides[side].GC, Failed: countFailed(r.Sides[side].Failures)}
			for _, d := range slices.Concat([]Difference{r.Difference}, r.Others) {
				if sample := map[Side]*Sample{A: d.A, B: d.B}[side]; sample != nil && len(sample.Samples) > 0 {
					benchmark.Metrics = append(benchmark.Metrics, benchfile.Metric{Name: d.Metric, HigherIsBetter: d.HigherIsBetter, Samples: sample.Samples})
				}
			}
			file.Benchmarks = append(file.Benchmarks, benchmark)
		}
	}
	return file
}

func countFailed(failures []Failure) (runs int) {
	for _, failure := range failures {
		runs += failure.Runs
	}
	return runs
}

// MetricNames returns the names of the metrics, the primary one first.
func (v Variance) MetricNames() []string {
	others := maps.Clone(v.Metrics)
	delete(others, v.Primary)
	if len(others) == len(v.Metrics) {
		return metricNames(others)
	}
	return append([]string{v.Primary}, metricNames(others)...)
}
