package benchfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// One real run of JMH, in all four modes, must read alike from each of its formats.
func TestJMHFormatsOfOneRunAgree(t *testing.T) {
	exact := mustRead(t, fixture(t, "till/till.json"))
	for _, name := range []string{"till.log", "till.txt", "till.csv"} {
		pairs, lost, extra := Match(exact, mustRead(t, fixture(t, "till/"+name)))
		if len(pairs) != 4 || lost != nil || (name == "till.log") != slices.Equal(extra, []string{"shop.Till.broken [text=a, b]"}) {
			t.Fatalf("%s: %d pairs, and %q and %q left", name, len(pairs), lost, extra)
		}
		for _, pair := range pairs {
			if len(pair.Old.Metrics) != 5 || len(pair.New.Metrics) != 5 || pair.New.Failed > 0 {
				t.Fatalf("%s: %s", name, describe([]Benchmark{pair.Old, pair.New}))
			}
			for i, want := range pair.Old.Metrics {
				got := pair.New.Metrics[i]
				perIteration := func(m Metric) float64 { return m.Value() / float64(max(1, m.SumOf)) }
				// In sample mode only JSON has the counts by which to weigh the iterations.
				slack := got.Rounding + want.Value()*map[bool]float64{true: 0.05, false: 0.001}[pair.Old.id.variant == "sample"]
				if got.Name != want.Name || math.Abs(perIteration(got)-perIteration(want)) > slack {
					t.Errorf("%s: %s has %+v, want %+v", name, pair.Name, got, want)
				}
			}
		}
	}
}

func bdnRun(display string, launches ...string) string {
	return strings.Join(append([]string{"// Benchmark: " + display}, launches...), "\n// Launch: 1\n") + "\n"
}

func bdnResult(seconds int) string {
	return fmt.Sprintf("WorkloadResult 1: 1 op, %d000000000.00 ns\n", seconds)
}

