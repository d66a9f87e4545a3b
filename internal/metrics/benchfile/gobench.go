package benchfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"

	"github.com/jitstress/jitstress/internal/trial"
)

// goUnits are the units, as benchfmt tidies them, that have a metric of their own.
var goUnits = map[string]string{"sec/op": trial.ElapsedSeconds, "B/op": allocatedBytes, "B/s": bytesPerSecond, "ops/s": opsPerSecond}

// goSuffixes turn the other units into metric names and back, the first that fits.
var goSuffixes = []struct{ unit, name string }{{"-sec/op", "_seconds"}, {"-B/op", "_bytes"}, {"/op", ""}}

var (
	goProcs = regexp.MustCompile(`-\d+$`)
	// A failure's line, and a line that was meant as a result.
	goFailure = regexp.MustCompile(`--- FAIL: Benchmark(\S+)`)
	goAttempt = regexp.MustCompile(`^Benchmark\S*\s+\d`)
)

// A goBenchmark is the lines that share a name and a configuration.
type goBenchmark struct {
	name    string
	config  map[string]string
	units   []string
	samples map[string][]float64
}

func readGoBench(text []byte) (File, error) {
	file := File{Format: "Go benchmark file"}
	lines := benchfmt.NewReader(bytes.NewReader(text), "")
	var found []*goBenchmark
	broken := map[int]string{}
	byKey := map[string]*goBenchmark{}
	for lines.Scan() {
		switch record := lines.Result().(type) {
		case *benchfmt.SyntaxError:
			broken[record.Line] = record.Msg
		case *benchfmt.Result:
			key := goKey(record)
			if byKey[key] == nil {
				byKey[key] = newGoBenchmark(record)
				found = append(found, byKey[key])
			}
			byKey[key].add(record, &file)
		}
	}
	if err := reportBroken(text, broken, &file); err != nil {
		return File{}, err
	}
	if len(found) == 0 {
		return File{}, ErrUnrecognised
	}
	if err := lines.Err(); err != nil {
		return File{}, err
	}
	file.Benchmarks = countGoFailures(text, nameGoBenchmarks(found, lines.Units()))
	return file, nil
}

// reportBroken refuses a line with an iteration count and unreadable figures.
// Lines that a benchmark's own output cut in two are skipped, with a warning.
func reportBroken(text []byte, broken map[int]string, file *File) error {
	var skipped []int
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if cause, ok := broken[number]; ok && goAttempt.Match(line) && strings.Contains(cause, "measurement") {
			return errorAt(number, "not a result in Go's benchmark format: %s", cause)
		} else if ok && len(bytes.Fields(line)) > 1 {
			skipped = append(skipped, number)
		}
	}
	if skipped != nil {
		file.warn("No result could be read on line %d (%d such in all); does the benchmark print as it runs?", skipped[0], len(skipped))
	}
	return nil
}

func goKey(result *benchfmt.Result) string {
	parts := []string{result.Name.String()}
	for _, config := range result.Config {
		parts = append(parts, config.Key+": "+string(config.Value))
	}
	slices.Sort(parts[1:])
	return strings.Join(parts, "\n")
}

func newGoBenchmark(result *benchfmt.Result) *goBenchmark {
	b := &goBenchmark{name: plainGoName(result.Name.String()), config: map[string]string{}, samples: map[string][]float64{}}
	for _, config := range result.Config {
		b.config[config.Key] = string(config.Value)
	}
	return b
}

// plainGoName drops the underscore that lets a name start in lower case.
func plainGoName(name string) string {
	if rest, ok := strings.CutPrefix(name, "_"); ok && startsLower(rest) {
		return rest
	}
	return name
}

func startsLower(name string) bool {
	return strings.IndexFunc(name, unicode.IsLower) == 0
}

func (b *goBenchmark) add(result *benchfmt.Result, file *File) {
	for _, value := range result.Values {
		if !measurable(value.Value) {
			file.warn("Values that are negative or not finite are left out.")
			continue
		}
		if b.samples[value.Unit] == nil {
			b.units = append(b.units, value.Unit)
		}
		b.samples[value.Unit] = append(b.samples[value.Unit], value.Value)
	}
}

func nameGoBenchmarks(found []*goBenchmark, units benchfmt.UnitMetadataMap) []Benchmark {
	configs := make([]map[string]string, len(found))
	for i, b := range found {
		configs[i] = b.config
	}
	varying := varyingKeys(configs)
	// With GOMAXPROCS=1 no suffix is added, so "Size-15" may be a whole name.
	suffixed := !slices.ContainsFunc(found, func(b *goBenchmark) bool { return !goProcs.MatchString(b.name) })
	benchmarks := make([]Benchmark, len(found))
	for i, b := range found {
		id := identity{base: b.name}
		if suffixed {
			id.base = goProcs.ReplaceAllString(b.name, "")
		}
		var settings []string
		for _, key := range varying {
			if key == "pkg" {
				id.scope = b.config[key]
			} else if b.config[key] != "" {
				settings = append(settings, key+"="+b.config[key])
			}
		}
		id.variant = strings.Join(settings, ", ")
		benchmarks[i] = Benchmark{Name: b.name, id: id, Metrics: b.metrics(units)}
	}
	return benchmarks
}

func (b *goBenchmark) metrics(units benchfmt.UnitMetadataMap) []Metric {
	var metrics []Metric
	for _, unit := range b.units {
		better := units.GetBetter(unit)
		metric := Metric{
			Name: goMetricName(unit), Samples: b.samples[unit],
			HigherIsBetter: better > 0 || better == 0 && (strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec")),
		}
		if metric.Name == trial.ElapsedSeconds {
			metrics = slices.Insert(metrics, 0, metric)
		} else {
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

func goMetricName(unit string) string {
	if name, ok := goUnits[unit]; ok {
		return name
	}
	for _, suffix := range goSuffixes {
		if stem, ok := strings.CutSuffix(unit, suffix.unit); ok && stem != "" {
			return stem + suffix.name
		}
	}
	return unit
}

// countGoFailures counts "--- FAIL" lines, which have a suffix for GOMAXPROCS
// only if the benchmark survived its first iteration.
func countGoFailures(text []byte, benchmarks []Benchmark) []Benchmark {
	index := map[string]int{}
	for i, b := range slices.Backward(benchmarks) {
		index[b.id.base], index[b.Name] = i, i
	}
	for _, match := range goFailure.FindAllSubmatch(text, -1) {
		name := plainGoName(string(match[1]))
		if _, known := index[name]; !known {
			index[name] = len(benchmarks)
			benchmarks = append(benchmarks, Benchmark{Name: name, id: identity{base: goProcs.ReplaceAllString(name, "")}})
		}
		benchmarks[index[name]].Failed++
	}
	return benchmarks
}
