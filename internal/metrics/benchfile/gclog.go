package benchfile

import (
	"bytes"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/gclog"
	"github.com/jitstress/jitstress/internal/trial"
)

// wholeRun names the row that has a log's counts and pauses.
const wholeRun = "Whole run"

// readGCLog reads HotSpot's -Xlog:gc*. Each JVM in the file is a sample.
func readGCLog(text []byte) (File, error) {
	if !holds(text, "[gc", "GC(", "(a =", "Pause ") {
		return File{}, ErrUnrecognised
	}
	runs, err := gclog.Read("the GC log", bytes.NewReader(text))
	if err != nil {
		return File{}, err
	} else if runs == nil {
		return File{}, ErrUnrecognised
	}
	file := File{Format: "HotSpot GC log"}
	if len(runs) == 1 {
		file.warn("A GC log is one run; for a verdict, join the logs of several runs of a side into one file.")
	} else if !holds(text, "GC STATISTICS:", "Using ") {
		file.warn("The %d excerpts in this file are taken as runs of one program; a baseline and a candidate need a file each.", len(runs))
	}
	places := map[identity]int{}
	add := func(run gclog.Run, name, metric string, value float64) {
		id := identity{base: name, variant: run.Collector}
		if _, known := places[id]; !known {
			places[id] = len(file.Benchmarks)
			file.Benchmarks = append(file.Benchmarks, Benchmark{id: id, GC: run.Collector})
		}
		file.Benchmarks[places[id]].addSample(metric, value)
	}
	for _, run := range runs {
		for _, phase := range run.Phases {
			add(run, phase.Name, PhaseAverage, phase.Seconds/float64(phase.Cycles))
			add(run, phase.Name, PhaseTotal, phase.Seconds)
			add(run, phase.Name, PhaseCycles, float64(phase.Cycles))
		}
	}
	for _, run := range runs {
		maps.Copy(run.Metrics, trial.PauseMetrics(run.Pauses))
		if paused, known := run.Metrics[trial.GCSeconds]; known {
			add(run, wholeRun, trial.GCSeconds, paused)
			delete(run.Metrics, trial.GCSeconds)
		}
		for _, name := range slices.Sorted(maps.Keys(run.Metrics)) {
			add(run, wholeRun, name, run.Metrics[name])
		}
	}
	for _, b := range file.Benchmarks {
		for i, metric := range b.Metrics {
			if len(metric.Samples) == 1 {
				b.Metrics[i] = stated(metric.Name, metric.Samples[0])
			}
		}
	}
	return file, nil
}
