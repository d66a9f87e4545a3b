package page

import (
	"io"
	"slices"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/report"
)

type variancesView struct {
	Benchmarks listing[varianceView]
	Warnings   []string
	Charts     chartBudget
}

type varianceView struct {
	measure.Variance
	Facts, Table, StatedTable [][]string
	Charts                    []*chart
}

// Variance writes the page of the variance command.
func Variance(w io.Writer, all measure.Variances) error {
	shown := firstOf(all.Benchmarks, mostRows)
	view := variancesView{Warnings: all.Warnings, Benchmarks: listing[varianceView]{More: shown.More}}
	for _, v := range shown.Shown {
		one := varianceView{Variance: v, Facts: slices.Concat(report.VarianceHeading(v), report.VarianceAdvice(v))}
		if len(v.Metrics) > 0 {
			// The last column draws in characters what the charts draw here.
			for _, row := range report.VarianceTable(v) {
				one.Table = append(one.Table, row[:len(row)-1])
			}
		}
		if len(v.Stated) > 0 {
			one.StatedTable = report.StatedTable(v.Stated)
		}
		names := v.MetricNames()
		if 2*len(names)*len(all.Benchmarks) > mostCharts && len(all.Benchmarks) > 1 {
			view.Charts.LeftOut += 2 * max(0, len(names)-1)
			names = firstOf(names, 1).Shown
		}
		for _, name := range names {
			one.Charts = append(one.Charts, sampleCharts(&view.Charts, name, series{Class: "a", y: v.Metrics[name].Samples})...)
		}
		view.Benchmarks.Shown = append(view.Benchmarks.Shown, one)
	}
	return render(w, "variance.html", view)
}
