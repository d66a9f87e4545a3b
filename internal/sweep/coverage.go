package sweep

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/selection"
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
}

// ModeReach is one count of Coverage.
type ModeReach struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// measureCoverage merges the shards of a test, and fills in each of its sorted
// rounds' running total.
func measureCoverage(ledgers []*ledger, rounds []Round) Coverage {
	unstressed := map[string]bool{}
	firstRound := map[selection.Pair]uint64{}
	methodModes, processModes := map[string]int{}, map[string]int{}
	for _, l := range ledgers {
		for i, method := range l.methods {
			unstressed[method] = unstressed[method] || l.unstressed[i]
		}
		for _, mode := range l.plan.MethodModes {
			methodModes[mode] = 0
		}
		for _, mode := range l.plan.ProcessModes {
			processModes[mode] = 0
		}
		l.mergeReached(firstRound)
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

func (l *ledger) mergeReached(firstRound map[selection.Pair]uint64) {
	for mode, methods := range l.reachedIn {
		for method, round := range methods {
			pair := selection.Pair{Method: l.methods[method], Mode: mode}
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
