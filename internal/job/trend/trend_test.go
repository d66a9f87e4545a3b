package trend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/measure"
)

func judge(t *testing.T, nights int, metric string, text func(night int) string) Report {
	t.Helper()
	dir, paths := t.TempDir(), make([]string, nights)
	for night := range paths {
		paths[night] = filepath.Join(dir, fmt.Sprint(night))
		if err := os.WriteFile(paths[night], []byte(text(night)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	history, err := Read(t.Context(), paths, measure.Criterion{Metric: metric}, regexp.MustCompile(""))
	if err != nil {
		t.Fatal(err)
	}
	r, err := history.Judge(5)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantChanges(t *testing.T, r Report, want ...string) {
	t.Helper()
	var got []string
	for _, c := range r.Changes {
		got = append(got, fmt.Sprintf("%s %s at %s, lasts %v", c.Name, c.Verdict, filepath.Base(c.At), c.Lasts))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTwelveNightsOfTwoHundredBenchmarks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	r := judge(t, 12, "", func(night int) string {
		var text strings.Builder
		for i := range 200 {
			level := 100 * math.Exp(0.015*rng.NormFloat64())
			if ratio, steps := map[int]float64{3: 1.09, 50: 1.18, 120: 1.4}[i]; steps && night >= 7 {
				level *= ratio
			}
			for range 5 { // samples of one night agree far better than nights do
				fmt.Fprintf(&text, "BenchmarkB%d-8 1000 %v ns/op\n", i, level*(1+0.001*rng.NormFloat64()))
			}
		}
		return text.String()
	})
	wantChanges(t, r, "B120-8 slower at 7, lasts true", "B50-8 slower at 7, lasts true", "B3-8 slower at 7, lasts true")
}

func TestOnlyALastingRegressionIsAFinding(t *testing.T) {
	r := judge(t, 15, "", func(night int) string {
		third := night / 5
		text := fmt.Sprintf("name,seconds,ops_per_second\nreverted,%d,\nscore,,%d\n", []int{10, 13, 10}[third], []int{10, 20, 20}[third])
		if night < 14 {
			text += fmt.Sprintf("removed,%d,\n", []int{10, 15, 15}[third])
		}
		return text
	})
	wantChanges(t, r, "reverted faster at 10, lasts true", "removed slower at 5, lasts false", "reverted slower at 5, lasts false", "score faster at 5, lasts true")
	if r.Regressed() {
		t.Error("no regression lasts")
	}
}

func TestAHistoryOutlivesAChangeOfNames(t *testing.T) {
	wantChanges(t, judge(t, 8, "", func(night int) string {
		return []string{"BenchmarkSort-8 9 100 ns/op\n", "BenchmarkSort-16 9 150 ns/op\n"}[night/4]
	}), "Sort-16 slower at 4, lasts true")
}

func TestAChangeOfMeaningIsNoStep(t *testing.T) {
	r := judge(t, 12, "gc_count", func(night int) string {
		return []string{"name,gc_count\napp,77\n", "name,gc_count,gc_pause_count\napp,7,14\n"}[night/6]
	})
	if wantChanges(t, r); len(r.Warnings) != 1 {
		t.Errorf("warnings: %q", r.Warnings)
	}
}

func TestAPhaseOverTime(t *testing.T) {
	wantChanges(t, judge(t, 8, "Concurrent Marking", func(night int) string {
		average := 50_000 + 10_000*(night/4)
		return fmt.Sprintf("Pause Init Mark = 1.0 s (a = %d us)\nConcurrent Marking = 2.5 s (a = %[1]d us)\n", average)
	}), "Concurrent Marking slower at 4, lasts true")
}
