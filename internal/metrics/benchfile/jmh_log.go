package benchfile

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	jmhModes = map[string]string{"Throughput": "thrpt", "Average": "avgt", "Sampling": "sample", "Single": "ss"}

	// logMargin is what CI, Maven or Gradle may put before a line, and a terminal's colours.
	logMargin    = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\dT\S+Z )?(?:\[(?i:info)\] ?)?|\x1b\[[0-9;]*m`)
	jmhSetting   = regexp.MustCompile(`^# (Benchmark|Benchmark mode|Threads|VM options|Parameters|Fork|Warmup Fork): (.*)`)
	jmhParameter = regexp.MustCompile(`(?:^\(|, )(\w+) = `)
	jmhIteration = regexp.MustCompile(`^Iteration +\d+:`)
	// jmhScoreLine ends a line, and may have an error between the score and its unit.
	jmhScoreLine = regexp.MustCompile(`^(?:Iteration +\d+: *)?(≈ \S+|\d[\d.,]*)(?: +\S*\(99.9%\) +\S+)? +(\S+/op|ops/\S+)$`)
	jmhSecondary = regexp.MustCompile(`^(\S+): +(≈ \S+|\d[\d.,]*) +(\S+)$`)
)

// readJMHText reads JMH's console output, which gives each fork's iterations,
// or else only its closing table.
func readJMHText(text []byte) (File, error) {
	isLog := bytes.Contains(text, []byte("# Benchmark mode: "))
	if !isLog && (!bytes.Contains(text, []byte("Mode")) || !bytes.Contains(text, []byte("Score"))) {
		return File{}, ErrUnrecognised
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(logMargin.ReplaceAllString(line, ""))
	}
	var log jmhLog
	for i, line := range lines {
		if err := log.readLine(line); err != nil {
			return File{}, &lineError{i + 1, err}
		}
	}
	// A log that was cut down to its head and its table has no iterations.
	if !slices.ContainsFunc(log.results, func(r jmhResult) bool { return r.PrimaryMetric.ScoreUnit != "" }) {
		return readJMHTable(lines)
	}
	for i := range log.results {
		if metric := &log.results[i].PrimaryMetric; metric.ScoreUnit == "" {
			metric.ScoreUnit = "s/op" // it failed before any iteration
		}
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
	case strings.HasPrefix(line, "<failure>") || strings.HasSuffix(line, ": <failure>") || strings.HasPrefix(line, "<forked VM failed"):
		result.dropFork()
		l.measuring = false
	case l.awaited || jmhIteration.MatchString(line):
		match := jmhScoreLine.FindStringSubmatch(line)
		l.awaited, l.scored = match == nil, match != nil
		if match != nil {
			return result.PrimaryMetric.addIteration(result.Forks, match[1], match[2])
		}
	case l.scored:
		if match := jmhSecondary.FindStringSubmatch(line); match != nil {
			metric := result.SecondaryMetrics[match[1]]
			err := metric.addIteration(result.Forks, match[2], match[3])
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
			l.results[len(l.results)-1].Params = jmhParams(splitJMHParameters(value))
		}
	case "Fork":
		if len(l.results) > 0 {
			l.results[len(l.results)-1].Forks++
			l.measuring = true
		}
	}
}

// splitJMHParameters reads "(size = 10, text = a, b)".
func splitJMHParameters(text string) map[string]string {
	text = strings.TrimSuffix(text, ")")
	values := map[string]string{}
	for _, match := range slices.Backward(jmhParameter.FindAllStringSubmatchIndex(text, -1)) {
		values[text[match[2]:match[3]]], text = text[match[1]:], text[:match[0]]
	}
	return values
}

// addIteration adds a score to a fork, counted from 1.
func (m *jmhMetric) addIteration(fork int, score, unit string) error {
	value, err := jmhNumber(score)
	for len(m.RawData) < fork {
		m.RawData = append(m.RawData, nil)
	}
	m.RawData[fork-1], m.ScoreUnit = append(m.RawData[fork-1], value), unit
	return err
}

// dropFork forgets the iterations of the last fork, which failed.
func (r *jmhResult) dropFork() {
	r.PrimaryMetric.RawData = r.PrimaryMetric.RawData[:min(len(r.PrimaryMetric.RawData), r.Forks-1)]
	for label, metric := range r.SecondaryMetrics {
		metric.RawData = metric.RawData[:min(len(metric.RawData), r.Forks-1)]
		r.SecondaryMetrics[label] = metric
	}
}
