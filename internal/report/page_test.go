package report

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// markup stands wherever users' text can. It is long, with nowhere to break.
var markup = `List<T>::<init>"'&amp;</pre></title><img/src=x><script>0</script>` + strings.Repeat("Wide", 20)

func html[Result any](t *testing.T, view func(Result) *doc.Doc, result Result) string {
	t.Helper()
	var page strings.Builder
	if err := view(result).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	// What a number that is not one, or a value that the template refused, leaves behind.
	for _, wrong := range []string{"NaN", "Inf", "ZgotmplZ", "%!", "&lt;nil&gt;", ">0x", `"0x`, " 0x"} {
		if before, _, found := strings.Cut(page.String(), wrong); found {
			t.Errorf("the page holds %s after %s", wrong, before[max(0, len(before)-80):])
		}
	}
	return page.String()
}

func noise(n int, around float64) []float64 {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	values := make([]float64, n)
	for i := range values {
		values[i] = around * (1 + 0.1*random.Float64())
	}
	return values
}

func coverageOf(modes int) Coverage {
	random := rand.New(rand.NewPCG(1, 2))
	pair := coverage.Pair{A: markup, B: markup, Phi: 0.9, BeyondChance: true}
	analysis := coverage.Analysis{WorstPairs: []coverage.Pair{pair}, ApartPairs: []coverage.Pair{pair}, Covered: []float64{0.5, 1}}
	for i := range modes {
		analysis.Modes = append(analysis.Modes, coverage.Rate{Name: fmt.Sprint(markup, i), Weight: 50, Enabled: 5})
		analysis.Phi = append(analysis.Phi, make([]float64, modes))
		for j := range modes {
			analysis.Phi[i][j] = 2*random.Float64() - 1
		}
	}
	var schemes []coverage.Analysis
	for _, analysis.Scheme = range []catalog.Scheme{catalog.EnumXor, catalog.NameXor, catalog.XXHash} {
		schemes = append(schemes, analysis)
	}
	result := Coverage{Corpus: markup, Catalog: markup, Methods: 10, Level: "1", Reproduce: markup}
	result.SetSchemes(schemes, catalog.XXHash)
	return result
}

func variancesOf(benchmarks, runs int) measure.Variances {
	metrics := map[string]measure.Metric{}
	for _, name := range []string{trial.ElapsedSeconds, trial.JITSeconds, trial.MaxRSSBytes, markup} {
		samples := noise(runs, 2)
		metrics[name] = measure.Metric{Summary: stats.Summarize(samples), Samples: samples}
	}
	all := measure.Variances{Warnings: []string{markup}}
	for range benchmarks {
		all.Benchmarks = append(all.Benchmarks, measure.Variance{
			Name: markup, Runs: runs, Primary: trial.ElapsedSeconds, Metrics: metrics, Remarks: []string{markup}, Reproduce: markup,
			Failures: []measure.Failure{{Outcome: trial.Fail, Signature: markup, Runs: 1, Said: markup}},
		})
	}
	return all
}

func comparisonOf(benchmarks, runs int) measure.Comparison {
	slower := measure.Result{
		Name: markup, Explanation: markup, Reproduce: markup, Methods: []measure.MethodChange{{Method: markup}},
		Sides: map[measure.Side]measure.SideInfo{measure.A: {Name: markup}, measure.B: {Name: markup + " B"}},
		Difference: measure.Difference{
			Metric: trial.ElapsedSeconds, Ratio: new(1.36), Interval: &stats.Interval{Low: 1.3, High: 1.4}, Verdict: stats.Slower,
			A: &measure.Sample{Median: 1, Samples: noise(runs, 1)}, B: &measure.Sample{Median: 1.36, Samples: noise(runs, 1.36)},
		},
		Others: []measure.Difference{
			{Metric: trial.GCCount, Ratio: new(0.0), Interval: &stats.Interval{}, Verdict: stats.Faster},
			{Metric: markup, Verdict: stats.Inconclusive},
		},
	}
	c := measure.Comparison{BandPercent: 5, Warnings: []string{markup}}
	for range benchmarks {
		c.Results = append(c.Results, slower)
	}
	return c
}

func sweepOf(tests, rounds int) sweep.Summary {
	test := sweep.TestSummary{Name: markup, Command: markup, Runtime: "hotspot", BaselineSeconds: 1, Notes: []string{markup}, Coverage: sweep.Coverage{
		Methods: rounds, Pairs: rounds, Reached: rounds, Modes: []sweep.ModeReach{{Name: markup}}, Process: []sweep.ModeReach{{Name: markup}},
	}}
	failure := sweep.Failure{Signature: markup, Test: markup, Repro: "<img src=x>", Reproduce: markup, Detail: "\x1b[31m\xff\n" + markup}
	for i, seconds := range noise(rounds, 1) {
		round := sweep.Round{Round: uint64(i), Outcome: trial.Pass, Reached: i + 1, Metrics: trial.Metrics{trial.ElapsedSeconds: seconds}}
		if i%3 == 0 {
			round.Outcome, failure.Rounds = trial.Crash, append(failure.Rounds, round.Round)
		}
		test.Rounds = append(test.Rounds, round)
	}
	s := sweep.Summary{RoundsRun: tests * rounds, Missing: []sweep.Missing{{Reason: markup}}, Foreign: []store.LeftOut{{Dir: markup}}}
	for range tests {
		s.Tests, s.Failures = append(s.Tests, test), append(s.Failures, failure)
	}
	return s
}

func TestLargeResultsMakeSmallPages(t *testing.T) {
	defer func(long string) { markup = long }(markup)
	markup = "java.lang.String::<init>([BII)V"
	for name, page := range map[string]string{
		"1,000 modes":              html(t, Coverage.View, coverageOf(1000)),
		"100,000 runs":             html(t, Variances, variancesOf(1, 100_000)),
		"5,000 benchmarks":         html(t, Variances, variancesOf(5000, 20)),
		"5,000 comparisons":        html(t, Comparison, comparisonOf(5000, 128)),
		"100,000 rounds":           html(t, Sweep, sweepOf(1, 100_000)),
		"5,000 tests of 20 rounds": html(t, Sweep, sweepOf(5000, 20)),
	} {
		t.Logf("%s: %d KiB", name, len(page)>>10)
		if len(page) > 2<<20 {
			t.Errorf("%s make a page of %d KiB", name, len(page)>>10)
		}
		if strings.HasPrefix(name, "5,000") && !strings.Contains(page, "4000 more left out") {
			t.Errorf("%s: the page does not say what it left out", name)
		}
	}
}

func TestEmptyAndTinyResults(t *testing.T) {
	for _, n := range []int{0, 1} {
		html(t, Coverage.View, coverageOf(n))
		html(t, Variances, variancesOf(n, 1))
		html(t, Comparison, comparisonOf(n, 0))
		html(t, Sweep, sweepOf(n, 0))
		html(t, Sweep, sweepOf(1, n))
	}
}

func TestRegressionsComeFirst(t *testing.T) {
	c := comparisonOf(2, 8)
	c.Results[0].Name, c.Results[0].Verdict = "unchanged", stats.Same
	c.Results[1].Name = "regressed"
	page := html(t, Comparison, c)
	if first := regexp.MustCompile("unchanged|regressed").FindString(page); first != "regressed" || strings.Count(page, "<details open>") != 1 {
		t.Errorf("%q comes first, and %d sections are open", first, strings.Count(page, "<details open>"))
	}
}
