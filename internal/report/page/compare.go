package page

import (
	"cmp"
	"io"
	"slices"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/report"
)

type comparisonView struct {
	Summary   string
	Regressed bool
	Warnings  []string
	Ratios    *forest // of a suite
	Results   listing[resultView]
	Charts    chartBudget
}

type resultView struct {
	measure.Result
	Alone, Open             bool
	A, B, Word              string
	Ratios                  *forest
	Details                 []string
	MethodTable, PhaseTable [][]string
	Charts                  []*chart
}

// A forest plots ratios with their intervals on one axis, against the band.
type forest struct {
	Axis                axis
	One, Band, BandSpan float64
	Rows                listing[forestRow]
}

type forestRow struct {
	Name, Beside, Word    string
	A, B, Ratio, Interval string
	Verdict               stats.Verdict
	// Positions on the axis, where there is a ratio or an interval.
	Dot       *float64
	Low, High *float64
}

// Comparison writes the page of the compare command. Regressions come first.
func Comparison(w io.Writer, c measure.Comparison) error {
	view := comparisonView{Summary: report.ComparisonSummary(c), Regressed: c.Regressed(), Warnings: report.ComparisonWarnings(c)}
	urgency := func(r measure.Result) int {
		if r.Failed() {
			return -1
		}
		return slices.Index(report.VerdictOrder, r.Verdict)
	}
	sorted := slices.SortedStableFunc(slices.Values(c.Results), func(a, b measure.Result) int { return cmp.Compare(urgency(a), urgency(b)) })
	if len(sorted) > 1 {
		view.Ratios = newForest(sorted, c.BandPercent)
	}
	detailed := firstOf(sorted, mostSections)
	view.Results.More = detailed.More
	for _, r := range detailed.Shown {
		one := newResultView(r, c.BandPercent)
		one.Alone, one.Open = len(sorted) == 1, r.Failed() || r.Verdict == stats.Slower
		for i, d := range slices.Concat([]measure.Difference{r.Difference}, r.Others) {
			// In a suite, the other metrics are drawn where they have a change to explain.
			if d.A != nil && d.B != nil && (i == 0 || one.Alone || r.Changed() && d.Changed()) {
				one.Charts = append(one.Charts, sampleCharts(&view.Charts, d.Metric,
					series{Name: "A", Class: "a", y: d.A.Samples}, series{Name: "B", Class: "b", y: d.B.Samples})...)
			}
		}
		view.Results.Shown = append(view.Results.Shown, one)
	}
	return render(w, "compare.html", view)
}

func newResultView(r measure.Result, bandPercent float64) resultView {
	view := resultView{Result: r, A: r.Sides[measure.A].Name, B: r.Sides[measure.B].Name, Word: report.VerdictWord(r.Difference), Details: report.ResultDetails(r)}
	var metrics []measure.Result
	for _, d := range slices.Concat([]measure.Difference{r.Difference}, r.Others) {
		metrics = append(metrics, measure.Result{Name: d.Metric, Difference: d})
	}
	view.Ratios = newForest(metrics, bandPercent)
	if len(r.Methods) > 0 {
		view.MethodTable = report.MethodTable(r.Methods)
	}
	if len(r.Phases) > 0 {
		view.PhaseTable = report.PhaseTable(r)
	}
	return view
}

func newForest(all []measure.Result, bandPercent float64) *forest {
	shown := firstOf(all, mostRows)
	band := bandPercent / 100
	low, high := 1-band, 1+band
	for _, r := range shown.Shown {
		if r.Ratio != nil && *r.Ratio > 0 {
			low, high = min(low, *r.Ratio), max(high, *r.Ratio)
		}
		if r.Interval != nil && r.Interval.Low > 0 {
			low, high = min(low, r.Interval.Low), max(high, r.Interval.High)
		}
	}
	x := ratioAxis(low, high)
	f := &forest{Axis: x, One: x.at(1), Band: x.at(1 - band), BandSpan: x.at(1+band) - x.at(1-band), Rows: listing[forestRow]{More: shown.More}}
	for _, r := range shown.Shown {
		cells := report.DifferenceCells(r.Difference)
		row := forestRow{Name: r.Name, A: cells[0], B: cells[1], Ratio: cells[2], Verdict: r.Verdict, Word: report.VerdictWord(r.Difference)}
		if r.Ratio != nil {
			row.Dot = new(x.at(*r.Ratio))
		}
		if r.Interval != nil {
			row.Interval, row.Low, row.High = cells[3], new(x.at(r.Interval.Low)), new(x.at(r.Interval.High))
		}
		if total, ok := r.Find(benchfile.PhaseTotal); ok && r.Metric == benchfile.PhaseAverage {
			cycles, _ := r.Find(benchfile.PhaseCycles)
			row.Beside = "total " + report.DifferenceCells(total)[2] + ", collections " + report.DifferenceCells(cycles)[2]
		}
		f.Rows.Shown = append(f.Rows.Shown, row)
	}
	return f
}
