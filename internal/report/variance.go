package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	histogramWidth = 32
	differingShown = 5
)

// WriteVariance writes how well one command or benchmark repeats.
func WriteVariance(w io.Writer, v measure.Variance) {
	fmt.Fprintln(w, Plain(v.Name))
	if rows := VarianceHeading(v); len(rows) > 0 {
		fmt.Fprintln(w)
		writeTable(w, "", rows)
	}
	if len(v.Metrics) > 0 {
		fmt.Fprintln(w)
		writeTable(w, "", VarianceTable(v))
		writeHistograms(w, v)
	}
	if len(v.Stated) > 0 {
		fmt.Fprintln(w, "\nThe file gives no samples of these, so they get no verdict:")
		writeTable(w, "  ", StatedTable(v.Stated))
	}
	if rows := VarianceAdvice(v); len(rows) > 0 {
		fmt.Fprintln(w)
		writeTable(w, "", rows)
	}
	writeNotes(w, v.Remarks)
	if v.Failed() && v.Reproduce != "" {
		fmt.Fprintf(w, "\nReproduce with:\n  %s\n", v.Reproduce)
	}
}

// WriteVariances writes the benchmarks of a file one after another.
func WriteVariances(w io.Writer, all measure.Variances) {
	for i, v := range all.Benchmarks {
		if i > 0 {
			fmt.Fprintf(w, "\n%s\n", strings.Repeat("─", 2*histogramWidth))
		}
		WriteVariance(w, v)
	}
	writeNotes(w, all.Warnings)
}

// VarianceHeading says whether decisions and outcomes repeated.
func VarianceHeading(v measure.Variance) [][]string {
	var rows [][]string
	if v.FailureRate != nil {
		rows = [][]string{{"decisions", describeDecisions(v.Decisions)}, {"outcome", describeOutcomes(v)}}
	}
	for _, failure := range v.Failures {
		rows = append(rows, []string{"failed", describeFailedRuns(failure, v.Runs)})
	}
	if v.GC != "" {
		rows = append(rows, []string{"gc", v.GC})
	}
	return rows
}

func describeOutcomes(v measure.Variance) string {
	var outcomes []string
	for _, outcome := range slices.Sorted(maps.Keys(v.Outcomes)) {
		outcomes = append(outcomes, fmt.Sprintf("%d %s", v.Outcomes[outcome], outcome))
	}
	agreement := "the same"
	if len(outcomes) > 1 || len(v.Failures) > 1 {
		agreement = "DIFFERS"
	}
	rate := v.FailureRate
	return fmt.Sprintf("%s: %s; failure rate %.3g%% (%.3g%% to %.3g%%)",
		agreement, strings.Join(outcomes, ", "), 100*rate.Rate, 100*rate.Low, 100*rate.High)
}

func describeFailedRuns(f measure.Failure, of int) string {
	text := fmt.Sprintf("%d of %s: %s", f.Runs, Count(of, "run"), f.Signature)
	if f.Said != "" {
		text += "; last line: " + f.Said
	}
	return text
}

func describeDecisions(d *measure.Decisions) string {
	switch {
	case d == nil:
		return "none: no stress"
	case d.Identical && d.Methods == 0:
		return "identical (process-wide modes only)"
	case d.Identical:
		return fmt.Sprintf("identical on the %s that runs share, of %d seen", Count(d.Shared, "method"), d.Methods)
	}
	names := slices.Clone(d.Differing[:min(len(d.Differing), differingShown)])
	if names[0] == "" {
		names[0] = "the process-wide modes"
	}
	if more := len(d.Differing) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "DIFFER on " + strings.Join(names, ", ")
}

// VarianceTable has a row for each metric.
func VarianceTable(v measure.Variance) [][]string {
	rows := [][]string{{"METRIC", "N", "MIN", "MEDIAN", "95% INTERVAL", "MAX", "STDEV", "MAD", "VERDICT", "SHAPE"}}
	for _, name := range v.MetricNames() {
		m := v.Metrics[name]
		row := []string{name, fmt.Sprint(m.N), Value(name, m.Min), Value(name, m.Median), "-", Value(name, m.Max), "-", "-", "-", sparkline(m.Histogram)}
		if in := m.MedianInterval; in != nil && m.Verdict != stats.Exact {
			row[4] = Value(name, in.Low) + " to " + Value(name, in.High)
		}
		if m.Verdict != "" {
			row[6], row[7], row[8] = fmt.Sprintf("%.1f%%", 100*m.Spread()), Value(name, m.MAD), string(m.Verdict)
		}
		rows = append(rows, row)
	}
	return rows
}

