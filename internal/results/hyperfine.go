package results

import (
	"encoding/json"

	"github.com/jitstress/jitstress/internal/trial"
)

func readHyperfine(text []byte) (File, error) {
	var export struct {
		Results []struct {
			Command string
			Times   []float64
		}
	}
	if json.Unmarshal(text, &export) != nil || len(export.Results) == 0 {
		return File{}, ErrUnrecognised
	}
	file := File{Format: "hyperfine JSON"}
	for _, result := range export.Results {
		file.Benchmarks = append(file.Benchmarks, Benchmark{Name: result.Command, Metrics: []Metric{{Name: trial.ElapsedSeconds, Unit: "s", Samples: result.Times}}})
	}
	return file, nil
}
