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
	// Site, if set, keeps the mode to one place in the method, as the JIT names it.
	Site string `json:"site,omitempty"`
}

// Place is the pair's method, with its site if it has one.
func (p Pair) Place() string {
	if p.Site == "" {
		return p.Method
	}
	return p.Method + " at " + p.Site
}

// Whole is the pair without its site.
func (p Pair) Whole() Pair { return Pair{Method: p.Method, Mode: p.Mode} }

// ComparePairs orders pairs by method, then mode, then site.
func ComparePairs(a, b Pair) int {
	return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Mode, b.Mode), cmp.Compare(a.Site, b.Site))
}

// Plan is everything that determines the decisions of one run. For a method
// and a mode, the last rule that matches decides. Failing that, the mode is on
// if the pair is listed or drawn. An explicit plan gives every mode 0 points.
// Rules and draws are for whole methods, so only pairs tell sites apart.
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
	// listed has each pair without its site.
	listed map[Pair]bool
}

// NewDecider indexes a plan.
func NewDecider(plan Plan) (*Decider, error) {
	if len(plan.Modes) > MaxModes {
		return nil, fmt.Errorf("%d modes are over the limit of %d", len(plan.Modes), MaxModes)
	}
	d := &Decider{
		modes:  slices.Clone(plan.Modes),
		table:  NewTable(plan.Modes, plan.Seed, plan.Round),
		rules:  make([][]Rule, len(plan.Modes)),
		pairs:  make(map[Pair]bool, len(plan.Pairs)),
		listed: make(map[Pair]bool, len(plan.Pairs)),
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
		d.pairs[pair], d.listed[pair.Whole()] = true, true
	}
	return d, nil
}

// Enabled decides the mode at one index for a method. It is on if it is on at any site.
func (d *Decider) Enabled(method string, mode int) bool { return d.EnabledAt(method, "", mode) }

// EnabledAt decides it for one site of the method. The empty site is any site.
func (d *Decider) EnabledAt(method, site string, mode int) bool {
	for _, rule := range slices.Backward(d.rules[mode]) {
		if Match(rule.Pattern, method) {
			return rule.Force
		}
	}
	pair := Pair{method, d.modes[mode].Name, site}
	return d.listed[pair.Whole()] && (site == "" || d.pairs[pair] || d.pairs[pair.Whole()]) ||
		d.table.Enabled(hash.MethodKey(method), mode)
}
