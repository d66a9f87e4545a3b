// Package gclog reads what a HotSpot JVM writes under -Xlog:gc*, or under any part
// of those tags, with any decorators and for any collector.
//
// A collection is counted once, however many pauses and phases it has. A pause stops
// all of the program's threads, so a stall of one thread that waits for memory is none.
// The log is read a line at a time, in constant memory.
package gclog

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// The collectors whose logs need rules of their own.
const (
	g1         = "G1"
	zgc        = "ZGC"
	shenandoah = "Shenandoah"
)

// The kinds of collection, as the metrics that count them.
const (
	young       = trial.GCCount + "_young" // G1's mixed collections too
	full        = trial.GCCount + "_full"  // of the whole heap, in one pause
	concurrent  = trial.GCCount + "_concurrent"
	degenerated = trial.GCCount + "_degenerated"
)

// A Run is what one JVM logged.
type Run struct {
	// Collector is G1, ZGC, Shenandoah, Serial, Parallel or Epsilon. An excerpt may not say.
	Collector string
	// Metrics has the counts of collections and allocated_bytes, as far as the log shows them.
	Metrics trial.Metrics
	// Pauses are nil if the log does not show them.
	Pauses *trial.Pauses
	// Phases are named by their paths, as in "Concurrent Marking / Flush SATB".
	Phases []trial.Phase
}

// Read returns a run for each JVM whose log is in r, and none for any other text.
func Read(name string, r io.Reader) ([]Run, error) {
	var log reader
	err := textfile.Lines(name, r, func(_ int, line []byte) error {
		log.read(string(line))
		return nil
	})
	log.endRun()
	return log.runs, err
}

type reader struct {
	runs []Run
	jvm
}

// jvm is the run that is being read.
type jvm struct {
	collector   string
	collections trial.Metrics // nil until a line shows that collections are logged
	lastID      string
	pauses      *trial.Pauses
	timed       phaseTable
	stats       shenandoahStats
	heap        heapUse
}

var (
	using = regexp.MustCompile(`^Using (G1|Serial|Parallel|Shenandoah|Epsilon|The Z Garbage Collector)$`)
	// numbered is a line of one collection, and in ZGC of one generation.
	numbered = regexp.MustCompile(`^GC\((\d+)\) (?:([YyO]): )?`)
	// generations are keyed by ZGC's marks, of which y is that of a minor collection.
	generations = map[string]string{"Y": "Young / ", "y": "Young / ", "O": "Old / "}
)

func (r *reader) read(line string) {
	// Decorators are in brackets, and no message that matters here has one, but for the heap's addresses.
	line, _, _ = strings.Cut(line, " [0x")
	if end := strings.LastIndexByte(line, ']'); end >= 0 {
		line = strings.TrimPrefix(line[end+1:], " ")
	}
	line = strings.TrimRight(line, " \t")
	if match := using.FindStringSubmatch(line); match != nil {
		r.endRun()
		r.collector, r.collections = strings.Replace(match[1], "The Z Garbage Collector", zgc, 1), trial.Metrics{}
	} else if match := numbered.FindStringSubmatch(line); match != nil {
		r.readCollection(match[1], generations[match[2]], line[len(match[0]):])
	} else {
		if r.stats.startsAgain(line) {
			r.endRun()
		}
		r.stats.read(line)
		r.heap.readExit(line)
	}
}

// readCollection reads a line such as "Pause Young (Normal) 6M->5M(32M) 4.021ms".
func (j *jvm) readCollection(id, generation, text string) {
	j.heap.readCollection(j.collector, text)
	name, seconds, timed := cutTime(text)
	if kind := j.collectionIn(id, text, timed); kind != "" {
		if j.collections == nil {
			j.collections = trial.Metrics{}
		}
		j.collections[kind]++
	}
	if !timed {
		return
	}
	if strings.HasPrefix(name, "Pause ") {
		if j.pauses == nil {
			j.pauses = &trial.Pauses{}
		}
		j.pauses.Add(seconds)
	}
	// G1 indents the parts of a young pause, and at the debug level their parts too.
	if part, indented := strings.CutPrefix(name, "  "); indented {
		name = "Pause Young / " + part
	}
	if !strings.Contains(name, "  ") {
		j.timed.add(generation+name, seconds, 1)
	}
}

// collectionIn returns the kind of collection that a line stands for. Each has one such line.
func (j *jvm) collectionIn(id, text string, timed bool) string {
	begins := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	if timed && (begins("Concurrent reset") || begins("Pause Init Mark")) {
		j.collector = cmp.Or(j.collector, shenandoah)
	}
	// No line ends a cycle of Shenandoah's, but its cycles do not overlap.
	if j.collector == shenandoah {
		if !timed || id == j.lastID {
			return ""
		}
		j.lastID = id
	}
	switch {
	case timed && begins("Pause Young"), begins("Minor Collection") && strings.Contains(text, "->"):
		return young
	case timed && begins("Pause Full"):
		return full
	case timed && begins("Pause Degenerated"):
		return degenerated
	case j.collector == shenandoah,
		timed && (begins("Concurrent Mark Cycle") || begins("Concurrent Cycle")),
		(begins("Major Collection") || begins("Garbage Collection")) && strings.Contains(text, "->"):
		return concurrent
	}
	return ""
}

// afterName is the start of what follows a phase's name: its cause, or the heap's size.
var afterName = regexp.MustCompile(` \(| \d+[BKMG]|:$`)

// cutTime parts a line that ends in milliseconds into a phase's name and its seconds.
func cutTime(text string) (name string, seconds float64, timed bool) {
	text, timed = strings.CutSuffix(text, "ms")
	space := strings.LastIndexByte(text, ' ')
	if !timed || space <= 0 {
		return "", 0, false
	}
	milliseconds, timed := decimal(text[space+1:])
	name = text[:space]
	if at := afterName.FindStringIndex(name); at != nil {
		name = name[:at[0]]
	}
	return name, milliseconds / 1e3, timed
}

// decimal reads a number that is not negative. The JVM writes its locale's decimal mark.
func decimal(text string) (float64, bool) {
	const largest = 1e18
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, err == nil && value >= 0 && value < largest
}

func (r *reader) endRun() {
	run := Run{Collector: r.collector, Metrics: trial.Metrics{}, Pauses: r.pauses, Phases: r.timed.phases}
	if phases := r.stats.phases(); phases != nil {
		run.Collector, run.Phases = shenandoah, phases
	}
	if r.collections != nil {
		run.Metrics = r.counts()
		if run.Metrics[trial.GCCount] == 0 && run.Pauses == nil {
			run.Pauses = &trial.Pauses{}
		}
		if bytes, known := r.heap.allocated(r.collector, run.Metrics[trial.GCCount]); known {
			run.Metrics[trial.AllocatedBytes] = bytes
		}
	}
	if r.collections != nil || run.Phases != nil {
		r.runs = append(r.runs, run)
	}
	r.jvm = jvm{}
}

// counts has a zero for each kind that did not occur, so that every run has the same metrics.
func (j *jvm) counts() trial.Metrics {
	counts := trial.Metrics{trial.GCCount: 0, young: 0, full: 0, concurrent: 0}
	if j.collector == shenandoah {
		counts[degenerated] = 0
	}
	for kind, count := range j.collections {
		counts[kind] = count
		counts[trial.GCCount] += count
	}
	return counts
}
