package benchfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

type jmhResult struct {
	Benchmark        string
	Mode             string
	Threads          int
	Forks            int
	JVMArgs          []string
	Params           map[string]json.RawMessage
	PrimaryMetric    jmhMetric
	SecondaryMetrics map[string]jmhMetric
}

type jmhMetric struct {
	Score     *looseNumber
	ScoreUnit string
	RawData   [][]looseNumber // fork, iteration
	// RawDataHistogram stands in for RawData in sample mode.
	RawDataHistogram [][][][2]looseNumber // fork, iteration, {value, count}
}

// jmhProfiled are the results of -prof gc and -prof comp that explain a score.
var jmhProfiled = map[string]struct {
	name    string
	from    string // JMH's unit
	scale   float64
	perFork func([]float64) float64
}{
	"gc.alloc.rate.norm":     {allocatedBytes, "B/op", 1, mean},
	"gc.count":               {trial.GCCount, "counts", 1, sum},
	"gc.time":                {trial.GCSeconds, "ms", 1e-3, sum},
	"compiler.time.profiled": {trial.JITSeconds, "ms", 1e-3, sum},
	// Newer versions give the compilers' time during the measured iterations.
	"compiler.time.measurement": {trial.JITSeconds, "ms", 1e-3, sum},
}

func readJMH(text []byte) (File, error) {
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
		if primary, ok := benchmark.Metric(""); ok && len(primary.Samples) < enoughProcesses {
			file.warn("JMH's forks are the samples, since the iterations of one JVM are not independent, "+
				"and fewer than %d are too few for a verdict; run JMH with -f 10.", enoughProcesses)
		}
		file.Benchmarks = append(file.Benchmarks, benchmark)
	}
	return file, nil
}

// identity sets the package apart, since JMH's table leaves it out.
func (r jmhResult) identity() identity {
	var params []string
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		params = append(params, name+"="+parameterText(r.Params[name]))
	}
	parts := strings.Split(r.Benchmark, ".")
	class := max(0, len(parts)-2)
	id := identity{scope: strings.Join(parts[:class], "."), base: withParameters(strings.Join(parts[class:], "."), params), variant: r.Mode}
	if r.Threads > 1 {
		id.variant += fmt.Sprintf(", %d threads", r.Threads)
	}
	return id
}

func (r jmhResult) benchmark() (Benchmark, error) {
	b := Benchmark{id: r.identity(), GC: jvmCollector(r.JVMArgs)}
	primary, scale, ok := jmhScore(r.PrimaryMetric.ScoreUnit)
	if !ok {
		return b, fmt.Errorf("%q is scored in %q, which is neither a time per operation nor operations per time", r.Benchmark, r.PrimaryMetric.ScoreUnit)
	}
	if !r.PrimaryMetric.fill(&primary, scale, mean) {
		b.Failed = max(1, r.Forks)
		return b, nil
	}
	if primary.Summary == nil {
		b.Failed = max(0, r.Forks-len(primary.Samples))
	}
	b.Metrics = []Metric{primary}
	for _, label := range slices.Sorted(maps.Keys(r.SecondaryMetrics)) {
		secondary := r.SecondaryMetrics[label]
		// Older versions start a profiler's label with a middle dot.
		known, ok := jmhProfiled[strings.TrimLeft(label, "·")]
		metric := Metric{Name: known.name}
		_, repeated := b.Metric(known.name)
		if ok && !repeated && secondary.ScoreUnit == known.from && secondary.fill(&metric, known.scale, known.perFork) {
			b.Metrics = append(b.Metrics, metric)
		}
	}
	return b, nil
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

// fill gives the metric a sample for each fork, or else the score. It reports
// whether there was either.
func (m jmhMetric) fill(metric *Metric, scale float64, perFork func([]float64) float64) bool {
	var forks []float64
	for _, iterations := range m.RawData {
		if len(iterations) == 0 {
			continue // a fork that failed
		}
		values := make([]float64, len(iterations))
		for i, value := range iterations {
			values[i] = float64(value)
		}
		forks = append(forks, perFork(values))
	}
	for _, iterations := range m.RawDataHistogram {
		var total, count looseNumber
		for _, bin := range slices.Concat(iterations...) {
			total, count = total+bin[0]*bin[1], count+bin[1]
		}
		forks = append(forks, float64(total/count))
	}
	for _, value := range forks {
		if !math.IsNaN(value) {
			metric.Samples = append(metric.Samples, value*scale)
		}
	}
	if forks == nil && m.Score != nil && !math.IsNaN(float64(*m.Score)) {
		metric.Summary = &Summary{Mean: float64(*m.Score) * scale}
	}
	return metric.Samples != nil || metric.Summary != nil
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
