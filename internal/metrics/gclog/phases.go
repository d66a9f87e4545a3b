package gclog

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// These are far beyond any collector's, and bound the memory that other text can take.
const (
	maxPhases     = 2000
	maxPhaseDepth = 16
	maxPhaseName  = 1000
)

// phaseTable sums phases by name, in the order in which they are first met.
type phaseTable struct {
	phases []trial.Phase
	places map[string]int
}

func (t *phaseTable) add(name string, seconds float64, cycles int) {
	place, known := t.places[name]
	if !known {
		if len(t.phases) == maxPhases || len(name) > maxPhaseName {
			return
		}
		if t.places == nil {
			t.places = map[string]int{}
		}
		place, t.phases = len(t.phases), append(t.phases, trial.Phase{Name: name})
		t.places[name] = place
	}
	t.phases[place].Seconds += seconds
	t.phases[place].Cycles += cycles
}

// SumPhases adds up the phases of several JVMs.
func SumPhases(runs []Run) []trial.Phase {
	var sum phaseTable
	for _, run := range runs {
		for _, phase := range run.Phases {
			sum.add(phase.Name, phase.Seconds, phase.Cycles)
		}
	}
	return sum.phases
}

// shenandoahStats reads gc+stats, which has a table for each cycle and a summary at the exit:
//
//	Concurrent Marking             2119 us, parallelism: 0.96x
//	  Flush SATB   = 0.005 s (a = 70 us) (n = 66) (lvls, …
type shenandoahStats struct {
	cycles, summary phaseTable
	outline         outline
}

var (
	cycleRow   = regexp.MustCompile(`^( *)([A-Z][^=,]*?) +(\d+) us(?:,|$)`)
	summaryRow = regexp.MustCompile(`^( *)(\S.*?) *= *([\d.,]+) s \(a = *([\d.,]+) us\)(?: \(n = *(\d{1,9})\))?`)
)

const summaryHeading = "GC STATISTICS:"

// phases prefers the summary, which is all that an excerpt may have of the whole run.
func (s *shenandoahStats) phases() []trial.Phase {
	if s.summary.phases != nil {
		return s.summary.phases
	}
	return s.cycles.phases
}

// startsAgain reports whether a line is of another run, as in excerpts that were joined.
func (s *shenandoahStats) startsAgain(line string) bool {
	if s.summary.phases == nil {
		return false
	}
	row := summaryRow.FindStringSubmatch(line)
	return line == summaryHeading || cycleRow.MatchString(line) || row != nil && s.outline.recurs(row[2])
}

func (s *shenandoahStats) read(line string) {
	if strings.HasPrefix(line, "All times are wall-clock") {
		s.outline = outline{}
	}
	if !strings.Contains(line, " us") {
		return
	}
	if row := summaryRow.FindStringSubmatch(line); row != nil {
		s.addSummary(row)
	} else if row := cycleRow.FindStringSubmatch(line); row != nil {
		if s.outline.recurs(row[2]) {
			s.outline = outline{}
		}
		microseconds, _ := decimal(row[3])
		s.cycles.add(s.outline.path(len(row[1]), row[2]), microseconds/1e6, 1)
	}
}

func (s *shenandoahStats) addSummary(row []string) {
	total, hasTotal := decimal(row[3])
	average, hasAverage := decimal(row[4])
	if !hasTotal || !hasAverage {
		return
	}
	average /= 1e6
	cycles, counted := decimal(row[5])
	if !counted && average > 0 {
		cycles = math.Round(total / average)
	}
	cycles = max(cycles, 1)
	// The total is rounded to milliseconds and the average to microseconds, so this is the finer.
	if cycles < 1000 {
		total = average * cycles
	}
	if s.summary.phases == nil {
		s.outline = outline{}
	}
	s.summary.add(s.outline.path(len(row[1]), row[2]), total, int(cycles))
}

// An outline gives the rows of one table their paths, since names repeat under different parents.
type outline struct {
	first   string
	parents []parent
	met     map[string]int
}

type parent struct {
	indent int
	path   string
}

// recurs reports whether a row begins the next table. One phase comes twice in each.
func (o *outline) recurs(name string) bool { return name == o.first && name != "Concurrent Cleanup" }

func (o *outline) path(indent int, name string) string {
	if o.met == nil || len(o.met) == maxPhases {
		o.first, o.met = name, map[string]int{}
	}
	for len(o.parents) > 0 && (o.parents[len(o.parents)-1].indent >= indent || len(o.parents) == maxPhaseDepth) {
		o.parents = o.parents[:len(o.parents)-1]
	}
	path := strings.Join(strings.Fields(name), " ")
	if len(o.parents) > 0 {
		path = o.parents[len(o.parents)-1].path + " / " + path
	}
	o.met[path]++
	if nth := o.met[path]; nth > 1 {
		path = fmt.Sprintf("%s #%d", path, nth)
	}
	o.parents = append(o.parents, parent{indent, path})
	return path
}
