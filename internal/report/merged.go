package report

import (
	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/stats"
)

// MergedComparison is the result of report on the shards of a compare suite.
// It has the fields of a sweep's report, where a round is a pair of runs.
type MergedComparison struct {
	RoundsRun int          `json:"rounds_run"`
	Failures  []Regression `json:"failures"`
	Missing   []string     `json:"missing"`
	measure.Comparison
}

// Regression is a benchmark that got slower or failed.
type Regression struct {
	Signature string `json:"signature"`
	Test      string `json:"test"`
	Reproduce string `json:"reproduce"`
}

// NewMergedComparison picks out a comparison's regressions.
func NewMergedComparison(c measure.Comparison) MergedComparison {
	merged := MergedComparison{Failures: []Regression{}, Missing: append(append([]string{}, c.Missing...), c.Foreign...), Comparison: c}
	for _, result := range c.Results {
		merged.RoundsRun += result.Pairs
		if signature := regressionOf(result); signature != "" {
			merged.Failures = append(merged.Failures, Regression{signature, result.Name, result.Reproduce})
		}
	}
	return merged
}

func regressionOf(result measure.Result) string {
	switch {
	case result.Failed():
		return "a side failed"
	case result.Verdict == stats.Slower:
		return "slower: " + result.Metric
	}
	return ""
}
