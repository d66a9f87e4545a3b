package benchfile

import (
	"cmp"
	"math"
	"strconv"
)

type bdnExported struct {
	DisplayInfo, Namespace string
	Statistics             *struct {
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
	c.namespace = e.Namespace
	launch := 0
	for _, m := range e.Measurements {
		if m.LaunchIndex != launch {
			launch = m.LaunchIndex
			c.launches = append(c.launches, bdnLaunch{})
		}
		c.measured(m.IterationMode+m.IterationStage, m.Nanoseconds/m.Operations)
	}
	results := 0
	for _, launch := range c.launches {
		results += len(launch.results)
	}
	// The first launch that fails is the last, and it may have measured nothing.
	if planned, _ := strconv.Atoi(c.settings["LaunchCount"]); 0 < launch && launch < planned && c.launch().results != nil {
		c.launches = append(c.launches, bdnLaunch{})
	}
	if s := e.Statistics; s != nil && s.N > 0 {
		c.summary = &Summary{Mean: float64(s.Mean) / 1e9, N: s.N}
		if !math.IsNaN(float64(s.StandardDeviation)) {
			c.summary.Stdev = float64(s.StandardDeviation) / 1e9
		}
		// The brief export has no measurements, and users trim them from the full one.
		if len(s.OriginalValues) > results {
			c.launches = nil
			for _, nanoseconds := range s.OriginalValues {
				c.measured("Result", nanoseconds)
			}
		}
	}
	memory := e.Memory
	c.countMemory([3]int{memory.Gen0Collections, memory.Gen1Collections, memory.Gen2Collections},
		memory.TotalOperations, *cmp.Or(memory.BytesAllocatedPerOperation, new(math.NaN())))
	return c
}
