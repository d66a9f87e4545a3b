package trial

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Threshold compares a metric with a number, so that a slowdown can be hunted
// like a crash.
type Threshold struct {
	metric, operator string
	bound            float64
}

var conditionSyntax = regexp.MustCompile(`^\s*([\w.-]+)\s*(<=|>=|==|!=|<|>)\s*(\S+)\s*$`)

// ParseThresholds reads conditions such as "gc_count > 1000".
func ParseThresholds(texts []string) ([]Threshold, error) {
	var conditions []Threshold
	for _, text := range texts {
		parts := append(conditionSyntax.FindStringSubmatch(text), "", "", "", "")
		bound, err := strconv.ParseFloat(parts[3], 64)
		if err != nil {
			return nil, fmt.Errorf("--fail-if %s: write a metric, one of < <= > >= == !=, and a plain number, as in 'gc_count > 1000'", text)
		}
		conditions = append(conditions, Threshold{parts[1], parts[2], bound})
	}
	return conditions, nil
}

func (c Threshold) String() string {
	return c.metric + " " + c.operator + " " + strconv.FormatFloat(c.bound, 'f', -1, 64)
}

// Holds tests the condition. A metric that was not measured is an error, since
// the condition could otherwise never fail.
func (c Threshold) Holds(metrics Metrics) (bool, error) {
	value, measured := metrics[c.metric]
	if !measured {
		return false, fmt.Errorf("--fail-if '%s': the run has no such metric; it has %s", c, strings.Join(slices.Sorted(maps.Keys(metrics)), ", "))
	}
	switch {
	case value < c.bound:
		return c.operator[0] == '<' || c.operator == "!=", nil
	case value > c.bound:
		return c.operator[0] == '>' || c.operator == "!=", nil
	}
	return strings.HasSuffix(c.operator, "=") && c.operator != "!=", nil
}
