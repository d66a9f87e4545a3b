package report

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestOnlyTimesAreSlowerOrFaster(t *testing.T) {
	for _, test := range []struct {
		metric  string
		verdict stats.Verdict
		want    string
	}{
		{trial.MaxRSSBytes, stats.Slower, `<span class="bad">higher</span>`},
		{trial.GCCount, stats.Faster, `<span class="good">lower</span>`},
		{trial.JITSeconds, stats.Slower, `<span class="bad">slower</span>`},
	} {
		page := html(t, Comparison, measure.Comparison{BandPercent: 5, Results: []measure.Result{{
			Difference: measure.Difference{Metric: trial.ElapsedSeconds, Verdict: stats.Same},
			Others:     []measure.Difference{{Metric: test.metric, Verdict: test.verdict}},
		}}})
		if !strings.Contains(page, test.want) {
			t.Errorf("the row of %s lacks %s", test.metric, test.want)
		}
	}
}
