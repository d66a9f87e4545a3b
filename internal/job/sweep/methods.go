package sweep

import (
	"errors"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// methodTable numbers a test's methods, and knows how far stress has reached each.
type methodTable struct {
	rows      []methodRow
	number    map[string]int
	reachedIn map[string]map[int]uint64 // by mode and method: the round
}

type methodRow struct {
	name string
	// unstressed says that a baseline run had it.
	unstressed, ran, optimized, profiled bool
}

func newMethodTable() methodTable {
	return methodTable{number: map[string]int{}, reachedIn: map[string]map[int]uint64{}}
}

func (t *methodTable) add(run finished, unstressed bool) error {
	for _, method := range run.Methods {
		t.number[method] = len(t.rows)
		t.rows = append(t.rows, methodRow{name: method, unstressed: unstressed})
	}
	for _, numbers := range append(slices.Collect(maps.Values(run.Reached)), run.Ran, run.Optimized, run.Profiled, run.Listed) {
		if len(numbers) > 0 && (slices.Min(numbers) < 0 || slices.Max(numbers) >= len(t.rows)) {
			return errors.New("an entry names a method that no earlier line lists")
		}
	}
	for mode, methods := range run.Reached {
		if t.reachedIn[mode] == nil {
			t.reachedIn[mode] = map[int]uint64{}
		}
		for _, method := range methods {
			t.reachedIn[mode][method] = run.Round
		}
	}
	for _, method := range run.Ran {
		t.rows[method].ran = true
	}
	for _, method := range run.Optimized {
		t.rows[method].optimized = true
	}
	for _, method := range run.Profiled {
		t.rows[method].profiled = true
	}
	return nil
}

// condense turns an observation into an entry that adds only what is new. It
// also returns the number of each of the observation's methods.
func (t *methodTable) condense(stress trial.Stress, seen trial.Observation) (run *finished, listed []int) {
	run = &finished{
		Round: stress.Round, Outcome: seen.Outcome, ExitCode: seen.ExitCode,
		Metrics: seen.Metrics, Reached: map[string][]int{}, Notes: seen.Notes,
	}
	for _, f := range seen.Failures() {
		run.Failures = append(run.Failures, failedOf(f, seen))
	}
	added := map[string]int{}
	find := func(method string) (int, methodRow) {
		if number, known := t.number[method]; known {
			return number, t.rows[number]
		}
		if _, known := added[method]; !known {
			added[method] = len(t.rows) + len(run.Methods)
			run.Methods = append(run.Methods, method)
		}
		return added[method], methodRow{}
	}
	for _, method := range seen.Methods {
		number, row := find(method)
		listed = append(listed, number)
		if _, unrun := slices.BinarySearch(seen.Unrun, method); !unrun && !row.ran {
			run.Ran = append(run.Ran, number)
		}
	}
	for _, compiled := range seen.Compiled {
		number, row := find(compiled.Method)
		if compiled.Optimized && !row.optimized {
			run.Optimized = append(run.Optimized, number)
		}
		if compiled.Optimized && compiled.Profiled && !row.profiled {
			run.Profiled = append(run.Profiled, number)
		}
	}
	for _, pair := range seen.Applied {
		if pair.Method == "" {
			run.Process = append(run.Process, pair.Mode)
		}
	}
	run.Pairs = len(seen.Applied) - len(run.Process)
	for _, pair := range unmasked(stress, seen.Applied) {
		// A run that was cut short gives the pairs that it was asked for, in which
		// a method may be one that does not exist.
		_, known := t.number[pair.Method]
		if _, listed := added[pair.Method]; !known && !listed && seen.Outcome != trial.Pass {
			continue
		}
		number, _ := find(pair.Method)
		if _, reached := t.reachedIn[pair.Mode][number]; !reached {
			run.Reached[pair.Mode] = append(run.Reached[pair.Mode], number)
		}
	}
	return run, listed
}

// unmasked drops the pairs that another applied mode made void, and counts a method's sites as one. The pairs are sorted.
func unmasked(stress trial.Stress, applied []selection.Pair) []selection.Pair {
	masks := map[string][]string{}
	for _, mode := range stress.Modes {
		masks[mode.Name] = mode.Masks
	}
	masked := map[selection.Pair]bool{}
	for _, pair := range applied {
		for _, mode := range masks[pair.Mode] {
			masked[selection.Pair{Method: pair.Method, Mode: mode}] = true
		}
	}
	var kept []selection.Pair
	for _, pair := range applied {
		if pair.Method != "" && !masked[pair.Whole()] && !masked[selection.Pair{Mode: pair.Mode}] {
			kept = append(kept, pair.Whole())
		}
	}
	return slices.Compact(kept)
}
