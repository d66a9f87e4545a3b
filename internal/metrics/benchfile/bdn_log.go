package benchfile

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	bdnTableHeading = regexp.MustCompile(`Method *\|.*\bMean\b`)
	// What a terminal or a CI system adds to a line: colours, and a time stamp.
	logDressing = regexp.MustCompile(`\x1b\[[\d;]*m|^\d{4}-\d\d-\d\dT[\d:.]+Z `)

	bdnIteration = regexp.MustCompile(`^(\w+) +\d+: (\d+) op, ([\d.,]+) ns`)
	bdnGCCounts  = regexp.MustCompile(`^(?:// )?GC: +(\d+) (\d+) (\d+) (\d+|\?) (\d+)$`)
	bdnFlavour   = regexp.MustCompile(`^(?:// GC=|Runtime = .*; GC = )(.*(?:Server|Workstation))$`)
	bdnMean      = regexp.MustCompile(`^Mean = (.+?), StdErr.*[,;] N = (\d+), StdDev = (.+)$`)
	bdnSetting   = regexp.MustCompile(`(?:^|  )(Server|Concurrent)=(True|False)\b`)
)

// A bdnLog gathers the three accounts that a console log gives of each
// benchmark. An excerpt, as pasted into an issue, may hold any of them.
type bdnLog struct {
	runs    []*bdnCase // "// Benchmark:", with every iteration
	details []*bdnCase // "// * Detailed results *"
	tables  []*bdnTable

	current  *bdnCase
	previous string
	inTable  bool
	common   map[string]string // the settings above a table
	notation notation
}

func readBDNLog(text []byte) (File, error) {
	if !bytes.Contains(text, []byte("// Benchmark: ")) && !bytes.Contains(text, []byte("// * Detailed results *")) && !bdnTableHeading.Match(text) {
		return File{}, ErrUnrecognised
	}
	log := bdnLog{common: map[string]string{}}
	number := 0
	for raw := range bytes.Lines(text) {
		number++
		line := strings.TrimSpace(logDressing.ReplaceAllString(string(raw), ""))
		if line == "" {
			continue
		}
		if err := log.read(number, line); err != nil {
			return File{}, &lineError{number, err}
		}
		log.previous = line
	}
	cases, err := log.cases()
	return bdnFile("BenchmarkDotNet log", cases), err
}

func (l *bdnLog) read(number int, line string) error {
	if display, ok := strings.CutPrefix(line, "// Benchmark: "); ok {
		l.current = parseBDNDisplay(display)
		l.runs = append(l.runs, l.current)
		return nil
	}
	if strings.HasPrefix(line, "Runtime = ") {
		l.current = parseBDNDisplay(l.previous)
		l.details = append(l.details, l.current)
	}
	l.readTable(number, line)
	if l.current == nil {
		return nil
	}
	return l.readMeasurement(l.current, line)
}

func (l *bdnLog) readTable(number int, line string) {
	if !strings.Contains(line, "|") {
		l.inTable = false
		for _, match := range bdnSetting.FindAllStringSubmatch(line, -1) {
			l.common[match[1]] = match[2]
		}
		return
	}
	cells := splitMarkdownRow(line)
	if table := newBDNTable(cells); table != nil {
		table.common, l.common = l.common, map[string]string{}
		l.tables, l.inTable = append(l.tables, table), true
	} else if l.inTable && strings.Trim(line, "|-: ") != "" {
		l.tables[len(l.tables)-1].add(number, cells)
	}
}

func splitMarkdownRow(line string) []string {
	if strings.HasPrefix(line, "||") { // a heading in Jira's markup
		line = strings.ReplaceAll(line, "||", "|")
	}
	cells := strings.Split(strings.Trim(markdownMarks.Replace(line), "|"), "|")
	for i, cell := range cells {
		cells[i] = markdownEscapes.Replace(cell)
	}
	return cells
}

// An escaped bar passes through the split as NUL, which no text file holds.
var (
	markdownMarks   = strings.NewReplacer(`\|`, "\x00", "**", "")
	markdownEscapes = strings.NewReplacer("\x00", "|", "&#39;", "'", "&quot;", `"`, "&lt;", "<", "&gt;", ">", "&amp;", "&")
)

func (l *bdnLog) readMeasurement(c *bdnCase, line string) error {
	if match := bdnIteration.FindStringSubmatch(line); match != nil {
		operations, _ := ungrouped(match[2]) // digits
		nanoseconds, err := ungrouped(match[3])
		c.measured(match[1], operations, nanoseconds)
		return err
	}
	if strings.HasPrefix(line, "// Launch: ") {
		c.launches = append(c.launches, nil)
	} else if match := bdnFlavour.FindStringSubmatch(line); match != nil {
		c.gc = match[1]
	} else if match := bdnGCCounts.FindStringSubmatch(line); match != nil {
		var collections [3]int
		for generation := range collections {
			collections[generation], _ = strconv.Atoi(match[1+generation]) // digits
		}
		operations, _ := ungrouped(match[5])
		allocated, err := ungrouped(match[4])
		if err != nil {
			allocated = math.NaN()
		}
		c.countMemory(collections, operations, allocated/operations)
	} else if match := bdnMean.FindStringSubmatch(line); match != nil && len(l.runs) == 0 {
		return l.readSummary(c, line, match[1], match[2], match[3])
	}
	return nil
}

var bdnPercent = regexp.MustCompile(`\((\d+[.,]\d\d)%\)`)

func (l *bdnLog) readSummary(c *bdnCase, line, mean, n, stdev string) (err error) {
	// Times here have three decimals, so only the percentage shows the decimal mark.
	if percent := bdnPercent.FindStringSubmatch(line); percent != nil {
		l.notation.observe(percent[1])
	}
	c.summary = &Summary{}
	c.summary.N, _ = strconv.Atoi(n) // digits
	c.summary.Mean, err = l.notation.read(mean, timeUnits, "")
	if err != nil {
		return err
	}
	c.summary.Stdev, err = l.notation.read(stdev, timeUnits, "")
	return err
}

// cases returns the fullest account that the log has.
func (l *bdnLog) cases() ([]*bdnCase, error) {
	if len(l.runs) > 0 {
		return l.runs, nil
	}
	var rows []*bdnCase
	for _, table := range l.tables {
		cases, err := table.cases()
		if err != nil {
			return nil, err
		}
		rows = append(rows, cases...)
	}
	if len(l.details) < len(rows) {
		return rows, nil
	}
	// Only the table tells of memory, and it names the job only if there are several.
	type key struct{ title, job string }
	waiting := map[key][]*bdnCase{}
	for _, row := range rows {
		k := key{row.title(), row.job}
		waiting[k] = append(waiting[k], row)
	}
	for _, c := range l.details {
		for _, k := range []key{{c.title(), c.job}, {c.title(), ""}} {
			if len(waiting[k]) > 0 {
				c.memory, waiting[k] = waiting[k][0].memory, waiting[k][1:]
				break
			}
		}
	}
	return l.details, nil
}
