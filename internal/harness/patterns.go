package harness

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// patterns are the user's regular expressions over a target's output.
type patterns struct {
	metrics      []metricPattern
	ignore, fail []*regexp.Regexp
}

type metricPattern struct {
	name  string
	value *regexp.Regexp
}

var metricName = regexp.MustCompile(`^[\w.-]+$`)

func compilePatterns(command trial.Command) (p patterns, err error) {
	for _, metric := range command.Metrics {
		name, expression, _ := strings.Cut(metric, "=")
		value, err := regexp.Compile(expression)
		if err != nil {
			return p, fmt.Errorf("--metric %s: %w", metric, err)
		}
		if !metricName.MatchString(name) || value.NumSubexp() == 0 {
			return p, fmt.Errorf(`--metric %s: write NAME=REGEX with a group around the number, as in 'gc_count=collections: (\d+)'`, metric)
		}
		p.metrics = append(p.metrics, metricPattern{name, value})
	}
	p.ignore, err = compileAll("--ignore-output", command.IgnoreOutput)
	if err != nil {
		return p, err
	}
	p.fail, err = compileAll("--fail-output", command.FailOutput)
	return p, err
}

func compileAll(flag string, expressions []string) ([]*regexp.Regexp, error) {
	compiled := make([]*regexp.Regexp, len(expressions))
	for i, expression := range expressions {
		var err error
		compiled[i], err = regexp.Compile(expression)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, expression, err)
		}
	}
	return compiled, nil
}

// see takes metrics and failures from a line, and reports whether to leave it
// out when outputs are compared.
func (p patterns) see(line []byte, seen *trial.Observation) (ignored bool) {
	line = bytes.TrimRight(line, "\r\n")
	for _, metric := range p.metrics {
		match := metric.value.FindSubmatch(line)
		if match == nil {
			continue
		}
		if value, err := strconv.ParseFloat(string(match[1]), 64); err == nil && !math.IsInf(value, 0) && !math.IsNaN(value) {
			seen.Metrics[metric.name] = value
		}
	}
	for _, failure := range p.fail {
		if seen.Reason == "" && failure.Match(line) {
			seen.Reason = "output matches " + failure.String()
		}
	}
	return matchesAny(p.ignore, line)
}

func (p patterns) unmatched(metrics trial.Metrics) (notes []string) {
	for _, metric := range p.metrics {
		if _, found := metrics[metric.name]; !found {
			notes = append(notes, fmt.Sprintf("--metric %s captured no plain number, such as 1234.5, from the output", metric.name))
		}
	}
	return notes
}
