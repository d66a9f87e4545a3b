package benchfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	jmhModes = map[string]string{"Throughput": "thrpt", "Average": "avgt", "Sampling": "sample", "Single": "ss"}

	jmhSetting   = regexp.MustCompile(`^# (Benchmark|Benchmark mode|Threads|VM options|Parameters|Fork|Warmup Fork): (.*)`)
	jmhParameter = regexp.MustCompile(`(?:^|, )(\w+) = `)
	jmhIteration = regexp.MustCompile(`^Iteration +\d+:`)
	// A score may follow a note of a timeout, and have an error before its unit.
	jmhScoreLine = regexp.MustCompile(`^(?:Iteration +\d+: *)?(?:\(.*?\) )*(` + jmhFigure + `)(?: +\S*\(99.9%\) *\S+)? +(\S+/op|ops/\S+)$`)
	jmhSecondary = regexp.MustCompile(`^(\S+): +(` + jmhFigure + `|NaN) +(\S+)$`)
	jmhFailure   = regexp.MustCompile(`(?:^|: )<(?:failure|forked VM failed)`)
)

// readJMHLog reads JMH's console output, which gives each fork's iterations.
func readJMHLog(text []byte) (File, error) {
	if !holds(text, "# Benchmark mode: ") {
		return File{}, ErrUnrecognised
	}
	var log jmhLog
	for number, line := range logLines(text) {
		if err := log.readLine(line); err != nil {
			return File{}, &lineError{number, err}
		} else if len(log.results) > maxBenchmarks {
			return File{}, errTooMany
		}
	}
	// A log that was cut down to its head and its table has no iterations.
	if !holds(text, "<failure") && !slices.ContainsFunc(log.results, func(r jmhResult) bool { return r.PrimaryMetric.RawData != nil }) {
		return File{}, ErrUnrecognised
	}
	return jmhFile("JMH log", log.results)
}

// jmhLog follows the console output. Settings stand above the name that they belong to.
type jmhLog struct {
	results   []jmhResult
	next      jmhResult
	measuring bool // in a fork that counts
	awaited   bool // an iteration has begun, and the benchmark may print before its score does
	scored    bool // the last iteration was a measured one, so the secondary results below it count
}

func (l *jmhLog) readLine(line string) error {
	if match := jmhSetting.FindStringSubmatch(line); match != nil {
		l.readSetting(match[1], match[2])
		return nil
	}
	if !l.measuring {
		return nil
	}
	result := &l.results[len(l.results)-1]
	switch {
	case strings.HasPrefix(line, "# Warmup Iteration"):
		l.awaited, l.scored = false, false
	case strings.HasPrefix(line, "Result "):
		l.measuring = false
	case jmhFailure.MatchString(line):
		forks := &result.PrimaryMetric.RawData
		*forks = (*forks)[:min(len(*forks), result.Forks-1)]
		l.measuring = false
	case l.awaited || jmhIteration.MatchString(line):
		match := jmhScoreLine.FindStringSubmatch(line)
		l.awaited, l.scored = match == nil, match != nil
		if match != nil {
			return result.PrimaryMetric.addIteration(result.Forks, match[1], match[2], true)
		}
	case l.scored:
		if match := jmhSecondary.FindStringSubmatch(line); match != nil {
			metric := result.SecondaryMetrics[match[1]]
			err := metric.addIteration(result.Forks, match[2], match[3], false)
			result.SecondaryMetrics[match[1]] = metric
			return err
		}
	}
	return nil
}

func (l *jmhLog) readSetting(name, value string) {
	first, _, _ := strings.Cut(strings.ReplaceAll(value, ",", " "), " ")
	l.measuring, l.awaited, l.scored = false, false, false
	switch name {
	case "VM options":
		l.next.JVMArgs = strings.Fields(value)
	case "Threads":
		l.next.Threads, _ = strconv.Atoi(first)
	case "Benchmark mode":
		l.next.Mode = jmhModes[first]
	case "Benchmark":
		l.next.Benchmark, l.next.SecondaryMetrics = value, map[string]jmhMetric{}
		l.results, l.next = append(l.results, l.next), jmhResult{}
	case "Parameters":
		if len(l.results) > 0 {
			l.results[len(l.results)-1].Params = parseSettings(strings.TrimSuffix(strings.TrimPrefix(value, "("), ")"), jmhParameter)
		}
	case "Fork":
		if len(l.results) > 0 {
			l.results[len(l.results)-1].Forks++
			l.measuring = true
		}
	}
}

// addIteration adds a score to a fork, counted from 1.
func (m *jmhMetric) addIteration(fork int, score, unit string, primary bool) error {
	value, err := m.read(score, unit, primary)
	for len(m.RawData) < fork {
		m.RawData = append(m.RawData, nil)
	}
	m.RawData[fork-1] = append(m.RawData[fork-1], value)
	return err
}
