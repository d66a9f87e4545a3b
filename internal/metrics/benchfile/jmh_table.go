package benchfile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	jmhParamHeading = regexp.MustCompile(`^(?i:Param: *(.+)|\((.+)\))$`)
	jmhTableHeading = regexp.MustCompile(`^Benchmark((?:\s+\(\S+\))*)\s+Mode\s+(?:Cnt|Samples)\s+Score\b`)
	// The count and the error may be blank. The sign before the error is often mangled.
	jmhTableRow = regexp.MustCompile(`^(\S+)(.*?) +(thrpt|avgt|sample|ss) +(?:(\d+) +)?(` + jmhFigure + `|NaN)(?: +[^\d\s]{1,3} +\S+)? +(\S+)$`)
	columnGap   = regexp.MustCompile(`  +`)
)

// jmhFigure matches a score. One that would round to zero is given as "≈ 10⁻⁴",
// which a console that lacks those characters shows as "? 10??".
const jmhFigure = `[≈?] [01]\S*|\d[\d.,]*`

// read returns a score, which JMH never groups, and notes how it was rounded.
func (m *jmhMetric) read(score, unit string, primary bool) (looseNumber, error) {
	m.ScoreUnit = unit
	value, err := ungrouped(score)
	if strings.HasPrefix(score, "≈") || strings.HasPrefix(score, "? ") {
		value, err = 0, nil
	} else if point := strings.IndexAny(score, ".,"); point >= 0 {
		m.rounding = math.Pow10(point+1-len(score)) / 2
	}
	if err == nil && value == 0 && primary {
		err = fmt.Errorf("JMH rounded this score to %s %s; run it with another -tu, or with -rf json", score, unit)
	} else if err != nil {
		err = fmt.Errorf("column Score: %w", err)
	}
	return looseNumber(value), err
}

func readJMHCSV(text []byte) (File, error) {
	t, err := readCSV(text, "benchmark", "mode", "score")
	if err != nil {
		return File{}, err
	}
	return jmhSummaries("JMH CSV", t)
}

// readJMHTable reads the table that ends a run, which is all that -rf text writes.
func readJMHTable(text []byte) (File, error) {
	if !holds(text, "Score") {
		return File{}, ErrUnrecognised
	}
	var tables []*table
	var params []string
	for number, line := range logLines(text) {
		if heading := jmhTableHeading.FindStringSubmatch(line); heading != nil {
			params = strings.Fields(heading[1])
			tables = append(tables, newTable(append(strings.Fields(heading[1]), "Benchmark", "Mode", "Cnt", "Score", "Units")))
		}
		if tables == nil {
			continue
		}
		cells := jmhTableRow.FindStringSubmatch(line)
		if cells == nil {
			continue
		}
		values := strings.Fields(cells[2])
		if len(values) != len(params) {
			values = columnGap.Split(strings.TrimSpace(cells[2]), -1) // a value may hold a space
		}
		if len(values) != len(params) {
			return File{}, errorAt(number, "the row does not have the heading's %d parameters; use JMH's -rf json", len(params))
		}
		tables[len(tables)-1].add(number, append(values, cells[1], cells[3], cmp.Or(cells[4], "1"), cells[5], cells[6]))
	}
	if tables == nil {
		return File{}, ErrUnrecognised
	}
	return jmhSummaries("JMH table", tables...)
}

// jmhSummaries gathers rows into results. A row called NAME:LABEL is a secondary
// result of the row NAME that has the same mode and parameters.
func jmhSummaries(format string, tables ...*table) (File, error) {
	var results []jmhResult
	places := map[identity]int{}
	for _, t := range tables {
		for _, row := range t.rows {
			cell := func(key string) string { return t.cell(row.cells, key) }
			name, label, isSecondary := strings.Cut(cell("benchmark"), ":")
			result := jmhResult{Benchmark: name, Mode: strings.ToLower(cell("mode")), Params: settings{}, SecondaryMetrics: map[string]jmhMetric{}}
			result.Threads, _ = strconv.Atoi(cell("threads")) // only CSV has this column
			for i, heading := range t.headings[:len(t.keys)] {
				if match := jmhParamHeading.FindStringSubmatch(heading); match != nil && row.cells[i] != "" && row.cells[i] != "N/A" {
					result.Params[match[1]+match[2]] = row.cells[i]
				}
			}
			metric := &result.PrimaryMetric
			score, err := metric.read(cell("score"), cmp.Or(cell("unit"), cell("units")), !isSecondary)
			if err != nil {
				return File{}, &lineError{row.line, err}
			}
			metric.Score = &score
			metric.iterations, _ = strconv.Atoi(cmp.Or(cell("cnt"), cell("samples")))
			if !isSecondary {
				places[result.identity()] = len(results)
				results = append(results, result)
			} else if place, found := places[result.identity()]; found {
				results[place].SecondaryMetrics[label] = *metric
			}
		}
	}
	return jmhFile(format, results)
}
