package measure

import (
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// remarks says in words what a reader might miss in the table.
func (v Variance) remarks() []string {
	var said []string
	if n := v.Outcomes[trial.Timeout]; n > 0 {
		said = append(said, fmt.Sprintf("%d of the runs timed out, so the true median and maximum are higher than shown. Raise --timeout.", n))
	}
	if v.Outputs > 1 {
		said = append(said, fmt.Sprintf("The runs that passed printed %d different outputs.", v.Outputs))
	}
	if remark := v.gcRemark(); remark != "" {
		said = append(said, remark)
	}
	var drifting, modal, small, partial []string
	for _, name := range v.MetricNames() {
		m := v.Metrics[name]
		if m.Verdict == stats.Drifting {
			drifting = append(drifting, fmt.Sprintf("%s (%+.0f%%)", name, 100*m.Drift))
		}
		if m.SeveralModes {
			modal = append(modal, fmt.Sprintf("%s (m-value %.2f)", name, m.MValue))
		}
		if passed := v.Outcomes[trial.Pass]; m.N < passed {
			partial = append(partial, fmt.Sprintf("%s (%d of %d)", name, m.N, passed))
		}
		// A generation that always collects once is no news.
		if m.TooSmall && (name == trial.GCCount || m.Verdict != stats.Exact) {
			small = append(small, fmt.Sprintf("%s (%s)", name, number(m.Median)))
		}
	}
	for _, remark := range []struct {
		metrics []string
		text    string
	}{
		{drifting, "Drift from the first third of the runs to the last: %s. The machine or the target changed meanwhile; compare cancels that by interleaving."},
		{modal, "Several peaks: %s. Runs fall into groups, so no one figure describes them."},
		{small, "Too few collections to compare: %s. One more or fewer is a large change; give the target more work."},
		{partial, "Measured in only some of the runs that passed: %s. Those may not be typical."},
	} {
		if len(remark.metrics) > 0 {
			said = append(said, fmt.Sprintf(remark.text, strings.Join(remark.metrics, ", ")))
		}
	}
	return said
}

func (v Variance) gcRemark() string {
	count, measured := v.Metrics[trial.GCCount]
	if !measured || count.N < 2 || count.Max == 0 {
		return ""
	}
	under := ""
	if v.GC != "" {
		under = " under " + gcName(v.GC)
	}
	low, high := number(count.Min), number(count.Max)
	if count.Verdict == stats.Exact {
		return fmt.Sprintf("GC counts repeat%s: %s in every run.", under, low)
	}
	return fmt.Sprintf("GC counts vary%s: from %s to %s in identical runs, so one run's count is not a property of the program.", under, low, high)
}

// gcName completes a runtime's word for its collector, such as "Server".
func gcName(flavour string) string {
	if strings.Contains(flavour, "GC") {
		return flavour
	}
	return flavour + " GC"
}
