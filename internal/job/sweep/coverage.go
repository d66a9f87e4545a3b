package sweep

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Coverage is the stress that was really applied, leaving out the pairs that
// another mode masked.
type Coverage struct {
	Methods int `json:"methods"`
	// StressOnly methods were compiled in no baseline run.
	StressOnly int `json:"stress_only_methods"`
	// Pairs is the methods times the per-method modes.
	Pairs   int `json:"pairs"`
	Reached int `json:"reached"`
	// Modes gives the methods that each per-method mode reached, and Process
	// the rounds in which each process-wide mode was on.
	Modes   []ModeReach `json:"modes"`
	Process []ModeReach `json:"process_modes"`
	// Unlisted gives the methods on which the shards disagreed, with the shards that lacked each.
	Unlisted map[string][]int `json:"unlisted,omitempty"`
	// Own is absent where the runtime does not say what it optimised.
	Own *OwnCode `json:"own_code,omitempty"`
}

// OwnCode counts the program's own methods by how far the sweep brought them.
type OwnCode struct {
	Ran       int `json:"ran"`
	Optimized int `json:"optimized"`
	Profiled  int `json:"optimized_with_profile"`
	// NeverOptimized is sorted.
	NeverOptimized []string `json:"never_optimized"`
}

func measureOwnCode(histories []*history, ownership engine.Ownership) *OwnCode {
	merged := map[string]methodRow{}
	for _, h := range histories {
		for _, row := range h.methods.rows {
			other := merged[row.name]
			if ownership.Owns(row.name) {
				merged[row.name] = methodRow{ran: row.ran || other.ran, optimized: row.optimized || other.optimized, profiled: row.profiled || other.profiled}
			}
		}
	}
	maps.DeleteFunc(merged, func(_ string, row methodRow) bool { return !row.ran })
	own := &OwnCode{Ran: len(merged), NeverOptimized: []string{}}
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		if !merged[name].optimized {
			own.NeverOptimized = append(own.NeverOptimized, name)
		}
		if merged[name].profiled {
			own.Profiled++
		}
	}
	own.Optimized = own.Ran - len(own.NeverOptimized)
	return own
}

// ModeReach is one count of Coverage.
type ModeReach struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// measureCoverage merges the shards of a test, and fills in each of its sorted
// rounds' running total.
func measureCoverage(histories []*history, rounds []Round) Coverage {
	unstressed := map[string]bool{}
	firstRound := map[selection.Pair]uint64{}
	methodModes, processModes := map[string]int{}, map[string]int{}
	for _, h := range histories {
		for _, row := range h.methods.rows {
			unstressed[row.name] = unstressed[row.name] || row.unstressed
		}
		for _, mode := range h.start.MethodModes {
			methodModes[mode] = 0
		}
		for _, mode := range h.start.ProcessModes {
			processModes[mode] = 0
		}
		h.methods.mergeReached(firstRound)
	}
	gained := map[uint64]int{}
	for pair, round := range firstRound {
		methodModes[pair.Mode]++
		gained[round]++
	}
	total := 0
	for i, round := range rounds {
		total += gained[round.Round]
		rounds[i].Reached = total
		for _, mode := range round.Process {
			processModes[mode]++
		}
	}
	c := Coverage{
		Methods: len(unstressed), Pairs: len(unstressed) * len(methodModes), Reached: len(firstRound),
		Modes: leastFirst(methodModes), Process: leastFirst(processModes),
	}
	for _, inBaseline := range unstressed {
		if !inBaseline {
			c.StressOnly++
		}
	}
	return c
}

func (t *methodTable) mergeReached(firstRound map[selection.Pair]uint64) {
	for mode, methods := range t.reachedIn {
		for method, round := range methods {
			pair := selection.Pair{Method: t.rows[method].name, Mode: mode}
			if other, reached := firstRound[pair]; !reached || round < other {
				firstRound[pair] = round
			}
		}
	}
}

func leastFirst(counts map[string]int) []ModeReach {
	reach := []ModeReach{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		reach = append(reach, ModeReach{name, counts[name]})
	}
	slices.SortStableFunc(reach, func(a, b ModeReach) int { return cmp.Compare(a.Count, b.Count) })
	return reach
}