func TestWritersMeanings(t *testing.T) {
	const (
		exit134 = "// Benchmark Process 7 has exited with code 134."
		jmhHead = "# VM options: %s\n# Benchmark mode: Average time, time/op\n# Benchmark: A.run\n"
		launch  = `{"IterationMode": "Workload", "IterationStage": "%s", "LaunchIndex": %d, "Operations": 1, "Nanoseconds": 1e9}`
	)
	bdnJSON := func(measurements ...string) string {
		return `{"Benchmarks": [{"DisplayInfo": "A.Run: J(LaunchCount=2)", "Measurements": [` + strings.Join(measurements, ",") + `]}]}`
	}
	hyperfine := func(first, second string) string {
		return `{"results": [{"command": "a", "mean": 1, "memory_usage_byte": ` + first + `}, {"command": "b", "mean": 1, "memory_usage_byte": ` + second + `}]}`
	}
	for _, test := range []struct{ name, text, want string }{
		{"a launch crashes", bdnRun("A.Run: J", bdnResult(1), "WorkloadActual 1: 1 op, 5.00 ns\n"+exit134), "A.Run: 1 failed; elapsed_seconds [1]"},
		{"a launch crashes after its results", bdnRun("A.Run: J", bdnResult(1), bdnResult(2)+exit134), "A.Run: 1 failed; elapsed_seconds [1]"},
		{"a finished launch is killed", bdnRun("A.Run: J", bdnResult(1)+"// It gets force killed.\n"+exit134), "A.Run; elapsed_seconds [1]"},
		{"a profiler's run", bdnRun("A.Run: J", bdnResult(1)+"// Run, Diagnostic\n"+bdnResult(9)+exit134), "A.Run; elapsed_seconds [1]"},
		{"a launch stops early, in JSON", bdnJSON(fmt.Sprintf(launch, "Result", 1), fmt.Sprintf(launch, "Warmup", 2)), "A.Run: 1 failed; elapsed_seconds [1]"},
		{"a launch is missing from JSON", bdnJSON(fmt.Sprintf(launch, "Result", 1)), "A.Run: 1 failed; elapsed_seconds [1]"},
		{"launches in the host's process", bdnJSON(fmt.Sprintf(launch, "Result", 0)), "A.Run; elapsed_seconds [1]"},
		{"bold in Jira", "||Method ||Text ||Mean ||\n| *Run* | *a**b* | *1 s* |", "Run [Text=a**b]; elapsed_seconds 1"},
		{"a smaller command second", hyperfine("[100, 104]", "[104, 104]"), "a; elapsed_seconds 1; max_rss_bytes 104; b; elapsed_seconds 1"},
		{"a larger command second", hyperfine("[8, 8]", "[100, 104]"), "a; elapsed_seconds 1; max_rss_bytes 8; b; elapsed_seconds 1; max_rss_bytes 104"},
		{"no allocation", fixture(t, "jmh_noalloc_old.txt"), "Till.add; elapsed_seconds 4.1e-09; allocated_bytes 0"},
		{"no allocation, in ASCII", strings.Replace(fixture(t, "jmh_noalloc_old.txt"), "≈ 10⁻⁵", "? 10??", 1), "Till.add; elapsed_seconds 4.1e-09; allocated_bytes 0"},
		{
			"a fork with no collection",
			fmt.Sprintf(jmhHead, "") + "# Fork: 1\nIteration 1: 1.0 s/op\ngc.count: 1.0 counts\ngc.time: 4.0 ms\n# Fork: 2\nIteration 1: 1.0 s/op\ngc.count: ≈ 0 counts",
			"A.run; elapsed_seconds [1 1]; gc_count [1 0]; gc_seconds [0.004 0]",
		},
		{
			"ZGC's beans", fmt.Sprintf(jmhHead, "-XX:+UseZGC") + "# Fork: 1\nIteration 1: 1.0 s/op\ngc.count: 4.0 counts\ngc.time: 90.0 ms",
			"A.run; elapsed_seconds [1]; gc_cycles_and_pauses [4]; gc_cycles_and_pauses_seconds [0.09]",
		},
		{"an interrupted iteration", fmt.Sprintf(jmhHead, "") + "# Fork: 1\nIteration 1: 1.0 s/op\nIteration 2: (*interrupt*) 9.0 s/op", "A.run; elapsed_seconds [5]"},
		{"a fork exits", fmt.Sprintf(jmhHead, "") + "# Fork: 1\nIteration 1: 1.0 s/op\nIteration 2: <failure: VM prematurely exited>", "A.run: 1 failed"},
		{"Go panics", "BenchmarkRun-2 1 1 sec/op\nBenchmarkRun-2 \tpanic: no\nx.BenchmarkRun(0x1)\nFAIL", "Run-2: 1 failed; elapsed_seconds [1]"},
		{"Go is killed", "BenchmarkRun-2 1 1 sec/op\nBenchmarkRun-2 \tsignal: killed\nFAIL", "Run-2: 1 failed; elapsed_seconds [1]"},
		{"Go panics before the name", "BenchmarkRun-2 1 1 sec/op\npanic: no\nx.BenchmarkNext(0x1)\nFAIL", "Run-2; elapsed_seconds [1]; Next: 1 failed"},
		{
			"Go fails in the second package", "pkg: a\nBenchmarkRun 1 1 sec/op\npkg: b\nBenchmarkRun 1 1 sec/op\n--- FAIL: BenchmarkRun",
			"a.Run; elapsed_seconds [1]; b.Run: 1 failed; elapsed_seconds [1]",
		},
	} {
		got := strings.NewReplacer("\n  ", "; ", "\n", "; ").Replace(describe(mustRead(t, test.text).Benchmarks))
		if got != "; "+test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got[2:], test.want)
		}
	}
}

func TestNamespacesTellClassesApart(t *testing.T) {
	seconds := map[string]int{"Fast": 1, "Slow": 10}
	formats := map[string]func(first, second string) string{
		"JSON": func(first, second string) string {
			const row = `{"DisplayInfo": "P.Run: J", "Namespace": "App.%s", "Statistics": {"N": 1, "Mean": %de9}}`
			return fmt.Sprintf(`{"Benchmarks": [`+row+","+row+"]}", first, seconds[first], second, seconds[second])
		},
		"table": func(first, second string) string {
			return fmt.Sprintf("|Namespace|Method|Mean|\n|App.%s|Run|%d s|\n|App.%s|Run|%d s|", first, seconds[first], second, seconds[second])
		},
		"log": func(first, second string) (text string) {
			for _, name := range []string{first, second} {
				text += bdnRun("P.Run: J", "// Execute: dotnet a.dll --benchmarkName App."+name+".P.Run --job J\n"+bdnResult(seconds[name]))
			}
			return text
		},
	}
	for a, before := range formats {
		for b, after := range formats {
			pairs, _, _ := Match(mustRead(t, before("Fast", "Slow")), mustRead(t, after("Slow", "Fast")))
			if len(pairs) != 2 || pairs[0].New.Metrics[0].Value() != 1 || !strings.HasPrefix(pairs[0].Name, "App.Fast.") {
				t.Errorf("%s and %s pair as %+v", a, b, pairs)
			}
		}
	}
}

