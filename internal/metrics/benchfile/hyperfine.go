package benchfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

type hyperfineResult struct {
	Command      string
	Mean         *float64
	Stddev       float64
	User, System float64
	Times        []float64
	Memory       []float64 `json:"memory_usage_byte"`
	Parameters   map[string]json.RawMessage
	ExitCodes    []*int `json:"exit_codes"` // null after a signal
}

func readHyperfine(text []byte) (File, error) {
	var export struct{ Results []hyperfineResult }
	if err := decodeJSON(text, &export, "results", "command", "mean"); err != nil {
		return File{}, err
	}
	file := File{Format: "hyperfine JSON"}
	for _, result := range export.Results {
		benchmark, err := result.benchmark()
		if err != nil {
			return File{}, err
		}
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
	failed := func(run int) bool {
		return run < len(r.ExitCodes) && (r.ExitCodes[run] == nil || *r.ExitCodes[run] != 0)
	}
	for run := range r.ExitCodes {
		if failed(run) {
			b.Failed++
		}
	}
	elapsed := Metric{Name: trial.ElapsedSeconds, WholeProcess: true}
	for run, seconds := range r.Times {
		if !failed(run) {
			elapsed.Samples = append(elapsed.Samples, seconds)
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
	memory := Metric{Name: trial.MaxRSSBytes}
	for run, size := range r.Memory {
		if !failed(run) && size > 0 { // 0 where hyperfine cannot measure it
			memory.Samples = append(memory.Samples, size)
		}
	}
	if memory.Samples != nil && b.Metrics != nil {
		b.Metrics = append(b.Metrics, memory)
	}
	return b, nil
}

// identity adds the parameters to a command that does not show them all, as
// where only --prepare uses one.
func (r hyperfineResult) identity() identity {
	var all []string
	shown := true
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		value := parameterText(r.Parameters[name])
		all = append(all, name+"="+value)
		shown = shown && strings.Contains(r.Command, value)
	}
	if shown {
		return identity{base: r.Command, variant: strings.Join(all, ", ")}
	}
	return identity{base: withParameters(r.Command, all)}
}
