package protocol

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Records sums up a record file. Its lists are sorted and hold no duplicates.
type Records struct {
	Processes int // that said hello
	Methods   []string
	// Applied has a method's sites in place of the method, where the target named any.
	Applied  []selection.Pair
	Declared []Declaration
	Modes    []string // that were asked about by name, in the plan or not
	// Metrics sums the values with which the processes ended.
	Metrics map[string]float64
}

// fieldCounts holds the fields that each known kind needs. A later version
// may append fields and add kinds.
var fieldCounts = map[string]int{kindHello: 1, kindMethod: 1, kindOn: 2, kindMode: 1, kindMetric: 2, kindAdd: 2, kindError: 1, kindDeclare: 3}

// ReadRecords reads what a run recorded. A missing file holds no records, a
// torn last line is dropped, and a target's own error record is an error.
func ReadRecords(path string) (Records, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Records{}, nil
	}
	if err != nil {
		return Records{}, err
	}
	defer func() { _ = file.Close() }()
	records, err := decodeRecords(file)
	if err != nil {
		return Records{}, fmt.Errorf("the target's record file: %w", err)
	}
	return records, nil
}

// tally holds sets, since a test suite's many processes repeat one another.
type tally struct {
	methods, modes map[string]bool
	applied        map[selection.Pair]bool
	declared       map[string]Declaration
	// A process is known by its latest hello, since ids are reused.
	processOf map[int]int
	metrics   []map[string]float64 // by process
	hellos    int
}

func decodeRecords(r io.Reader) (Records, error) {
	t := tally{
		methods: map[string]bool{}, modes: map[string]bool{}, applied: map[selection.Pair]bool{},
		declared: map[string]Declaration{}, processOf: map[int]int{},
	}
	err := readLines(r, func(_ int, fields []string) error { return t.add(fields) })
	if err != nil && !errors.Is(err, errTorn) {
		return Records{}, err
	}
	for pair := range t.applied {
		if pair.Site != "" {
			delete(t.applied, pair.Whole())
		}
	}
	totals := map[string]float64{}
	for _, process := range t.metrics {
		for name, value := range process {
			totals[name] += value
		}
	}
	maps.DeleteFunc(totals, func(_ string, total float64) bool { return !finite(total) })
	return Records{
		Processes: t.hellos,
		Methods:   slices.Sorted(maps.Keys(t.methods)),
		Applied:   slices.SortedFunc(maps.Keys(t.applied), selection.ComparePairs),
		Declared:  slices.SortedFunc(maps.Values(t.declared), func(a, b Declaration) int { return strings.Compare(a.Name, b.Name) }),
		Modes:     slices.Sorted(maps.Keys(t.modes)),
		Metrics:   totals,
	}, nil
}

func (t *tally) add(line []string) error {
	// Spaces in place of tabs are a mistake, not a kind from a later version.
	kind, _, _ := strings.Cut(line[0], " ")
	count, known := fieldCounts[kind]
	if !known {
		return nil
	}
	if len(line) < 2+count {
		return fmt.Errorf("the record needs %d fields with tabs between them", 2+count)
	}
	pid, err := strconv.Atoi(line[1])
	if err != nil {
		return fmt.Errorf("%.40q is not a process id", line[1])
	}
	switch first := line[2]; kind {
	case kindHello:
		if first != version {
			return fmt.Errorf("the target speaks version %q of the protocol and this jitstress version %s; update the older one", first, version)
		}
		t.hellos++
		delete(t.processOf, pid)
	case kindMethod:
		t.methods[first] = true
	case kindOn:
		t.methods[line[3]] = true
		pair := selection.Pair{Method: line[3], Mode: first}
		if len(line) > 4 {
			pair.Site = line[4]
		}
		t.applied[pair] = true
	case kindDeclare:
		return t.declare(line[2:])
	case kindMode:
		t.modes[first] = true
	case kindMetric, kindAdd:
		// C spells infinity and NaN in many ways, and none is a measurement.
		if value, err := strconv.ParseFloat(line[3], 64); err == nil && finite(value) {
			metrics := t.metricsOf(pid)
			if kind == kindAdd {
				value += metrics[first]
			}
			metrics[first] = value
		}
	case kindError:
		return fmt.Errorf("process %d reports: %s", pid, first)
	}
	return nil
}

func (t *tally) metricsOf(pid int) map[string]float64 {
	if _, known := t.processOf[pid]; !known {
		t.processOf[pid] = len(t.metrics)
		t.metrics = append(t.metrics, map[string]float64{})
	}
	return t.metrics[t.processOf[pid]]
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
