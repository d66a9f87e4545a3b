// Package report has one view of each result: a function that builds the
// document that people see, which package doc renders. It also has the results
// that only a command puts together, and JUnit XML.
package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
)

// Count writes a number of things: "1 run", "2 runs".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// Value writes a metric in the unit that its name gives.
func Value(metric string, value float64) string {
	size := math.Abs(value)
	switch {
	case strings.HasSuffix(metric, "_seconds"):
		return seconds(value)
	case strings.HasSuffix(metric, "_bytes") && size >= 1<<20:
		return fmt.Sprintf("%.1f MiB", value/(1<<20))
	case strings.HasSuffix(metric, "_bytes") && size >= 1<<10:
		return fmt.Sprintf("%.1f KiB", value/(1<<10))
	case strings.HasSuffix(metric, "_bytes"):
		return fmt.Sprintf("%.0f B", value)
	case strings.HasSuffix(metric, "_per_second") && size >= 1e6:
		return fmt.Sprintf("%.1f M", value/1e6)
	case value == math.Trunc(value) || size >= 1000:
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.4g", value)
}

func seconds(value float64) string {
	for _, unit := range []struct {
		size float64
		name string
	}{{1, "s"}, {1e-3, "ms"}, {1e-6, "µs"}} {
		if scaled := math.Abs(value) / unit.size; scaled >= 99.95 {
			return fmt.Sprintf("%.0f %s", value/unit.size, unit.name)
		} else if scaled >= 1 || value == 0 {
			return fmt.Sprintf("%.3g %s", value/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%.4g ns", value*1e9)
}

// mostSections is how many failures, tests or benchmarks a page has in detail.
const mostSections = 100

// addReproduce adds the command that repeats a job. A terminal gets it only after a failure.
func addReproduce(d *doc.Doc, command string, failed bool) {
	if !failed {
		d = d.In(doc.Markdown | doc.HTML)
	}
	d.Command(command).Under("Reproduce with:")
}

func badIf(bad bool, text string) string {
	if bad {
		return doc.Bad(text)
	}
	return text
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
