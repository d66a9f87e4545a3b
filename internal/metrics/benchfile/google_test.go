package benchfile

import (
	"regexp"
	"strings"
	"testing"
)

func TestGoogleBenchmark(t *testing.T) {
	text := strings.Replace(fixture(t, "google.json"), `"misses": 0.0`, `"misses": -NaN`, 1)
	const want = "\ntotal\n  elapsed_seconds [9.03606e-07 8.60691e-07]\n  cpu_seconds [8.9237e-07 8.5921e-07]\n" +
		"  items_per_second [1.12061e+06 1.16386e+06] higher\n  misses [0]\nbroken: 2 failed"
	if got := describe(mustRead(t, text).Benchmarks); got != want {
		t.Errorf("got %s", got)
	}
	aggregates := regexp.MustCompile(`.*"name": "total",.*\n`).ReplaceAllString(text, "")
	if got := describe(mustRead(t, aggregates).Benchmarks); !strings.HasPrefix(got, "\ntotal\n  elapsed_seconds 8.82149e-07\n") {
		t.Errorf("from aggregates alone, got %s", got)
	}
}