// StatedTable lists the figures of a file that holds no samples.
func StatedTable(stated map[string]measure.Stated) [][]string {
	rows := [][]string{{"METRIC", "MEAN", "STDEV"}}
	for _, name := range slices.Sorted(maps.Keys(stated)) {
		row := []string{name, Value(name, stated[name].Mean), "-"}
		if stdev := stated[name].Stdev; stdev > 0 {
			row[2] = Value(name, stdev)
		}
		rows = append(rows, row)
	}
	return rows
}

func tallestBin(bins []stats.Bin) (tallest int) {
	for _, bin := range bins {
		tallest = max(tallest, bin.Count)
	}
	return tallest
}

// barLength rounds up, so that a lone outlier shows.
func barLength(count, tallest, full int) int { return (count*full + tallest - 1) / tallest }

func sparkline(bins []stats.Bin) string {
	heights := []rune("·▁▂▃▄▅▆▇█")
	line := make([]rune, len(bins))
	for i, bin := range bins {
		line[i] = heights[barLength(bin.Count, tallestBin(bins), len(heights)-1)]
	}
	return string(line)
}

// writeHistograms draws the first metric in full, and GC count where it varies.
// The others have their shape in the table.
func writeHistograms(w io.Writer, v measure.Variance) {
	for i, name := range v.MetricNames() {
		bins := v.Metrics[name].Histogram
		if len(bins) == 0 || i > 0 && name != trial.GCCount {
			continue
		}
		var rows [][]string
		for _, bin := range bins {
			bar := strings.Repeat("█", barLength(bin.Count, tallestBin(bins), histogramWidth))
			rows = append(rows, []string{Value(name, bin.Low), fmt.Sprintf("│%s %d", bar, bin.Count)})
		}
		fmt.Fprintf(w, "\n%s, by each bin's lower end:\n", Plain(name))
		writeTable(w, "  ", rows)
	}
}

// VarianceAdvice says what follows from the spread: runs needed, a timeout, steadier settings.
func VarianceAdvice(v measure.Variance) [][]string {
	var rows [][]string
	names := v.MetricNames()
	if len(v.MovesWithElapsed) > 0 {
		rows = append(rows, []string{"moves with elapsed", describeCorrelations(v.MovesWithElapsed)})
	}
	if len(names) > 0 && len(v.Metrics[names[0]].PairsNeeded) > 0 {
		var needs []string
		for _, need := range v.Metrics[names[0]].PairsNeeded {
			needs = append(needs, fmt.Sprintf("%d for %v%%", need.Pairs, need.ChangePercent))
		}
		rows = append(rows, []string{"runs needed", fmt.Sprintf("to see a change in %s, each side needs about %s", names[0], strings.Join(needs, ", "))})
	}
	if v.TimeoutSeconds > 0 {
		rows = append(rows, []string{"safe timeout", fmt.Sprintf("--timeout %v (twice the longest run, rounded up)", time.Duration(v.TimeoutSeconds)*time.Second)})
	} else if v.FailureRate != nil && v.Outcomes[trial.Timeout] == 0 {
		rows = append(rows, []string{"safe timeout", fmt.Sprintf("unknown: it takes %d passing runs", measure.TimeoutRuns)})
	}
	rows = append(rows, steadyingAdvice(v)...)
	if limit := v.Limit; limit != nil {
		standing := "within"
		if limit.Exceeded {
			standing = "OVER"
		}
		rows = append(rows, []string{"spread", fmt.Sprintf("%.3g%% in %s: %s the limit of %v%%", limit.SpreadPercent, limit.Metric, standing, limit.MaxSpreadPercent)})
	}
	return rows
}

// steadyingAdvice gives each piece of advice once, with the metrics it helps.
func steadyingAdvice(v measure.Variance) [][]string {
	helps := map[string][]string{}
	for _, name := range v.MetricNames() {
		if settings := v.Metrics[name].Steadying; settings != "" {
			helps[settings] = append(helps[settings], name)
		}
	}
	var rows [][]string
	for _, settings := range slices.Sorted(maps.Keys(helps)) {
		rows = append(rows, []string{"to steady", strings.Join(helps[settings], ", ") + ": " + settings})
	}
	return rows
}

func describeCorrelations(all []measure.Correlation) string {
	parts := make([]string, len(all))
	for i, c := range all {
		answer := "not beyond chance"
		if c.Moves {
			answer = "yes"
		}
		parts[i] = fmt.Sprintf("%s: %s (rank correlation %.2f)", c.Metric, answer, c.Rho)
	}
	return strings.Join(parts, "; ")
}
