package benchfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

const hyperfineFormat = "hyperfine JSON"

type hyperfineResult struct {
	Command      string
	Mean         *float64
	Stddev       float64
	User, System float64
	Times        []float64
	Memory       []float64 `json:"memory_usage_byte"`
	Parameters   settings
	ExitCodes    []*int `json:"exit_codes"` // null after a signal
}

func readHyperfine(text []byte) (File, error) {
	var export struct{ Results []hyperfineResult }
	if err := decodeJSON(text, &export, "results", "command", "mean"); err != nil {
		return File{}, err
	}
	file := File{Format: hyperfineFormat}
	highest := 0.0
	for _, result := range export.Results {
		benchmark, err := result.benchmark()
		if err != nil {
			return File{}, err
		}
		// Memory is the peak of all that hyperfine has run so far. It is this
		// command's only if this command raised it, and 0 where it is not measured.
		peak := slices.Max(append(result.Memory, 0))
		if peak > 0 && peak == highest {
			file.warn("hyperfine gives only the peak memory of all its runs so far, which hides that of a smaller command after a larger one; " +
				"run hyperfine once for each command.")
		} else if peak > 0 && benchmark.Failed == 0 {
			benchmark.Metrics = append(benchmark.Metrics, stated(trial.MaxRSSBytes, peak))
		}
		highest = peak
		file.Benchmarks = append(file.Benchmarks, benchmark)
	}
	return file, nil
}

func (r hyperfineResult) benchmark() (Benchmark, error) {
	if r.Mean == nil {
		return Benchmark{}, ErrUnrecognised
	}
	if len(r.Times) > 0 && len(r.ExitCodes) > 0 && len(r.ExitCodes) != len(r.Times) {
		return Benchmark{}, fmt.Errorf("%q has %d times but %d exit codes", r.Command, len(r.Times), len(r.ExitCodes))
	}
	b := Benchmark{id: r.identity()}
	elapsed := Metric{Name: trial.ElapsedSeconds, WholeProcess: true}
	for run := range max(len(r.Times), len(r.ExitCodes)) {
		if run < len(r.ExitCodes) && (r.ExitCodes[run] == nil || *r.ExitCodes[run] != 0) {
			b.Failed++
		} else if run < len(r.Times) {
			elapsed.Samples = append(elapsed.Samples, r.Times[run])
		}
	}
	// hyperfine's means take in the failed runs.
	if len(r.Times) == 0 && b.Failed == 0 {
		elapsed.Summary = &Summary{Mean: *r.Mean, Stdev: r.Stddev}
	}
	if elapsed.Samples != nil || elapsed.Summary != nil {
		b.Metrics = append(b.Metrics, elapsed)
	}
	if cpu := r.User + r.System; b.Failed == 0 && cpu > 0 {
		b.Metrics = append(b.Metrics, Metric{Name: trial.CPUSeconds, Summary: &Summary{Mean: cpu, N: len(r.Times)}})
	}
	return b, nil
}

// identity adds the parameters to a command that does not show them all, as
// where only --prepare uses one.
func (r hyperfineResult) identity() identity {
	for _, value := range r.Parameters {
		if !strings.Contains(r.Command, value) {
			return identity{base: withParameters(r.Command, r.Parameters)}
		}
	}
	return identity{base: r.Command, variant: r.Parameters.String()}
}
