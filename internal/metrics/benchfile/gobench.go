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
	// A crash prints no "--- FAIL". The benchmark's name is before it, or in its stack.
	goFailure = regexp.MustCompile(`--- FAIL: Benchmark(\S+)`)
	goCrash   = regexp.MustCompile(`^(?:Benchmark(\S+)\s+)?(?:panic|fatal error|signal|SIG[A-Z]+): `)
	goFrame   = regexp.MustCompile(`^\S*\.Benchmark(\w+)[.(]`)
	// goAttempt is a line that was meant as a result.
	goAttempt = regexp.MustCompile(`^Benchmark\S*\s+\d`)
)

// A goBenchmark is the lines that share a name and a configuration.
type goBenchmark struct {
	Benchmark
	config settings
	loops  bool // some line is the mean of several iterations
}

func readGoBench(text []byte) (File, error) {
	if !holds(text, "Benchmark") {
		return File{}, ErrUnrecognised
	}
	file := File{Format: "Go benchmark file"}
	lines := benchfmt.NewReader(bytes.NewReader(text), "")
	var found []*goBenchmark
	broken := map[int]string{}
	byKey := map[[2]string]*goBenchmark{}
	config := goConfig{settings: settings{}}
	for lines.Scan() {
		switch record := lines.Result().(type) {
		case *benchfmt.SyntaxError:
			broken[record.Line] = record.Msg
		case *benchfmt.Result:
			config.follow(record.Config)
			key := [2]string{string(record.Name), config.text}
			b := byKey[key]
			if b == nil {
				b = &goBenchmark{Benchmark: Benchmark{Name: plainGoName(key[0])}, config: config.settings}
				byKey[key], found = b, append(found, b)
			}
			if len(found) > maxBenchmarks {
				return File{}, errTooMany
			}
			b.loops = b.loops || record.Iters > 1
			for _, value := range record.Values {
				if !measurable(value.Value) {
					file.warn("Values that are negative or not finite are left out.")
					continue
				}
				b.addSample(value.Unit, value.Value)
			}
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
	if len(broken) == 0 {
		return nil
	}
	var skipped []int
	for number, line := range logLines(text) {
		if cause, ok := broken[number]; ok && goAttempt.MatchString(line) && strings.Contains(cause, "measurement") {
			return errorAt(number, "not a result in Go's benchmark format: %s", cause)
		} else if ok && len(strings.Fields(line)) > 1 {
			skipped = append(skipped, number)
		}
	}
	if skipped != nil {
		file.warn("No result could be read on line %d (%d such in all); does the benchmark print as it runs?", skipped[0], len(skipped))
	}
	return nil
}

// A goConfig is the configuration in force, which thousands of lines share.
type goConfig struct {
	settings settings
	text     string
	from     []benchfmt.Config
}

func (c *goConfig) follow(now []benchfmt.Config) {
	if slices.EqualFunc(c.from, now, func(a, b benchfmt.Config) bool { return a.Key == b.Key && bytes.Equal(a.Value, b.Value) }) {
		return
	}
	*c = goConfig{settings: settings{}}
	for _, config := range now {
		c.from = append(c.from, benchfmt.Config{Key: config.Key, Value: bytes.Clone(config.Value)})
		if config.Key != "panic" && config.Key != "signal" { // these only look like settings
			c.settings[config.Key] = string(config.Value)
		}
	}
	c.text = c.settings.String()
}

// plainGoName drops the underscore that lets a name start in lower case.
func plainGoName(name string) string {
	if rest, ok := strings.CutPrefix(name, "_"); ok && startsLower(rest) {
		return rest
	}
	return name
}

// withoutProcs drops a suffix such as -8.
func withoutProcs(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, "-") {
		return stem[:len(stem)-1]
	}
	return name
}

func startsLower(name string) bool {
	return strings.IndexFunc(name, unicode.IsLower) == 0
}

func nameGoBenchmarks(found []*goBenchmark, units benchfmt.UnitMetadataMap) []Benchmark {
	varying := varyingNames(found, func(b *goBenchmark) settings { return b.config })
	byPackage := slices.Contains(varying, "pkg")
	varying = slices.DeleteFunc(varying, func(name string) bool { return name == "pkg" })
	// With GOMAXPROCS=1 no suffix is added, so "Size-15" may be a whole name.
	suffixed := !slices.ContainsFunc(found, func(b *goBenchmark) bool { return withoutProcs(b.Name) == b.Name })
	benchmarks := make([]Benchmark, len(found))
	for i, b := range found {
		b.id = identity{base: b.Name, variant: b.config.only(varying)}
		if suffixed {
			b.id.base = withoutProcs(b.Name)
		}
		if byPackage {
			b.id.scope = b.config["pkg"]
		}
		b.nameMetrics(units)
		benchmarks[i] = b.Benchmark
	}
	return benchmarks
}

// nameMetrics replaces each unit by its metric's name, and puts the time first.
func (b *goBenchmark) nameMetrics(units benchfmt.UnitMetadataMap) {
	for i, metric := range b.Metrics {
		unit, better := metric.Name, units.GetBetter(metric.Name)
		metric.Name = goMetricName(unit)
		metric.HigherIsBetter = better > 0 || better == 0 && isRate(unit)
		metric.WholeProcess = metric.Name == trial.ElapsedSeconds && !b.loops
		b.Metrics[i] = metric
	}
	b.putTimeFirst()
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

// countGoFailures counts "--- FAIL" lines and crashes. A name has a suffix for
// GOMAXPROCS only if the benchmark survived its first iteration.
func countGoFailures(text []byte, benchmarks []Benchmark) []Benchmark {
	if !holds(text, "FAIL", "panic: ", "fatal error: ") {
		return benchmarks
	}
	index, scoped := map[[2]string]int{}, benchmarks[0].id.scope != ""
	for i, b := range slices.Backward(benchmarks) {
		index[[2]string{b.id.scope, b.id.base}], index[[2]string{b.id.scope, b.Name}] = i, i
	}
	pkg, crashed := "", false
	for _, line := range logLines(text) {
		name := ""
		if value, ok := strings.CutPrefix(line, "pkg: "); ok && scoped {
			pkg = value
		} else if match := goFailure.FindStringSubmatch(line); match != nil {
			name = match[1]
		} else if match := goCrash.FindStringSubmatch(line); match != nil {
			name, crashed = match[1], true
		} else if match := goFrame.FindStringSubmatch(line); match != nil && crashed {
			name = match[1]
		}
		if name == "" {
			continue
		}
		name, crashed = plainGoName(name), false
		key := [2]string{pkg, name}
		if _, known := index[key]; !known {
			index[key] = len(benchmarks)
			benchmarks = append(benchmarks, Benchmark{Name: name, id: identity{scope: pkg, base: withoutProcs(name)}})
		}
		benchmarks[index[key]].Failed++
	}
	return benchmarks
}
