package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

const longestPhases = 10

var bothSides = []measure.Side{measure.A, measure.B}

// WriteComparison writes one benchmark in full, or a row for each of several
// with the details of those that need attention.
func WriteComparison(w io.Writer, c measure.Comparison) {
	if len(c.Results) == 1 {
		writeOneComparison(w, c.Results[0])
	} else if len(c.Results) > 1 {
		writeManyComparisons(w, c)
	}
	fmt.Fprintf(w, "\n%s\n", Plain(ComparisonSummary(c)))
	writeNotes(w, ComparisonWarnings(c))

	var repros []string
	for _, r := range c.Results {
		if r.Reproduce != "" && len(c.Results) > 1 {
			repros = append(repros, "# "+Plain(r.Name)+"\n  "+r.Reproduce)
		} else if r.Reproduce != "" && c.Regressed() {
			repros = append(repros, r.Reproduce)
		}
	}
	if len(repros) > 0 {
		fmt.Fprintf(w, "\nReproduce with:\n  %s\n", strings.Join(repros, "\n  "))
	}
}

func writeOneComparison(w io.Writer, r measure.Result) {
	writeTable(w, "", [][]string{{"A", r.Sides[measure.A].Name}, {"B", r.Sides[measure.B].Name}})
	fmt.Fprintln(w)
	rows := [][]string{slices.Concat([]string{"METRIC"}, differenceColumns)}
	for i, d := range slices.Concat([]measure.Difference{r.Difference}, r.Others) {
		if i > 0 {
			d.Verdict = stats.Verdict(VerdictWord(d))
		}
		rows = append(rows, slices.Concat([]string{d.Metric}, DifferenceCells(d)))
	}
	writeTable(w, "", rows)
	if lines := ResultDetails(r); len(lines) > 0 {
		fmt.Fprintln(w)
		writeResultDetails(w, "", r, lines)
	}
	if len(r.Phases) > 0 {
		fmt.Fprintln(w)
		writeTable(w, "", PhaseTable(r))
	}
}

func writeManyComparisons(w io.Writer, c measure.Comparison) {
	writeTable(w, "", comparisonTable(c.Results))
	for _, r := range c.Results {
		if lines := ResultDetails(r); len(lines) > 0 {
			fmt.Fprintf(w, "\n%s: %s\n", Plain(r.Name), r.Verdict)
			writeResultDetails(w, "  ", r, lines)
		}
	}
}

func writeResultDetails(w io.Writer, indent string, r measure.Result, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, indent+Plain(line))
	}
	if len(r.Methods) > 0 {
		writeTable(w, indent+"  ", MethodTable(r.Methods))
	}
}

// VerdictWord says how a metric changed. A count or a size is not itself slow or fast.
func VerdictWord(d measure.Difference) string {
	if !d.Changed() || d.HigherIsBetter || strings.HasSuffix(d.Metric, "_seconds") {
		return string(d.Verdict)
	}
	return map[stats.Verdict]string{stats.Slower: "higher", stats.Faster: "lower"}[d.Verdict]
}

var differenceColumns = []string{"BASELINE (A)", "TEST (B)", "B/A", "95% INTERVAL", "VERDICT"}

// DifferenceCells writes one metric of both sides as the cells of a row.
func DifferenceCells(d measure.Difference) []string {
	cells := []string{"-", "-", "-", "-", string(d.Verdict)}
	if d.A != nil && d.B != nil {
		cells[0], cells[1] = Value(d.Metric, d.A.Median), Value(d.Metric, d.B.Median)
	}
	if d.Ratio != nil {
		cells[2] = formatRatio(*d.Ratio)
	}
	if d.Interval != nil {
		cells[3] = formatRatio(d.Interval.Low) + " to " + formatRatio(d.Interval.High)
	}
	return cells
}

func formatRatio(ratio float64) string {
	if ratio >= 10 {
		return fmt.Sprintf("%.1f", ratio)
	}
	return fmt.Sprintf("%.3f", ratio)
}

func comparisonTable(compared []measure.Result) [][]string {
	rows := [][]string{slices.Concat([]string{"BENCHMARK"}, differenceColumns)}
	phases := compared[0].Metric == benchfile.PhaseAverage
	if phases {
		rows[0] = slices.Concat([]string{"PHASE", "PER GC (A)", "PER GC (B)"}, differenceColumns[2:], []string{"TOTAL", "GCS"})
	}
	for _, r := range compared {
		row := slices.Concat([]string{r.Name}, DifferenceCells(r.Difference))
		if phases {
			row = append(row, besideCell(r, benchfile.PhaseTotal), besideCell(r, benchfile.PhaseCycles))
		}
		rows = append(rows, row)
	}
	return rows
}

