package benchfile

import (
	"cmp"
	"math"
	"slices"
)

type bdnExported struct {
	DisplayInfo string
	Statistics  *struct {
		OriginalValues          []float64
		N                       int
		Mean, StandardDeviation looseNumber
	}
	Memory struct {
		Gen0Collections, Gen1Collections, Gen2Collections int
		TotalOperations                                   float64
		BytesAllocatedPerOperation                        *float64
	}
	Measurements []struct {
		IterationMode, IterationStage string
		LaunchIndex                   int
		Operations, Nanoseconds       float64
	}
}

func readBDNJSON(text []byte) (File, error) {
	var export struct{ Benchmarks []bdnExported }
	if err := decodeJSON(text, &export, "Benchmarks", "DisplayInfo"); err != nil {
		return File{}, err
	}
	cases := make([]*bdnCase, len(export.Benchmarks))
	for i, exported := range export.Benchmarks {
		cases[i] = exported.toCase()
	}
	return bdnFile("BenchmarkDotNet JSON", cases), nil
}

func (e bdnExported) toCase() *bdnCase {
	c := parseBDNDisplay(e.DisplayInfo)
	launch := 0
	for _, m := range e.Measurements {
		if m.LaunchIndex != launch {
			launch = m.LaunchIndex
			c.launches = append(c.launches, nil)
		}
		c.measured(m.IterationMode+m.IterationStage, m.Operations, m.Nanoseconds)
	}
	if s := e.Statistics; s != nil && s.N > 0 {
		c.summary = &Summary{Mean: float64(s.Mean) / 1e9, N: s.N}
		if !math.IsNaN(float64(s.StandardDeviation)) {
			c.summary.Stdev = float64(s.StandardDeviation) / 1e9
		}
		// The brief export has no measurements, and users trim them from the full one.
		if len(s.OriginalValues) > len(slices.Concat(c.launches...)) {
			c.launches, c.removed = nil, 0
			for _, nanoseconds := range s.OriginalValues {
				c.addIteration(nanoseconds)
			}
		}
	}
	memory := e.Memory
	c.countMemory([3]int{memory.Gen0Collections, memory.Gen1Collections, memory.Gen2Collections},
		memory.TotalOperations, *cmp.Or(memory.BytesAllocatedPerOperation, new(math.NaN())))
	return c
}
