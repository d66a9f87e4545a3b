package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// namesShown bounds the benchmarks that one warning names.
const namesShown = 5

// CompareFiles compares the benchmarks that two files share. An empty metric in
// the criterion stands for each benchmark's primary one.
func CompareFiles(before, after benchfile.File, by Criterion) (Comparison, error) {
	after.Narrow(by.Metric)
	by.Metric = before.Narrow(by.Metric)
	pairs, onlyBefore, onlyAfter := benchfile.Match(before, after)
	pairs = append(pairs, failedAlone(pairs, before.Benchmarks, after.Benchmarks)...)
	if len(pairs) == 0 {
		return Comparison{}, fmt.Errorf("no benchmark is in both files: the first has %s, and the second %s", SomeOf(onlyBefore), SomeOf(onlyAfter))
	}
	c, err := comparePairs(pairs, by)
	for _, warning := range slices.Concat(before.Warnings, after.Warnings) {
		c.warn(warning)
	}
	c.warnOf("Only in the first file: %s.", onlyBefore)
	c.warnOf("Only in the second file: %s.", onlyAfter)
	return c, err
}

// CompareWithin compares the sides of one file, such as hyperfine's export of
// two commands, or BenchmarkDotNet's of two jobs.
func CompareWithin(file benchfile.File, by Criterion) (Comparison, error) {
	by.Metric = file.Narrow(by.Metric)
	pairs, note, err := benchfile.Within(file)
	if err != nil {
		return Comparison{}, err
	}
	c, err := comparePairs(append(pairs, failedAlone(pairs, nil, file.Benchmarks)...), by)
	if note != "" {
		c.Warnings = slices.Insert(c.Warnings, 0, note)
	}
	c.Warnings = append(c.Warnings, file.Warnings...)
	return c, err
}

// failedAlone gives a row to each benchmark that failed and is in no pair, since a failure is a finding.
func failedAlone(pairs []benchfile.Pair, before, after []benchfile.Benchmark) (alone []benchfile.Pair) {
	paired := map[string]bool{}
	for _, pair := range pairs {
		paired[pair.Old.Name], paired[pair.New.Name] = true, true
	}
	for i, b := range slices.Concat(before, after) {
		switch {
		case b.Failed == 0 || paired[b.Name]:
		case i < len(before):
			alone = append(alone, benchfile.Pair{Name: b.Name, Old: b})
		default:
			alone = append(alone, benchfile.Pair{Name: b.Name, New: b})
		}
	}
	return alone
}

func comparePairs(pairs []benchfile.Pair, by Criterion) (Comparison, error) {
	c := Comparison{BandPercent: by.BandPercent}
	var lacking, offered []string
	for _, pair := range pairs {
		if result, ok := importedResult(pair, by); ok {
			c.Results = append(c.Results, result)
		} else {
			lacking, offered = append(lacking, pair.Name), metricsOf(pair.Old)
		}
	}
	metric := cmp.Or(by.Metric, "their primary metric")
	if len(c.Results) == 0 {
		return c, fmt.Errorf("no benchmark has %s in both files; give --judge a metric that both have (the first has %s)", metric, strings.Join(offered, ", "))
	}
	c.warnOf("Left out, since a file lacks "+strings.ReplaceAll(metric, "%", "%%")+": %s.", lacking)

	family := len(c.Results)
	c.judge(family)
	var few, bare, corrected []string
	for i := range c.Results {
		r := &c.Results[i]
		r.discountFailures()
		switch {
		case r.A == nil:
		case r.P == nil:
			bare = append(bare, r.Name)
		case !stats.CanDetectUnpaired(len(r.A.Samples), len(r.B.Samples), family):
			few = append(few, fmt.Sprintf("%s (%d and %d)", r.Name, len(r.A.Samples), len(r.B.Samples)))
		case r.lostToCorrection(c.BandPercent):
			corrected = append(corrected, r.Name)
		}
	}
	c.warnOf("A file gives one figure and no samples, so there is a ratio but no interval or verdict: %s. Export every measurement, or let compare run both sides.", bare)
	c.warnOf("Too few samples ever to tell a change from chance: %s. Measure more runs or forks.", few)
	c.warnOf("Alone these would count as changed, but among so many benchmarks they may be chance: %s. Measure them again.", corrected)
	c.warn("The sides were not interleaved, so drift of the machine is uncontrolled and can pass for a change.")
	return c, nil
}

func importedResult(pair benchfile.Pair, by Criterion) (Result, bool) {
	r := Result{Name: pair.Name, Sides: map[Side]SideInfo{A: importedSide(pair.Old), B: importedSide(pair.New)}}
	judged, inOld := pair.Old.Metric(by.Metric)
	r.Metric = cmp.Or(judged.Name, by.Metric)
	if _, inNew := pair.New.Metric(judged.Name); !inOld || !inNew {
		return r, r.Failed()
	}
	var unlike []string
	for _, a := range pair.Old.Metrics {
		b, shared := pair.New.Metric(a.Name)
		if !shared {
			continue
		}
		if a.SumOf > 0 && b.SumOf > 0 && a.SumOf != b.SumOf {
			unlike = append(unlike, fmt.Sprintf("%s (%d and %d)", a.Name, a.SumOf, b.SumOf))
			continue
		}
		if doubt := max(roundingOf(a), roundingOf(b)); doubt > notableRounding {
			r.Warnings = append(r.Warnings, fmt.Sprintf("The file's few decimals may put %s off by %.0f%%; run JMH with another -tu, or with -rf json.", a.Name, 100*doubt))
		}
		if a.Name == judged.Name {
			r.Difference = importedDifference(a, b)
			r.HigherIsBetter = r.HigherIsBetter || by.HigherIsBetter
		} else {
			r.Others = append(r.Others, importedDifference(a, b))
		}
		if events := max(a.Events, b.Events); events > 0 && events < smallCount && a.Value() != b.Value() {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s of %s against %s is %d against %d collections: too few to compare.",
				a.Name, number(a.Value()), number(b.Value()), a.Events, b.Events))
		}
	}
	if unlike != nil {
		r.Warnings = append(r.Warnings, "Not compared, as sums over different numbers of iterations: "+strings.Join(unlike, ", ")+".")
	}
	r.Warnings = append(r.gcWarnings(), r.Warnings...)
	return r, true
}

