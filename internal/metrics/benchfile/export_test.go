package benchfile

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGoBenchExportReadsBack(t *testing.T) {
	metrics := []Metric{
		{Name: "elapsed_seconds", Samples: []float64{0.25, 1e-9}},
		{Name: "jit_seconds", Samples: []float64{0.125, 0.5}},
		{Name: "max_rss_bytes", Samples: []float64{123456789012, 7}},
		{Name: "gc_count", Samples: []float64{3}},
		{Name: opsPerSecond, Samples: []float64{4, 5}, HigherIsBetter: true},
		{Name: "cpu_seconds", Summary: &Summary{Mean: 1}},
	}
	var text strings.Builder
	err := WriteGoBench(&text, []Benchmark{
		{Name: "java -cp . Main", Side: "A", Metrics: metrics},
		{Name: "java -cp . Main", Side: "B", Metrics: metrics[:1]},
		{Name: "java\n-cp . Main", Side: "B", Metrics: metrics[:1]},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := `
java_-cp_._Main (side=A)
  elapsed_seconds [0.25 1e-09]
  jit_seconds [0.125 0.5]
  max_rss_bytes [1.23457e+11 7]
  gc_count [3]
  ops_per_second [4 5] higher
java_-cp_._Main (side=B)
  elapsed_seconds [0.25 1e-09]
java_-cp_._Main#2
  elapsed_seconds [0.25 1e-09]`
	if diff := cmp.Diff(want, describe(mustRead(t, text.String()).Benchmarks)); diff != "" {
		t.Errorf("%s\nin:\n%s", diff, text.String())
	}
}

func TestCSVNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+a": "'+a", "-Xint": "'-Xint", "@args": "'@args", "\t=a": "'\t=a", "1/2": "'1/2", "1e5": "'1e5",
		"true": "'true", "MARCH1": "'MARCH1", "'quoted'": "''quoted'",
		"a;=1+1": "a;=1+1", `say "a,b"`: `say "a,b"`, "./run": "./run", "Decode1k": "Decode1k", "List<T>": "List<T>",
	} {
		var text strings.Builder
		if err := WriteCSV(&text, []Benchmark{{Name: name, Side: "B", Metrics: []Metric{{Name: "gc_count", Samples: []float64{2, 0.5}}}}}); err != nil {
			t.Fatal(err)
		}
		got, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
		rows := [][]string{{"benchmark", "side", "metric", "sample", "value"}, {want, "B", "gc_count", "1", "2"}, {want, "B", "gc_count", "2", "0.5"}}
		if diff := cmp.Diff(rows, got); err != nil || diff != "" || !strings.Contains(text.String(), "\n\"") {
			t.Errorf("%q: %v %s", name, err, diff)
		}
	}
}

func TestSummariesAreNotExportedAsSamples(t *testing.T) {
	summaries := mustRead(t, fixture(t, "bdn.csv")).Benchmarks
	for _, write := range []func(io.Writer, []Benchmark) error{WriteGoBench, WriteCSV} {
		if err := write(io.Discard, summaries); !errors.Is(err, errNoSamples) {
			t.Errorf("got %v", err)
		}
	}
}
