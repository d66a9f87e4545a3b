package measure

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// jmhLog reads a log of ten forks, each of the given iterations.
func jmhLog(t *testing.T, iterations string) benchfile.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "jmh.log")
	text := "# Benchmark mode: Average time, time/op\n# Benchmark: A.run\n" + strings.Repeat("# Fork: 1\n"+iterations, 10)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := benchfile.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestRoundedScoresProveNothing(t *testing.T) {
	for scores, want := range map[[2]string]stats.Verdict{
		{"0.002", "0.002"}: stats.Inconclusive, // 1.55 and 2.45 ns
		{"0.002", "0.003"}: stats.Inconclusive, // 2.49 and 2.51 ns
		{"0.002", "0.009"}: stats.Slower,
		{"2.000", "2.000"}: stats.Same,
	} {
		log := func(score string) benchfile.File { return jmhLog(t, fmt.Sprintf("Iteration 1: %s us/op\n", score)) }
		c, err := CompareFiles(log(scores[0]), log(scores[1]), Criterion{BandPercent: 5})
		if err != nil {
			t.Fatal(err)
		}
		if r := c.Results[0]; r.Verdict != want || (len(r.Warnings) == 0) != (want == stats.Same) {
			t.Errorf("%v: %s, with %q", scores, r.Verdict, r.Warnings)
		}
	}
}

func TestSumsOfDifferentLengthsAreNotCompared(t *testing.T) {
	const iteration = "Iteration 1: 2.000 us/op\ngc.count: 50.000 counts\n"
	c, err := CompareFiles(jmhLog(t, iteration), jmhLog(t, iteration+iteration), Criterion{Metric: trial.GCCount})
	if err != nil {
		t.Fatal(err)
	}
	if r := c.Results[0]; r.Verdict != stats.Inconclusive || r.Ratio != nil || !strings.Contains(strings.Join(r.Warnings, ""), "1 and 2") {
		t.Errorf("got %+v", r)
	}
}
