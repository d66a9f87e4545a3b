package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/stats"
)

// WriteComparisonMarkdown writes a regression report to paste into an issue.
// Regressions come first, and a suite's unchanged benchmarks are folded away.
func WriteComparisonMarkdown(w io.Writer, c measure.Comparison) {
	fmt.Fprintf(w, "**%s**\n", markdownText(ComparisonSummary(c)))
	writeMarkdownList(w, ComparisonWarnings(c))

	results := slices.Clone(c.Results)
	slices.SortStableFunc(results, func(a, b measure.Result) int {
		return slices.Index(VerdictOrder, a.Verdict) - slices.Index(VerdictOrder, b.Verdict)
	})
	shown := slices.IndexFunc(results, func(r measure.Result) bool { return r.Verdict == stats.Same })
	if shown < 0 || len(results) == 1 {
		shown = len(results)
	}
	writeMarkdownResults(w, results[:shown])
	if folded := results[shown:]; len(folded) > 0 {
		fmt.Fprintf(w, "\n<details><summary>%s the same</summary>\n", Count(len(folded), "benchmark"))
		writeMarkdownResults(w, folded)
		fmt.Fprintln(w, "\n</details>")
	}
}

func writeMarkdownResults(w io.Writer, results []measure.Result) {
	if len(results) == 0 {
		return
	}
	writeMarkdownTable(w, comparisonTable(results))
	for _, r := range results {
		lines := ResultDetails(r)
		if len(lines) == 0 && r.Reproduce == "" {
			continue
		}
		fmt.Fprintf(w, "\n#### %s: %s\n", markdownCode(r.Name), r.Verdict)
		writeMarkdownList(w, lines)
		if len(r.Methods) > 0 {
			writeMarkdownTable(w, MethodTable(r.Methods))
		}
		if len(r.Phases) > 0 {
			writeMarkdownTable(w, PhaseTable(r))
		}
		if r.Reproduce != "" {
			fence := backticksAround(r.Reproduce, 3)
			fmt.Fprintf(w, "\n%ssh\n%s\n%[1]s\n", fence, r.Reproduce)
		}
	}
}

func writeMarkdownList(w io.Writer, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintln(w)
	}
	for _, line := range lines {
		fmt.Fprintln(w, "-", markdownText(line))
	}
}

// writeMarkdownTable takes a header and rows in which only the first cell is
// users' text.
func writeMarkdownTable(w io.Writer, rows [][]string) {
	fmt.Fprintf(w, "\n| %s |\n|%s\n", strings.Join(rows[0], " | "), strings.Repeat(" --- |", len(rows[0])))
	for _, row := range rows[1:] {
		fmt.Fprintf(w, "| %s | %s |\n", markdownCodeInCell(row[0]), strings.Join(row[1:], " | "))
	}
}