// PhaseTable shows the longest phases, and any other that changed.
func PhaseTable(r measure.Result) [][]string {
	var shown []measure.Result
	for i, phase := range r.Phases {
		if i < longestPhases || phase.Changed() {
			shown = append(shown, phase)
		}
	}
	return comparisonTable(shown)
}

// besideCell puts a metric that is not judged into one cell.
func besideCell(r measure.Result, metric string) string {
	d, _ := r.Find(metric)
	cells := DifferenceCells(d)
	return fmt.Sprintf("%s → %s (%s)", cells[0], cells[1], cells[2])
}

// ResultDetails returns sentences. The last leads into the methods, if any.
func ResultDetails(r measure.Result) []string {
	var lines []string
	for _, side := range bothSides {
		for _, failure := range r.Sides[side].Failures {
			lines = append(lines, side.Label()+" failed in "+describeFailedRuns(failure, r.Sides[side].Runs))
		}
	}
	lines = append(lines, r.Warnings...)
	if r.Explanation != "" {
		lines = append(lines, r.Explanation)
	}
	if len(r.Shares) > 0 {
		parts := make([]string, len(r.Shares))
		for i, share := range r.Shares {
			parts[i] = share.Part + " " + signedSeconds(share.Seconds)
		}
		lines = append(lines, "Where the difference lies: "+strings.Join(parts, ", ")+".")
	}
	if len(r.Methods) > 0 {
		lines = append(lines, "The methods that changed most:")
	}
	return lines
}

func signedSeconds(value float64) string {
	if value > 0 {
		return "+" + seconds(value)
	}
	return seconds(value)
}

// MethodTable lists the methods whose JIT time changed most.
func MethodTable(methods []measure.MethodChange) [][]string {
	size := func(bytes float64) string {
		if bytes == 0 {
			return "-"
		}
		return Value(trial.CodeBytes, bytes)
	}
	rows := [][]string{{"METHOD", "JIT TIME A", "JIT TIME B", "CODE A", "CODE B"}}
	for _, m := range methods {
		rows = append(rows, []string{m.Method, seconds(m.AJITSeconds), seconds(m.BJITSeconds), size(m.ACodeBytes), size(m.BCodeBytes)})
	}
	if !slices.ContainsFunc(methods, func(m measure.MethodChange) bool { return m.ATier+m.BTier != "" }) {
		return rows
	}
	rows[0] = append(rows[0], "TIER", "DEOPTS")
	for i, m := range methods {
		rows[i+1] = append(rows[i+1], cmp.Or(m.ATier, "none")+" → "+cmp.Or(m.BTier, "none"), fmt.Sprintf("%g → %g", m.ADeoptimizations, m.BDeoptimizations))
	}
	return rows
}

// VerdictOrder is the order in which verdicts are shown.
var VerdictOrder = []stats.Verdict{stats.Slower, stats.Faster, stats.Inconclusive, stats.Same}

// ComparisonSummary counts the verdicts in one sentence.
func ComparisonSummary(c measure.Comparison) string {
	if len(c.Results) == 0 {
		return "Nothing was measured."
	}
	var metrics, counts []string
	tally := map[stats.Verdict]int{}
	for _, r := range c.Results {
		tally[r.Verdict]++
		if !slices.Contains(metrics, r.Metric) {
			metrics = append(metrics, r.Metric)
		}
	}
	basis := fmt.Sprintf("on %s, against a band of ±%v%%", strings.Join(metrics, " and "), c.BandPercent)
	if len(c.Results) == 1 {
		if pairs := c.Results[0].Pairs; pairs > 0 {
			basis += ", from " + Count(pairs, "pair") + " of runs"
		}
		return fmt.Sprintf("Verdict for B: %s (%s).", c.Results[0].Verdict, basis)
	}
	for _, verdict := range VerdictOrder {
		counts = append(counts, fmt.Sprintf("%d %s", tally[verdict], verdict))
	}
	return fmt.Sprintf("%s (%s, with Holm's correction).", strings.Join(counts, ", "), basis)
}

// ComparisonWarnings gathers what casts doubt on a comparison.
func ComparisonWarnings(c measure.Comparison) []string {
	warnings := slices.Clone(c.Warnings)
	for _, shard := range c.MissingShards {
		warnings = append(warnings, fmt.Sprintf("Shard %d is missing.", shard))
	}
	for _, shard := range c.DuplicateShards {
		warnings = append(warnings, fmt.Sprintf("Shard %d was given more than once; only the folder with the most runs counts.", shard))
	}
	if len(c.Missing) > 0 {
		warnings = append(warnings, "Not measured: "+strings.Join(c.Missing, ", ")+".")
	}
	return warnings
}
