package benchfile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// A jmhResult is one JMH benchmark, from any of its formats.
type jmhResult struct {
	Benchmark        string
	Mode             string
	Threads          int
	Forks            int
	JVMArgs          []string
	Params           settings
	PrimaryMetric    jmhMetric
	SecondaryMetrics map[string]jmhMetric
}

type jmhMetric struct {
	Score     *looseNumber
	ScoreUnit string
	RawData   [][]looseNumber // fork, iteration
	// RawDataHistogram stands in for RawData in sample mode.
	RawDataHistogram [][][][2]looseNumber // fork, iteration, {value, count}

	rounding   float64 // of a score in text
	iterations int     // behind a score in a table
}

// jmhProfiled are the results of -prof comp and -prof gc that explain a score.
// JMH leaves some out of an iteration in which they are zero, and so altogether
// where their witness is zero throughout.
var jmhProfiled = []struct{ label, unit, name, witness string }{
	{"compiler.time.measurement", "ms", trial.JITSeconds, ""},
	{"compiler.time.profiled", "ms", trial.JITSeconds, ""}, // its name up to version 1.37
	{"gc.alloc.rate.norm", "B/op", allocatedBytes, "gc.alloc.rate"},
	{"gc.count", "counts", trial.GCCount, ""},
	{"gc.time", "ms", trial.GCSeconds, "gc.count"},
}

// JMH adds up the collector's management beans. Shenandoah and ZGC have one for
// cycles and one for pauses, so the sums are neither collections nor time paused.
var jmhBeanSums = map[string]string{trial.GCCount: "gc_cycles_and_pauses", trial.GCSeconds: "gc_cycles_and_pauses_seconds"}

// jmhNoAllocation is the figure below which JMH itself shows "≈ 10⁻⁴ B/op". It is
// what the harness allocates, spread over the operations.
const jmhNoAllocation = 0.0005

func readJMHJSON(text []byte) (File, error) {
	var results []jmhResult
	if err := decodeJSON(text, &results, "benchmark", "primaryMetric"); err != nil {
		return File{}, err
	}
	return jmhFile("JMH JSON", results)
}

func jmhFile(format string, results []jmhResult) (File, error) {
	file := File{Format: format}
	for _, result := range results {
		benchmark, err := result.benchmark()
		if err != nil {
			return File{}, err
		}
		if primary, ok := benchmark.Metric(""); primary.Summary != nil {
			file.warn("This file gives no forks, and so allows no verdict; use JMH's -rf json, or its whole console output.")
		} else if ok && len(primary.Samples) < enoughProcesses {
			file.warn("JMH's forks are the samples, since the iterations of one JVM are not independent, "+
				"and fewer than %d are too few for a verdict; run JMH with -f 10.", enoughProcesses)
		}
		file.Benchmarks = append(file.Benchmarks, benchmark)
	}
	return file, nil
}

func (r jmhResult) identity() identity {
	dot := strings.LastIndex(r.Benchmark, ".")
	id := identity{scope: r.Benchmark[:max(0, dot)], base: withParameters(r.Benchmark[dot+1:], r.Params), variant: r.Mode}
	if r.Threads > 1 {
		id.variant += fmt.Sprintf(", %d threads", r.Threads)
	}
	return id
}

func (r jmhResult) benchmark() (Benchmark, error) {
	b := Benchmark{id: r.identity(), GC: jvmCollector(r.JVMArgs)}
	score := r.PrimaryMetric
	iterations := score.iterationsByFork()
	primary, scale, ok := jmhScore(score.ScoreUnit)
	if !ok && (score.Score != nil || score.ScoreUnit != "") { // with neither, it failed before any iteration
		return b, fmt.Errorf("%q is scored in %q, which is neither a time per operation nor operations per time", r.Benchmark, score.ScoreUnit)
	}
	if primary.Rounding = score.rounding * scale; !score.fill(&primary, scale, iterations, true) {
		b.Failed = max(1, r.Forks)
		return b, nil
	}
	if primary.Summary == nil {
		b.Failed = max(0, r.Forks-len(primary.Samples))
	}
	b.Metrics = []Metric{primary}
	r.addProfiled(&b, iterations)
	return b, nil
}

