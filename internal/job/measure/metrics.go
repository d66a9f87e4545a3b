package measure

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// commonMetrics are the metrics that runtimes share, in the order shown.
var commonMetrics = []string{
	trial.ElapsedSeconds, trial.CPUSeconds, trial.JITSeconds, trial.GCSeconds,
	trial.GCCount, trial.GCPauseCount, trial.GCMaxPauseSeconds, trial.GCP99PauseSeconds,
	trial.CompiledMethods, trial.CodeBytes, trial.AllocatedBytes, trial.MaxRSSBytes,
}

// metricNames returns the keys of metrics in the order that reports show them.
func metricNames[V any](metrics map[string]V) []string {
	place := func(name string) uint { return uint(slices.Index(commonMetrics, name)) } // others last
	return slices.SortedFunc(maps.Keys(metrics), func(a, b string) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b))
	})
}

// number writes a count or a rate in a remark, to BenchmarkDotNet's four decimals.
func number(count float64) string {
	return strconv.FormatFloat(math.Round(count*1e4)/1e4, 'f', -1, 64)
}

// isCount reports whether a metric counts collections.
func isCount(metric string) bool { return strings.HasPrefix(metric, trial.GCCount) }
