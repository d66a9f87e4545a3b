package measure

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

const (
	maxSavedBytes = 512 << 20
	// maxSample keeps sums of squares, and ratios, finite.
	maxSample = 1e100
)

// Saved is a result that was read back.
type Saved struct {
	File benchfile.File
	// One of these is set when the result is jitstress's own report on runs.
	Variance   *Variance
	Comparison *Comparison
}

// Load reads an --out folder, saved --json output, or another tool's result file.
func Load(path string) (Saved, error) {
	saved, err := loadOwn(path)
	if errors.Is(err, benchfile.ErrUnrecognised) {
		saved.File, err = benchfile.ReadFile(path)
	}
	if err != nil {
		return Saved{}, err
	}
	if err := checkRange(saved.File); err != nil {
		return Saved{}, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

func checkRange(file benchfile.File) error {
	for _, benchmark := range file.Benchmarks {
		for _, metric := range benchmark.Metrics {
			if slices.ContainsFunc(metric.Samples, outOfRange) {
				return fmt.Errorf("%s has a value of %s outside the limits of %g and %g", benchmark.Name, metric.Name, 1/maxSample, maxSample)
			}
		}
	}
	return nil
}

func outOfRange(sample float64) bool {
	return math.Abs(sample) > maxSample || sample != 0 && math.Abs(sample) < 1/maxSample
}

func loadOwn(path string) (Saved, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Saved{}, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return Saved{}, benchfile.ErrUnrecognised // a pipe can be read only once
	}
	if info.IsDir() {
		return loadJournal(path)
	}
	start, err := benchfile.Start(path, 64<<10)
	switch {
	case err != nil:
		return Saved{}, err
	case bytes.HasPrefix(start, []byte(`{"jitstress_journal"`)):
		return loadJournal(path)
	case !bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")):
		return Saved{}, benchfile.ErrUnrecognised
	}
	text, err := textfile.Read(path, maxSavedBytes)
	if err != nil {
		return Saved{}, err
	}
	saved, err := parseReport(text)
	if err != nil {
		return Saved{}, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

func loadJournal(path string) (Saved, error) {
	kind, err := store.Kind(path)
	if err != nil {
		return Saved{}, err
	}
	if kind == CompareKind {
		part, err := store.Read[Plan, Entry](path, CompareKind)
		if err != nil {
			return Saved{}, err
		}
		if err := part.Plan.validate(path); err != nil {
			return Saved{}, err
		}
		return savedComparison(part.Plan.Report(part.Entries)), nil
	}
	part, err := store.Read[Repetition, Run](path, varianceKind)
	if err != nil {
		return Saved{}, err
	}
	if len(part.Entries) == 0 {
		return Saved{}, fmt.Errorf("%s holds no finished run; repeat the command that made it", path)
	}
	return savedVariance(part.Plan.Report(part.Entries)), nil
}

var startsWithSchema = regexp.MustCompile(`^\s*\{\s*"schema"`)

// parseReport reads what variance or compare printed under --json.
func parseReport(text []byte) (Saved, error) {
	var report struct {
		Schema int `json:"schema"`
		Comparison
		Variance
	}
	if !bytes.Contains(text, []byte(`"schema"`)) {
		return Saved{}, benchfile.ErrUnrecognised
	}
	err := json.Unmarshal(text, &report)
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case malformed && startsWithSchema.Match(text):
		return Saved{}, fmt.Errorf("line %d: %w; save the output of --json unchanged", bytes.Count(text[:syntax.Offset], []byte("\n"))+1, err)
	case err != nil && startsWithSchema.Match(text) && report.Schema <= format.Output.Version:
		return Saved{}, fmt.Errorf("%w; save the output of --json unchanged", err)
	case report.Schema > format.Output.Version:
		return Saved{}, format.Output.Check(report.Schema)
	case report.Schema == format.Output.Version && err == nil && len(report.Results) > 0:
		return savedComparison(report.Comparison), checkVerdicts(report.Results)
	case report.Schema == format.Output.Version && err == nil && report.FailureRate != nil:
		return savedVariance(report.rejudged()), nil
	case report.Schema == format.Output.Version:
		return Saved{}, errors.New("this is not what variance or compare printed under --json after running a target")
	}
	return Saved{}, benchfile.ErrUnrecognised
}

// checkVerdicts keeps a verdict that was respelt from passing for no regression.
func checkVerdicts(rows []Result) error {
	for _, r := range rows {
		if !r.Changed() && r.Verdict != stats.Same && r.Verdict != stats.Inconclusive {
			return fmt.Errorf("%q has the unknown verdict %q; save the output of --json unchanged", r.Name, r.Verdict)
		}
	}
	return nil
}

// rejudged derives a saved report's figures from its samples again, so that
// they agree with each other even if the file was edited.
func (v Variance) rejudged() Variance {
	for name, saved := range v.Metrics {
		if len(saved.Samples) == 0 {
			delete(v.Metrics, name)
		} else if !slices.ContainsFunc(saved.Samples, outOfRange) {
			metric := describe(name, saved.Samples)
			metric.Steadying = saved.Steadying
			v.Metrics[name] = metric
		}
	}
	if v.Decisions != nil {
		v.Decisions.Identical = len(v.Decisions.Differing) == 0
	}
	v.Limit = nil
	return v
}

func savedVariance(v Variance) Saved {
	return Saved{File: Variances{Benchmarks: []Variance{v}}.Samples(), Variance: &v}
}

func savedComparison(c Comparison) Saved {
	file := c.Samples()
	for i := range file.Benchmarks {
		benchmark := &file.Benchmarks[i]
		benchmark.Name, benchmark.Side = benchmark.Name+" ("+benchmark.Side+")", ""
	}
	return Saved{File: file, Comparison: &c}
}
