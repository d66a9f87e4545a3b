package benchfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jitstress/jitstress/internal/trial"
)

var errNoSamples = errors.New("there are no samples to export, only summaries or failed runs")

func hasSamples(b Benchmark) bool {
	return slices.ContainsFunc(b.Metrics, func(m Metric) bool { return len(m.Samples) > 0 })
}

// WriteGoBench writes a line for each sample in Go's benchmark format. A side
// becomes the configuration key "side", for benchstat's -col flag.
func WriteGoBench(w io.Writer, benchmarks []Benchmark) error {
	if !slices.ContainsFunc(benchmarks, hasSamples) {
		return errNoSamples
	}
	out := bufio.NewWriter(w)
	declared := map[string]bool{}
	words, taken := map[string]string{}, numbering{}
	side := ""
	for _, b := range benchmarks {
		if b.Side != side {
			side = b.Side
			fmt.Fprintf(out, "side: %s\n", oneWord(side))
		}
		runs := 0
		for _, metric := range b.Metrics {
			runs = max(runs, len(metric.Samples))
			if unit, _ := goUnit(metric.Name); len(metric.Samples) > 0 && !declared[unit] {
				declared[unit] = true
				fmt.Fprintf(out, "Unit %s better=%s\n", unit, map[bool]string{true: "higher", false: "lower"}[metric.HigherIsBetter])
			}
		}
		if words[b.Name] == "" {
			words[b.Name] = taken.distinct(goName(b.Name), "#")
		}
		for run := range runs {
			fmt.Fprintf(out, "%s 1", words[b.Name])
			for _, metric := range b.Metrics {
				if unit, scale := goUnit(metric.Name); run < len(metric.Samples) {
					fmt.Fprintf(out, " %s %s", plainNumber(metric.Samples[run]*scale), unit)
				}
			}
			fmt.Fprintln(out)
		}
	}
	return out.Flush()
}

// goName makes a name legal: one word, not in lower case after "Benchmark".
func goName(name string) string {
	if startsLower(name) {
		name = "_" + name
	}
	return "Benchmark" + oneWord(name)
}

func oneWord(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, text)
}

// goUnit is the reverse of goMetricName.
func goUnit(metric string) (unit string, scale float64) {
	metric = oneWord(metric)
	if metric == trial.ElapsedSeconds {
		return "ns/op", 1e9 // the one unit that every reader of the format knows
	}
	for unit, name := range goUnits {
		if name == metric {
			return unit, 1
		}
	}
	for _, suffix := range goSuffixes {
		if stem, ok := strings.CutSuffix(metric, suffix.name); ok && !strings.Contains(metric, "/") {
			return stem + suffix.unit, 1
		}
	}
	return metric, 1
}

// WriteCSV writes a row for each sample of each metric, in base units.
func WriteCSV(w io.Writer, benchmarks []Benchmark) error {
	if !slices.ContainsFunc(benchmarks, hasSamples) {
		return errNoSamples
	}
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "benchmark,side,metric,sample,value")
	for _, b := range benchmarks {
		for _, metric := range b.Metrics {
			names := textCell(b.Name) + "," + textCell(b.Side) + "," + textCell(metric.Name)
			for i, value := range metric.Samples {
				fmt.Fprintf(out, "%s,%d,%s\n", names, i+1, plainNumber(value))
			}
		}
	}
	return out.Flush()
}

// notText matches what a spreadsheet takes for a formula, a number, a date, a
// truth value or an error.
var notText = regexp.MustCompile(`(?i)^([\s\p{Zs}=+\-@＝＋－＠'#(\p{Sc}]|[.,]?\d|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]?\d[\d ,/-]*$)`)

// textCell always quotes, unlike encoding/csv, so that a spreadsheet that
// expects semicolons cannot start a cell in the middle of a name.
func textCell(text string) string {
	if notText.MatchString(text) {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// plainNumber keeps 15 digits, which drops the dust that scaling leaves.
func plainNumber(value float64) string {
	return strconv.FormatFloat(value, 'g', 15, 64)
}
