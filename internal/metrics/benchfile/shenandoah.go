package benchfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
)

// A phase's line in the closing summary, after whatever decorates the log:
//
//	[30.7s][info][gc,stats]   Flush SATB   = 0.005 s (a = 70 us) (n = 66) (lvls, …
var shenandoahPhase = regexp.MustCompile(`^(?:.*\])?(\s*)(\S.*?)\s*=\s*([\d.,]+) s \(a =\s*([\d.,]+) us\) \(n =\s*(\d{1,9})\)`)

// ShenandoahPhases reads the summary that -Xlog:gc+stats ends with. It returns
// a benchmark for each phase, named by its path, as in "Concurrent Marking /
// Flush SATB", with the metrics PhaseAverage, PhaseTotal and PhaseCycles. A log
// with no summary has no phases. Several summaries are taken as so many runs.
func ShenandoahPhases(log io.Reader) ([]Benchmark, error) {
	var summaries shenandoahLog
	err := textfile.Lines("the gc+stats log", log, func(_ int, line []byte) error { return summaries.read(line) })
	return summaries.benchmarks(), err
}

func readShenandoah(text []byte) (File, error) {
	var log shenandoahLog
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if err := log.read(line); err != nil {
			return File{}, &lineError{number, err}
		}
	}
	file := File{Format: "Shenandoah gc+stats log", Benchmarks: log.benchmarks()}
	switch {
	case len(file.Benchmarks) == 0 && bytes.Contains(text, []byte("Pause Init Mark (G)")):
		return File{}, errors.New("this Shenandoah log lacks its closing summary, which the JVM writes only when it exits normally")
	case len(file.Benchmarks) == 0:
		return File{}, ErrUnrecognised
	case log.runs == 1:
		file.warn("A Shenandoah log is one run; for a verdict, join the logs of several runs of a side into one file.")
	case !log.headed:
		file.warn("The %d excerpts in this file are taken as runs of one program; a baseline and a candidate need a file each.", log.runs)
	}
	return file, nil
}

type shenandoahLog struct {
	phases []*phaseRuns
	byPath map[string]*phaseRuns
	runs   int
	// headed is set once a summary has had its heading. Without headings, as in
	// an excerpt, a summary ends at any other line, or when its first phase recurs.
	headed bool

	inSummary bool
	first     string    // the summary's first phase
	paths     numbering // "Concurrent Cleanup" comes twice in a cycle
	parents   []openPhase
}

type openPhase struct {
	indent int
	path   string
}

type phaseRuns struct {
	path                     string
	averages, totals, cycles []float64
}

func (l *shenandoahLog) read(line []byte) error {
	var match [][]byte
	if bytes.Contains(line, []byte("(a =")) {
		match = shenandoahPhase.FindSubmatch(line)
	}
	if match == nil {
		if bytes.Contains(line, []byte("GC STATISTICS:")) {
			l.headed, l.inSummary = true, false
		} else if !l.headed && len(bytes.TrimSpace(line)) > 0 {
			l.inSummary = false
		}
		return nil
	}
	total, totalErr := ungrouped(string(match[3]))
	average, averageErr := ungrouped(string(match[4]))
	cycles, _ := strconv.Atoi(string(match[5])) // digits
	average /= 1e6
	// A total is rounded to milliseconds, which leaves nothing of a short phase.
	if total < 0.1 && cycles < 1000 {
		total = average * float64(cycles)
	}
	phase := l.enter(len(match[1]), string(match[2]))
	phase.averages = append(phase.averages, average)
	phase.totals = append(phase.totals, total)
	phase.cycles = append(phase.cycles, float64(cycles))
	return errors.Join(totalErr, averageErr)
}

// maxPhaseDepth is far beyond Shenandoah's three levels, and keeps paths short.
const maxPhaseDepth = 16

// enter finds a phase by its path, since names repeat under different parents.
func (l *shenandoahLog) enter(indent int, name string) *phaseRuns {
	if !l.inSummary || !l.headed && name == l.first && name != "Concurrent Cleanup" {
		l.inSummary, l.first, l.paths, l.parents = true, name, numbering{}, nil
		l.runs++
	}
	for len(l.parents) > 0 && (l.parents[len(l.parents)-1].indent >= indent || len(l.parents) >= maxPhaseDepth) {
		l.parents = l.parents[:len(l.parents)-1]
	}
	path := strings.Join(strings.Fields(name), " ")
	if len(l.parents) > 0 {
		path = l.parents[len(l.parents)-1].path + " / " + path
	}
	path = l.paths.distinct(path, " #")
	l.parents = append(l.parents, openPhase{indent, path})
	if l.byPath == nil {
		l.byPath = map[string]*phaseRuns{}
	}
	if l.byPath[path] == nil {
		l.byPath[path] = &phaseRuns{path: path}
		l.phases = append(l.phases, l.byPath[path])
	}
	return l.byPath[path]
}

func (l *shenandoahLog) benchmarks() []Benchmark {
	var benchmarks []Benchmark
	for _, phase := range l.phases {
		metric := func(name string, runs []float64) Metric {
			if len(runs) == 1 {
				return stated(name, runs[0])
			}
			return Metric{Name: name, Samples: runs}
		}
		benchmarks = append(benchmarks, Benchmark{Name: phase.path, GC: "Shenandoah", Metrics: []Metric{
			metric(PhaseAverage, phase.averages),
			metric(PhaseTotal, phase.totals),
			metric(PhaseCycles, phase.cycles),
		}})
	}
	return benchmarks
}
