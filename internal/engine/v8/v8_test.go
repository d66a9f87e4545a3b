package v8

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func onEachNode(t *testing.T, test func(t *testing.T, release string)) {
	for _, release := range []string{"node20", "node26"} {
		t.Run(release, func(t *testing.T) { test(t, release) })
	}
}

func open(t *testing.T, release string, args ...string) *harness.Harness {
	t.Helper()
	h, err := harness.Open(t.Context(), trial.Command{Args: append([]string{testenv.Pinned(t, release, "bin/node")}, args...)}, Probe)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

func run(t *testing.T, h *harness.Harness, request harness.Request) trial.Observation {
	t.Helper()
	seen, err := h.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestMetricsAgreeWithV8sOwnLog(t *testing.T) {
	onEachNode(t, func(t *testing.T, release string) {
		var log strings.Builder
		h := open(t, release, "--expose-gc", "--trace-gc", "--trace-opt", "--no-concurrent-recompilation", "testdata/work.js")
		metrics := run(t, h, harness.Request{Stdout: &log}).Metrics
		for name, line := range map[string]string{
			"gc_count_minor": `ms: Scavenge`, "gc_count_major": `ms: Mark-Compact`, trial.GCCount: `ms: (Scavenge|Mark-Compact)`,
			trial.CompiledMethods: `\[completed compiling`,
		} {
			if want := len(regexp.MustCompile(line).FindAllString(log.String(), -1)); want == 0 || metrics[name] != float64(want) {
				t.Errorf("%s is %v, and the log shows %d\n%s", name, metrics[name], want, &log)
			}
		}
		for _, name := range []string{trial.JITSeconds, trial.GCSeconds} {
			if metrics[name] <= 0 || metrics[name] > metrics[trial.ElapsedSeconds] {
				t.Errorf("%s is %v of %v elapsed", name, metrics[name], metrics[trial.ElapsedSeconds])
			}
		}
	})
}

func TestFatalErrorsHaveSteadySignatures(t *testing.T) {
	onEachNode(t, func(t *testing.T, release string) {
		for want, args := range map[string][]string{
			`^crash: JavaScript heap out of memory$`: {"--max-old-space-size=16", "-e", "for (const all = []; ; ) all.push({})"},
			`^crash: Check failed: \S+[^.]$`:         {"--allow-natives-syntax", "-e", "%DeoptimizeFunction(1)"},
		} {
			seen := run(t, open(t, release, args...), harness.Request{})
			if _, measured := seen.Metrics[trial.GCCount]; measured || !regexp.MustCompile(want).MatchString(seen.Signature()) {
				t.Errorf("got %q with %v, want %s", seen.Signature(), seen.Metrics, want)
			}
		}
	})
}

const smallTrace = `{"traceEvents":[
{"pid":1,"tid":1,"ts":1100,"ph":"E","name":"MinorGC"},
{"pid":1,"tid":1,"ts":1000,"ph":"B","name":"MinorGC"},
{"pid":1,"tid":1,"ts":20,"dur":50,"ph":"X","name":"V8.OptimizeNonConcurrent"},
{"pid":1,"tid":1,"ts":10,"dur":90,"ph":"X","name":"V8.OptimizeCode"},
{"pid":1,"tid":2,"ts":10,"dur":10,"ph":"X","name":"V8.MaglevBackground"},
{"pid":1,"tid":1,"ts":200,"dur":500,"ph":"X","name":"V8.CompileIgnition"}]}`

func TestNestedSpansCountOnceAndThreadsAddUp(t *testing.T) {
	sum, err := totals{}.plus(strings.NewReader(smallTrace))
	metrics := sum.metrics()
	if err != nil || metrics[trial.JITSeconds] != 100e-6 || !slices.Equal(sum.pauses(), []float64{100e-6}) || metrics[trial.CompiledMethods] != 1 {
		t.Errorf("got %v, %v", metrics, err)
	}
	for size := range len(smallTrace) - len("]") {
		if _, err := (totals{}).plus(strings.NewReader(smallTrace[:size])); err == nil {
			t.Fatalf("the first %d bytes passed as a whole trace", size)
		}
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(smallTrace)
	f.Fuzz(func(t *testing.T, text string) {
		sum, _ := totals{}.plus(strings.NewReader(text))
		if metrics := trial.PauseMetrics(sum.pauses()); metrics[trial.GCSeconds] < 0 {
			t.Errorf("got %v", metrics)
		}
	})
}
