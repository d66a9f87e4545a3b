package benchfile

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A jmhRow is a line of JMH's closing table, or of its CSV.
type jmhRow struct {
	line                             int
	name, mode, threads, score, unit string
	params                           map[string]string
}

// jmhRows gathers rows into results. A row called NAME:LABEL is a secondary
// result of the row NAME that has the same mode and parameters.
func jmhRows(rows []jmhRow) ([]jmhResult, error) {
	var results []jmhResult
	places := map[identity]int{}
	for _, row := range rows {
		score, err := jmhNumber(row.score)
		if err != nil {
			return nil, errorAt(row.line, "column Score: %w", err)
		}
		name, label, isSecondary := strings.Cut(row.name, ":")
		result := jmhResult{Benchmark: name, Mode: row.mode, Params: jmhParams(row.params), SecondaryMetrics: map[string]jmhMetric{}}
		result.Threads, _ = strconv.Atoi(row.threads) // the table has no such column
		metric := jmhMetric{Score: &score, ScoreUnit: row.unit}
		if !isSecondary {
			result.PrimaryMetric = metric
			places[result.identity()] = len(results)
			results = append(results, result)
		} else if place, found := places[result.identity()]; found {
			results[place].SecondaryMetrics[label] = metric
		}
	}
	return results, nil
}

func jmhParams(values map[string]string) map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	for name, value := range values {
		params[name], _ = json.Marshal(value)
	}
	return params
}

// jmhNumber reads a score, which JMH never groups. One that it gives only as
// about 10⁻⁴ is no measurement.
func jmhNumber(text string) (looseNumber, error) {
	if rest, rough := strings.CutPrefix(text, "≈"); rough && strings.TrimSpace(rest) == "0" {
		return 0, nil
	} else if rough {
		return looseNumber(math.NaN()), nil
	}
	value, err := ungrouped(text)
	return looseNumber(value), err
}

// jmhSummaries makes a file of results that have no forks.
func jmhSummaries(format string, rows []jmhRow) (File, error) {
	results, err := jmhRows(rows)
	if err != nil {
		return File{}, err
	}
	for _, row := range rows {
		if !strings.Contains(row.name, ":") && strings.HasPrefix(row.score, "≈") {
			return File{}, errorAt(row.line, "JMH rounded this score to %s; run it with a smaller -tu, or with -rf json", row.score)
		}
	}
	file, err := jmhFile(format, results)
	file.Warnings = []string{"This file gives no forks, and so allows no verdict; use JMH's -rf json, or its whole console output."}
	return file, err
}

var jmhCSVHeading = regexp.MustCompile(`(?im)^(?:[\w" :().%]*[,;\t])*[" ]*Score[" ]*([,;\t]).*$`)

func readJMHCSV(text []byte) (File, error) {
	match := jmhCSVHeading.FindSubmatchIndex(text[:min(len(text), headingWithin)])
	if match == nil {
		return File{}, ErrUnrecognised
	}
	if titles := bytes.ToLower(text[match[0]:match[1]]); !bytes.Contains(titles, []byte("benchmark")) || !bytes.Contains(titles, []byte("mode")) || !bytes.Contains(titles, []byte("unit")) {
		return File{}, ErrUnrecognised
	}
	above := bytes.Count(text[:match[0]], []byte("\n"))
	records := newRecords(text[match[0]:], rune(text[match[2]]))
	var heading []string
	var rows []jmhRow
	for {
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			return jmhSummaries("JMH CSV", rows)
		} else if err != nil {
			return File{}, err
		}
		line, _ := records.FieldPos(0)
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		switch {
		case heading == nil:
			heading = cells
		case strings.Join(cells, "") == "" || slices.Equal(cells, heading):
		case len(cells) != len(heading):
			return File{}, errorAt(above+line, "the row has %d cells and the heading has %d", len(cells), len(heading))
		default:
			rows = append(rows, newJMHRow(above+line, heading, cells))
		}
	}
}

// paddedQuote would keep a cell open to the next line.
var paddedQuote = regexp.MustCompile(`(?m)" +$`)

func newRecords(text []byte, separator rune) *csv.Reader {
	records := csv.NewReader(bytes.NewReader(paddedQuote.ReplaceAllLiteral(text, []byte(`"`))))
	records.Comma = separator
	records.FieldsPerRecord = -1
	records.LazyQuotes = true
	records.TrimLeadingSpace = separator != '\t'
	return records
}

var jmhParamHeading = regexp.MustCompile(`^(?i:Param: *(.+)|\((.+)\))$`)

func newJMHRow(line int, heading, cells []string) jmhRow {
	row := jmhRow{line: line, params: map[string]string{}}
	fields := map[string]*string{"benchmark": &row.name, "mode": &row.mode, "threads": &row.threads, "score": &row.score, "unit": &row.unit, "units": &row.unit}
	for i, title := range heading {
		if field := fields[strings.ToLower(title)]; field != nil {
			*field = cells[i]
		} else if match := jmhParamHeading.FindStringSubmatch(title); match != nil && cells[i] != "" && cells[i] != "N/A" {
			row.params[match[1]+match[2]] = cells[i]
		}
	}
	return row
}

var (
	jmhTableHeading = regexp.MustCompile(`^Benchmark((?: +\(\S+\))*) +Mode +(?:Cnt|Samples) +Score\b`)
	// The count and the error may be blank. The sign before the error is often mangled.
	jmhTableRow = regexp.MustCompile(`^(\S+)(.*?) +(thrpt|avgt|sample|ss) +(?:\d+ +)?(≈ \S+|[\d.,]+|NaN)(?: +[^\d\s]{1,3} +\S+)? +(\S+)$`)
	columnGap   = regexp.MustCompile(`  +`)
)

// readJMHTable reads the table that ends a run, which is all that -rf text writes.
func readJMHTable(lines []string) (File, error) {
	var params []string
	var rows []jmhRow
	found := false
	for i, line := range lines {
		if heading := jmhTableHeading.FindStringSubmatch(line); heading != nil {
			params, found = strings.Fields(heading[1]), true
		}
		if !found {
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
			return File{}, errorAt(i+1, "the row does not have the heading's %d parameters; use JMH's -rf json", len(params))
		}
		rows = append(rows, newJMHRow(i+1, append(slices.Clip(params), "Benchmark", "Mode", "Score", "Units"), append(values, cells[1], cells[3], cells[4], cells[5])))
	}
	if !found {
		return File{}, ErrUnrecognised
	}
	return jmhSummaries("JMH table", rows)
}