func TestJMHAbbreviatedPackagesPair(t *testing.T) {
	table := "Benchmark Mode Cnt Score Units\no.s.till.A.run avgt 5 1.0 s/op\no.s.cart.A.run avgt 5 2.0 s/op"
	pairs, _, _ := Match(mustRead(t, "Benchmark,Mode,Score,Unit\norg.shop.cart.A.run,avgt,2,s/op"), mustRead(t, table))
	if len(pairs) != 1 || pairs[0].New.Name != "o.s.cart.A.run" {
		t.Errorf("got %+v", pairs)
	}
}

func TestWithin(t *testing.T) {
	coreRuns := bdnRun(`A.Pack: Job-AAAAAA(Toolchain=\after\corerun)`, bdnResult(3)) + bdnRun(`A.Pack: Job-BBBBBB(Toolchain=\before\corerun)`, bdnResult(2))
	for _, test := range []struct {
		name, text string
		want       []string
	}{
		{"the baseline second", fixture(t, "bdn_baseline_second.md"), []string{"Pack 1.50"}},
		{"two jobs", fixture(t, "bdn_two_jobs.md"), []string{"Pack 1.30", "Unpack 0.75"}},
		{"1.00 by chance", "Method,Job,Mean,Ratio\nA,New,1 s,1.00\nA,Old,1 s,1.00\nB,New,3 s,3.00\nB,Old,1 s,1.00", []string{"A 1.00", "B 3.00"}},
		{"three jobs", "Method,Job,Mean,Ratio\nA,X,2 s,+100%\nA,Y,1 s,baseline\nA,Z,3 s,+200%", []string{"A (X) 2.00", "A (Z) 3.00"}},
		{"a method", "Method,N,Mean,Ratio\nNew,1,1 s,0.50\nOld,1,2 s,1.00\nNew,2,8 s,2.00\nOld,2,4 s,1.00", []string{"New [N=1] 0.50", "New [N=2] 2.00"}},
		{"a log", coreRuns + "|Method|Job|Mean|Ratio|\n|Pack|Job-AAAAAA|3 s|1.50|\n|Pack|Job-BBBBBB|2 s|1.00|", []string{"A.Pack 1.50"}},
		{"a log that hides the job", coreRuns + "|Method|Toolchain|Mean|Ratio|\n|Pack|\\before\\corerun|2 s|1.00|\n|Pack|\\after\\corerun|3 s|1.50|", []string{"A.Pack 1.50"}},
		{"no baseline", "Method,Job,Mean\nA,X,1 s\nA,Y,2 s\nB,X,1 s\nB,Y,3 s", []string{"A 2.00", "B 3.00"}},
		{"no sides", "Method,Mean\nA,1 s\nB,2 s\nC,3 s", nil},
	} {
		pairs, _, err := Within(mustRead(t, test.text))
		var got []string
		for _, pair := range pairs {
			got = append(got, fmt.Sprintf("%s %.2f", pair.Name, pair.New.Metrics[0].Value()/pair.Old.Metrics[0].Value()))
		}
		if diff := cmp.Diff(test.want, got); diff != "" || (err != nil) != (test.want == nil) {
			t.Errorf("%s: %v %s", test.name, err, diff)
		}
	}
}

func TestTooManyBenchmarksAreRefused(t *testing.T) {
	if _, err := readText(t, "Method,Mean\n"+strings.Repeat("A,1 s\n", maxBenchmarks+1)); !errors.Is(err, errTooMany) {
		t.Errorf("got %v", err)
	}
}