func (r jmhResult) addProfiled(b *Benchmark, iterations []int) {
	secondary := func(label string) jmhMetric {
		if m, ok := r.SecondaryMetrics[label]; ok {
			return m
		}
		return r.SecondaryMetrics["·"+label] // as older versions spell it
	}
	for _, known := range jmhProfiled {
		m, witness := secondary(known.label), secondary(known.witness)
		if m.ScoreUnit == "" && witness.isZero() {
			m, m.ScoreUnit = witness, known.unit
		}
		metric, perOperation := Metric{Name: known.name}, known.name == allocatedBytes
		if name, ok := jmhBeanSums[known.name]; ok && (b.GC == "Z" || b.GC == "Shenandoah") {
			metric.Name = name
		}
		_, repeated := b.Metric(metric.Name)
		if repeated || m.ScoreUnit != known.unit || !m.fill(&metric, cmp.Or(timeUnits[known.unit], 1), iterations, perOperation) {
			continue
		}
		if !perOperation {
			metric.SumOf = slices.Max(append(iterations, m.iterations, witness.iterations))
		}
		b.Metrics = append(b.Metrics, metric)
	}
}

// jmhScore reads a unit such as "us/op" or "ops/ms".
func jmhScore(unit string) (metric Metric, scale float64, ok bool) {
	if time, found := strings.CutSuffix(unit, "/op"); found {
		scale, ok = timeUnits[time]
		return Metric{Name: trial.ElapsedSeconds}, scale, ok
	}
	time, found := strings.CutPrefix(unit, "ops/")
	seconds, ok := timeUnits[time]
	return Metric{Name: opsPerSecond, HigherIsBetter: true}, 1 / seconds, found && ok
}

// iterationsByFork has 0 for a fork that failed.
func (m jmhMetric) iterationsByFork() (counts []int) {
	for _, fork := range m.RawData {
		counts = append(counts, len(fork))
	}
	for _, fork := range m.RawDataHistogram {
		counts = append(counts, len(fork))
	}
	return counts
}

func (m jmhMetric) isZero() bool {
	if m.Score != nil {
		return *m.Score == 0
	}
	return m.RawData != nil && sum(slices.Concat(m.RawData...)) == 0
}

// fill gives the metric the sum or the mean of each fork's iterations, or else
// the score. It reports whether there was either.
func (m jmhMetric) fill(metric *Metric, scale float64, iterations []int, average bool) bool {
	scaled := func(value looseNumber) float64 {
		if m.ScoreUnit == "B/op" && value < jmhNoAllocation {
			return 0
		}
		return float64(value) * scale
	}
	if m.iterationsByFork() == nil {
		if m.Score != nil && !math.IsNaN(float64(*m.Score)) {
			metric.Summary = &Summary{Mean: scaled(*m.Score)}
		}
		return metric.Summary != nil
	}
	for fork, n := range iterations {
		var total, count looseNumber
		if fork < len(m.RawDataHistogram) {
			for _, bin := range slices.Concat(m.RawDataHistogram[fork]...) {
				total, count = total+bin[0]*bin[1], count+bin[1]
			}
		} else if count = looseNumber(n); fork < len(m.RawData) {
			total = sum(m.RawData[fork])
		}
		if average {
			total /= count
		}
		if n > 0 && !math.IsNaN(float64(total)) {
			metric.Samples = append(metric.Samples, scaled(total))
		}
	}
	return metric.Samples != nil
}

var collectorFlag = regexp.MustCompile(`^-XX:\+Use(Serial|Parallel|G1|Shenandoah|Z|Epsilon|ConcMarkSweep)GC$`)

func jvmCollector(args []string) string {
	for _, arg := range slices.Backward(args) {
		if match := collectorFlag.FindStringSubmatch(arg); match != nil {
			return match[1]
		}
	}
	return ""
}