func importedSide(benchmark benchfile.Benchmark) SideInfo {
	side := SideInfo{Name: benchmark.Name, Runs: benchmark.Failed, GC: benchmark.GC, Failures: importedFailures(benchmark)}
	if primary, ok := benchmark.Metric(""); ok {
		side.Runs += len(primary.Samples)
	}
	return side
}

func importedFailures(benchmark benchfile.Benchmark) []Failure {
	if benchmark.Failed == 0 {
		return nil
	}
	return []Failure{{Outcome: trial.Fail, Signature: "the file records a failure", Runs: benchmark.Failed}}
}

func importedDifference(a, b benchfile.Metric) Difference {
	d := Difference{Metric: a.Name, HigherIsBetter: a.HigherIsBetter, A: &Sample{a.Value(), a.Samples}, B: &Sample{b.Value(), b.Samples}}
	switch {
	case len(a.Samples) > 0 && len(b.Samples) > 0:
		d.found(widened(stats.Unpaired(a.Samples, b.Samples), roundingOf(a), roundingOf(b)))
	case a.Value() == b.Value():
		d.setRatio(1)
	default:
		d.setRatio(b.Value() / a.Value())
	}
	return d
}

// notableRounding is the share of a value from which its rounding gets a warning.
const notableRounding = 0.01

// roundingOf is the share of its value by which a metric may have been rounded.
func roundingOf(m benchfile.Metric) float64 {
	if m.Rounding == 0 {
		return 0
	}
	return m.Rounding / max(m.Value(), 2*m.Rounding)
}

// widened allows for the rounding of each side, which no number of samples
// averages out. A change that rounding could have made is not significant.
func widened(change stats.Change, a, b float64) stats.Change {
	const dust = 1e-9 // so that 0.002 and 0.003 may both be 0.0025
	low, high := (1-b)/(1+a), (1+b)/(1-a)
	if a+b > 0 && change.Ratio*low <= 1+dust && change.Ratio*high >= 1-dust {
		change.P = 1
	}
	if in := change.Interval; in != nil {
		change.Interval = &stats.Interval{Low: in.Low * low, High: in.High * high}
	}
	return change
}

func metricsOf(benchmark benchfile.Benchmark) []string {
	names := make([]string, len(benchmark.Metrics))
	for i, metric := range benchmark.Metrics {
		names[i] = metric.Name
	}
	return names
}

func (c *Comparison) warn(warning string) {
	if !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

// warnOf adds a warning about some benchmarks, if there are any.
func (c *Comparison) warnOf(format string, names []string) {
	if len(names) > 0 {
		c.warn(fmt.Sprintf(format, SomeOf(names)))
	}
}

// SomeOf lists the first few of many names.
func SomeOf(names []string) string { return doc.Few(names, ", ", namesShown) }

// Variances is the report of variance on a file, which may hold many benchmarks.
type Variances struct {
	Benchmarks []Variance `json:"benchmarks"`
	Warnings   []string   `json:"warnings,omitempty"`
}

// VariancesOf says how well each benchmark of a file repeats.
func VariancesOf(file benchfile.File) Variances {
	all := Variances{Warnings: file.Warnings}
	for _, benchmark := range file.Benchmarks {
		v := Variance{Name: benchmark.Name, GC: benchmark.GC, Failures: importedFailures(benchmark), Metrics: map[string]Metric{}}
		v.Runs = importedSide(benchmark).Runs
		var stated []string
		for _, metric := range benchmark.Metrics {
			v.Primary = cmp.Or(v.Primary, metric.Name)
			if metric.Summary == nil {
				described := describe(metric.Name, metric.Samples)
				described.HigherIsBetter = metric.HigherIsBetter
				v.Metrics[metric.Name] = described
			} else {
				if v.Stated == nil {
					v.Stated = map[string]Stated{}
				}
				v.Stated[metric.Name] = Stated(*metric.Summary)
			}
			if metric.Events > 0 && metric.Events < smallCount {
				stated = append(stated, fmt.Sprintf("%s of %s stands for a count of %d: too few collections to compare.", metric.Name, number(metric.Value()), metric.Events))
			}
		}
		// The time of one operation says nothing about how long a process needs.
		elapsed, _ := benchmark.Metric(trial.ElapsedSeconds)
		v.explain(true, elapsed.WholeProcess && benchmark.Failed == 0)
		v.Remarks = append(v.remarks(), stated...)
		all.Benchmarks = append(all.Benchmarks, v)
	}
	return all
}
