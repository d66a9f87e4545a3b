package measure

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

func sampled(name string, samples ...float64) benchfile.Benchmark {
	return benchfile.Benchmark{Name: name, Metrics: []benchfile.Metric{{Name: trial.ElapsedSeconds, Samples: samples}}}
}

func fileOf(benchmarks ...benchfile.Benchmark) benchfile.File {
	return benchfile.File{Benchmarks: benchmarks}
}

func TestCompareFiles(t *testing.T) {
	low, high := sampled("x", 10, 11, 12, 11, 10), sampled("x", 20, 21, 22, 21, 20)
	with := func(b benchfile.Benchmark, change func(*benchfile.Benchmark, *benchfile.Metric)) benchfile.Benchmark {
		b.Metrics = []benchfile.Metric{b.Metrics[0]}
		change(&b, &b.Metrics[0])
		return b
	}
	score := func(_ *benchfile.Benchmark, m *benchfile.Metric) { m.HigherIsBetter = true }
	summary := func(_ *benchfile.Benchmark, m *benchfile.Metric) {
		m.Samples, m.Summary = nil, &benchfile.Summary{Mean: 22}
	}
	failed := func(b *benchfile.Benchmark, _ *benchfile.Metric) { b.Failed = 1 }
	tests := []struct {
		name          string
		before, after benchfile.Benchmark
		want          stats.Verdict
		warning       string
	}{
		{"time up", low, high, stats.Slower, "drift of the machine is uncontrolled"},
		{"score up", with(low, score), with(high, score), stats.Faster, ""},
		{"three samples", sampled("x", 1, 2, 3), sampled("x", 7, 8, 9), stats.Inconclusive, "x (3 and 3)"},
		{"a summary", low, with(high, summary), stats.Inconclusive, "no samples"},
		{"quicker, but failed once", high, with(low, failed), stats.Inconclusive, ""},
		{"always failed", high, benchfile.Benchmark{Name: "x", Failed: 3}, stats.Inconclusive, ""},
	}
	for _, test := range tests {
		c, err := CompareFiles(fileOf(test.before), fileOf(test.after, sampled("new", 1)), Criterion{BandPercent: 5})
		if err != nil {
			t.Fatal(test.name, err)
		}
		warnings := strings.Join(c.Warnings, "\n")
		if c.Results[0].Verdict != test.want || !strings.Contains(warnings, test.warning) || !strings.Contains(warnings, "second file: new") {
			t.Errorf("%s: %s, with %q", test.name, c.Results[0].Verdict, warnings)
		}
	}
	if _, err := CompareFiles(fileOf(low), fileOf(sampled("y", 1)), Criterion{}); err == nil {
		t.Error("files with no benchmark in common were compared")
	}
	if _, err := CompareFiles(fileOf(low), fileOf(high), Criterion{Metric: trial.GCCount}); err == nil {
		t.Error("files were compared on a metric that they lack")
	}
}

func FuzzParseReport(f *testing.F) {
	f.Add(`{"schema":1,"name":"a","failure_rate":{},"metrics":{"gc_count":{"samples":[1,2,0]}}}`)
	f.Add(`{"schema":1,"results":[{"name":"a","metric":"m","a":{"samples":[1]},"b":{"samples":[2]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := parseReport([]byte(text))
		if err != nil || checkRange(saved.File) != nil {
			return
		}
		c, _ := CompareFiles(saved.File, saved.File, Criterion{})
		if _, err := json.Marshal([]any{c, VariancesOf(saved.File)}); err != nil {
			t.Error(err)
		}
	})
}
