package selection

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/hash"
)

// MaxModes is the most modes that a plan or catalog may hold. RyuJIT has about 60.
const MaxModes = 1024

// Pair is one mode on one method. The method of a process-wide mode is empty.
type Pair struct {
	Method string `json:"method"`
	Mode   string `json:"mode"`
}

// ComparePairs orders pairs by method, then mode.
func ComparePairs(a, b Pair) int {
	return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Mode, b.Mode))
}

// Plan is everything that determines the decisions of one run. For a method
// and a mode, the last rule that matches decides. Failing that, the mode is on
// if the pair is listed or drawn. An explicit plan gives every mode 0 points.
type Plan struct {
	Modes []Mode
	Seed  uint64
	Round uint64
	Rules []Rule
	Pairs []Pair
}

// Decider answers for a plan. It is immutable and safe for concurrent use.
type Decider struct {
	modes []Mode
	table *Table
	rules [][]Rule // by mode
	pairs map[Pair]bool
}

// NewDecider indexes a plan.
func NewDecider(plan Plan) (*Decider, error) {
	if len(plan.Modes) > MaxModes {
		return nil, fmt.Errorf("%d modes are over the limit of %d", len(plan.Modes), MaxModes)
	}
	d := &Decider{
		modes: slices.Clone(plan.Modes),
		table: NewTable(plan.Modes, plan.Seed, plan.Round),
		rules: make([][]Rule, len(plan.Modes)),
		pairs: make(map[Pair]bool, len(plan.Pairs)),
	}
	index := make(map[string]int, len(plan.Modes))
	for i, mode := range plan.Modes {
		if _, taken := index[mode.Name]; taken {
			return nil, fmt.Errorf("mode %q is listed twice", mode.Name)
		}
		index[mode.Name] = i
	}
	for _, rule := range plan.Rules {
		i, known := index[rule.Mode]
		if !known {
			return nil, fmt.Errorf("a rule names mode %q, which is not listed", rule.Mode)
		}
		d.rules[i] = append(d.rules[i], rule)
	}
	for _, pair := range plan.Pairs {
		if _, known := index[pair.Mode]; !known {
			return nil, fmt.Errorf("a pair names mode %q, which is not listed", pair.Mode)
		}
		d.pairs[pair] = true
	}
	return d, nil
}

// Enabled decides the mode at one index for a method.
func (d *Decider) Enabled(method string, mode int) bool {
	for _, rule := range slices.Backward(d.rules[mode]) {
		if Match(rule.Pattern, method) {
			return rule.Force
		}
	}
	return d.pairs[Pair{method, d.modes[mode].Name}] || d.table.Enabled(hash.MethodKey(method), mode)
}
