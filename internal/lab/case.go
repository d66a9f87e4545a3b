package lab

import (
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// A Case is a failure and a way to bring it about. Its methods return changed copies.
type Case struct {
	trial.Repro
	// Tally counts its runs. A changed case keeps that of the one that it came from.
	Tally minimize.Tally
	// Seconds is how long a failing run takes, or 0 if that is unknown.
	Seconds float64

	label string
	shows func(trial.Observation) bool
}

// KnownBy has the oracle tell this case's failure by all that a run shows, where its signature is not enough.
func (c Case) KnownBy(shows func(trial.Observation) bool) Case {
	c.shows = shows
	return c
}

// Labelled has the oracle count this case's runs in its log of experiments.
func (c Case) Labelled(what string) Case {
	c.label = what
	return c
}

// Reseeded returns the case under so many other seeds, if it has a mode that takes one.
func (c Case) Reseeded(count int) (cases []Case) {
	for n := 1; n <= count && c.Stress.Seeded(); n++ {
		other := c
		other.Stress = c.Stress.Reseeded(n)
		cases = append(cases, other)
	}
	return cases
}

// Without drops some pairs of the stress.
func (c Case) Without(drop func(selection.Pair) bool) Case {
	return c.Only(slices.DeleteFunc(slices.Clone(c.Stress.Pairs), drop))
}

// Steady reports whether the case has failed on every one of several runs.
func (c Case) Steady() bool {
	return c.Tally.Failures == c.Tally.Trials && c.Tally.Trials >= SteadyRuns
}

// Only keeps these pairs of the stress, and its confinement.
func (c Case) Only(pairs []selection.Pair) Case {
	c.Stress = c.Stress.Narrowed(pairs)
	return c
}

// Unstressed is the program as the user runs it.
func (c Case) Unstressed() Case { return c.Unconfined().Only(nil) }

// ConfinedTo lets the optimiser, or with allTiers every compiler, have only these methods.
func (c Case) ConfinedTo(methods []string, allTiers bool) Case {
	c.Stress.Confined, c.Stress.Optimized, c.Stress.AllTiers = true, slices.Sorted(slices.Values(methods)), allTiers
	return c
}

// Unconfined lets the compilers have any method.
func (c Case) Unconfined() Case {
	c.Stress.Confined, c.Stress.Optimized, c.Stress.AllTiers = false, nil, false
	return c
}

// With adds a mode, on these methods unless it is process-wide. A process-wide
// mode of the case that would undo it gives way.
func (c Case) With(mode catalog.Mode, methods ...string) Case {
	undoing := map[string]bool{}
	modes := []catalog.Mode{mode}
	for _, other := range c.Stress.Modes {
		if other.Name != mode.Name {
			undoing[other.Name] = Clash(mode, other)
			modes = append(modes, other)
		}
	}
	pairs := slices.DeleteFunc(slices.Clone(c.Stress.Pairs), func(pair selection.Pair) bool { return undoing[pair.Mode] })
	if mode.Scope == catalog.ProcessWide {
		methods = []string{""}
	}
	pairs = append(pairs, PairsOf(methods, mode.Name)...)
	slices.SortFunc(pairs, selection.ComparePairs)
	c.Stress.Modes = modes
	return c.Only(slices.Compact(pairs))
}

// Has reports whether a process-wide mode is on.
func (c Case) Has(mode string) bool {
	return slices.Contains(c.Stress.Pairs, selection.Pair{Mode: mode})
}

// Clash reports whether two process-wide modes are alternatives, or give one setting two values.
func Clash(a, b catalog.Mode) bool {
	if a.Scope != catalog.ProcessWide || b.Scope != catalog.ProcessWide {
		return false
	}
	if a.Group != "" && a.Group == b.Group {
		return true
	}
	for name, value := range a.Env {
		if other, set := b.Env[name]; set && other != value {
			return true
		}
	}
	return slices.ContainsFunc(a.Args, func(arg string) bool {
		return slices.ContainsFunc(b.Args, func(other string) bool { return arg != other && settingOf(arg) == settingOf(other) })
	})
}

// settingOf is a flag without its value, and without the sign or prefix that turns it off.
func settingOf(arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	return strings.NewReplacer(":+", ":", ":-", ":", "--no-", "--").Replace(name)
}

// PairsOf puts one mode on each of some methods.
func PairsOf(methods []string, mode string) []selection.Pair {
	pairs := make([]selection.Pair, len(methods))
	for i, method := range methods {
		pairs[i] = selection.Pair{Method: method, Mode: mode}
	}
	return pairs
}
