package benchfile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	bdnTableHeading = regexp.MustCompile(`Method *\|.*\bMean\b`)

	bdnIteration = regexp.MustCompile(`^(\w+) +\d+: (\d+) op, ([\d.,]+) ns`)
	bdnGCCounts  = regexp.MustCompile(`^(?:// )?GC: +(\d+) (\d+) (\d+) (\d+|\?) (\d+)$`)
	bdnFlavour   = regexp.MustCompile(`^(?:// GC=|Runtime = .*; GC = )(.*(?:Server|Workstation))$`)
	bdnMean      = regexp.MustCompile(`^Mean = (.+?), StdErr.*[,;] N = (\d+), StdDev = (.+)$`)
	bdnFullName  = regexp.MustCompile(`^// Execute: .* --benchmarkName [\\"]*([^\s"(<]+)`)
	bdnExit      = regexp.MustCompile(`^// Benchmark Process \d+ has exited with code -?[1-9]`)
	bdnSetting   = regexp.MustCompile(`(?:^|  )(Server|Concurrent)=(True|False)\b`)
)

// A bdnLog gathers the three accounts that a console log gives of each
// benchmark. An excerpt, as pasted into an issue, may hold any of them.
type bdnLog struct {
	runs    []*bdnCase // "// Benchmark:", with every iteration
	details []*bdnCase // "// * Detailed results *"
	tables  []bdnTable

	current  *bdnCase // nil in a run that BenchmarkDotNet discards
	previous string
	killed   bool // the launch was done, but did not exit in time
	inTable  bool
	common   settings // those above a table
	notation notation
}

func readBDNLog(text []byte) (File, error) {
	if !holds(text, "// Benchmark: ", "// * Detailed results *") && !bdnTableHeading.Match(text) {
		return File{}, ErrUnrecognised
	}
	log := bdnLog{common: settings{}}
	for number, line := range logLines(text) {
		if err := log.read(number, line); err != nil {
			return File{}, &lineError{number, err}
		}
		if len(log.runs)+len(log.details) > 2*maxBenchmarks {
			return File{}, errTooMany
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
	} else if strings.HasPrefix(line, "// Run, Diagnostic") {
		l.current = nil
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
	cells := markdownCells(line)
	if t := newTable(cells, "method", "mean"); t != nil {
		t.line = number
		l.tables, l.common, l.inTable = append(l.tables, bdnTable{t, l.common}), settings{}, true
	} else if l.inTable && strings.Trim(line, "|-: ") != "" {
		l.tables[len(l.tables)-1].add(number, cells)
	}
}

func (l *bdnLog) readMeasurement(c *bdnCase, line string) error {
	if match := bdnIteration.FindStringSubmatch(line); match != nil {
		operations, _ := ungrouped(match[2]) // digits
		nanoseconds, err := ungrouped(match[3])
		c.measured(match[1], nanoseconds/operations)
		return err
	}
	if strings.HasPrefix(line, "// Launch: ") {
		c.launches, l.killed = append(c.launches, bdnLaunch{}), false
	} else if strings.Contains(line, "force killed") {
		l.killed = true
	} else if bdnExit.MatchString(line) {
		c.launch().crashed = !l.killed
	} else if match := bdnFullName.FindStringSubmatch(line); match != nil {
		class, _, _ := strings.Cut(c.class, "<")
		c.namespace = match[1][:max(0, strings.LastIndex(match[1]+".", "."+class+"."))]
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

// cases returns the fullest account that the log has, with what only its tables tell.
func (l *bdnLog) cases() ([]*bdnCase, error) {
	var rows []*bdnCase
	waiting := map[string][]*bdnCase{}
	for _, t := range l.tables {
		cases, err := t.cases()
		if err != nil && len(l.runs) == 0 {
			return nil, err
		}
		rows = append(rows, cases...)
	}
	for _, row := range rows {
		waiting[row.title()] = append(waiting[row.title()], row)
	}
	fullest := l.runs
	if fullest == nil && len(l.details) < len(rows) {
		return rows, nil
	} else if fullest == nil {
		fullest = l.details
	}
	for _, c := range fullest {
		candidates := waiting[c.title()]
		if i := slices.IndexFunc(candidates, c.fits); i >= 0 {
			row := candidates[i]
			if c.baseline = row.baseline; l.runs == nil {
				c.namespace, c.memory = row.namespace, row.memory
			}
			copy(candidates[1:], candidates[:i])
			waiting[c.title()] = candidates[1:]
		}
	}
	return fullest, nil
}

// fits reports whether a table's row may be this case. A table shows only the
// columns in which its rows differ, less any that the user hid.
func (c *bdnCase) fits(row *bdnCase) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }
	for name, value := range row.settings {
		if row.job == "" && !agree(value, c.settings[name]) {
			return false
		}
	}
	return agree(row.job, c.job) && agree(row.class, c.class) && agree(row.namespace, c.namespace)
}
