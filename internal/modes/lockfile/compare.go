package lockfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/coverage"
)

const examplesListed = 3

// Diff is what moved between two locks. Both are played over today's corpus,
// so a change of corpus is never blamed on a mode.
type Diff struct {
	Corpus      *CorpusChange
	Code        []CodeChange
	Shifted     []Change
	Added       []Change
	Removed     []Change
	Rescheduled []Rescheduled
	// Renamed has the modes that kept their key, and guesses. The two halves of
	// a guess are also in Removed and Added.
	Renamed []Change
	// Unmoved names the modes whose inputs changed without moving a method.
	Unmoved []string
	// Corrected names the modes that the old lock holds at a weight which jitstress
	// only assumed, and now knows. They were compared at the old weight.
	Corrected []string
	// CodeUnpinned is true if the JIT has deciding code, and the old lock pins none.
	CodeUnpinned bool
}

// CorpusChange gives the sizes of a corpus that is not the locked one.
type CorpusChange struct {
	Was int `json:"was"`
	Now int `json:"now"`
}

// Change is how one mode's set of methods moved.
type Change struct {
	Name           string   `json:"name"`
	Was            string   `json:"was,omitempty"` // the name before a rename
	Assumed        bool     `json:"weight_assumed,omitempty"`
	Gained         int      `json:"gained"`
	Lost           int      `json:"lost"`
	GainedExamples []string `json:"gained_examples"`
	LostExamples   []string `json:"lost_examples"`
	Causes         []Cause  `json:"causes"`
	// Guessed marks a rename that is inferred from a likeness, and SuggestedKey
	// is the key that would undo its effect.
	Guessed      bool   `json:"guessed,omitempty"`
	SuggestedKey string `json:"suggested_key,omitempty"`
}

// moved reports whether the mode gained or lost a method.
func (c Change) moved() bool { return c.Gained+c.Lost > 0 }

// Fails reports whether coverage that the old lock pinned is gone.
func (d Diff) Fails() bool {
	return d.Corpus != nil || len(d.Code)+len(d.Shifted)+len(d.Removed)+len(d.Rescheduled) > 0
}

// EditedError is a lock that contradicts itself.
type EditedError struct{ Mode string }

func (e *EditedError) Error() string {
	return fmt.Sprintf("the line of %q does not give the methods that it pins, so it was edited or badly merged", e.Mode)
}

// Compare tells what moved from one lock to another, which was made from the
// printed names. It is an error if the old lock contradicts itself.
func Compare(old, now *Lock, printed []string) (Diff, error) {
	diff := Diff{Code: compareCode(old.Code, now.Code), CodeUnpinned: len(old.Code) == 0 && len(now.Code) > 0}
	if again := old.over(printed); again.Corpus != old.Corpus {
		diff.Corpus = &CorpusChange{old.Corpus.Methods, again.Corpus.Methods}
	} else {
		for i, pinned := range old.Modes {
			if again.Modes[i] != pinned {
				return Diff{}, &EditedError{pinned.Name}
			}
		}
	}
	c := newComparison(old, now, printed)
	matched, removed, added := matchModes(old.Modes, now.Modes)
	for _, pair := range matched {
		change := c.modeChange(pair)
		if change.Was != "" {
			diff.Renamed = append(diff.Renamed, change)
		}
		if change.moved() {
			diff.Shifted = append(diff.Shifted, change)
		} else if len(change.Causes) > 0 {
			diff.Unmoved = append(diff.Unmoved, change.Name)
		}
	}
	none := make(coverage.Set, len(c.nowSets[0]))
	for _, i := range removed {
		diff.Removed = append(diff.Removed, c.setChange(old.Modes[i], c.oldSets[i], none))
	}
	for _, i := range added {
		diff.Added = append(diff.Added, c.setChange(now.Modes[i], none, c.nowSets[i]))
	}
	for _, pair := range guessRenames(old.Modes, now.Modes, removed, added) {
		change := c.modeChange(pair)
		change.Guessed = true
		if slices.ContainsFunc(change.Causes, func(cause Cause) bool { return cause.Kind == Renamed }) && change.moved() {
			change.SuggestedKey = old.Modes[pair.old].hashedName()
		}
		diff.Renamed = append(diff.Renamed, change)
	}
	return diff, nil
}

// comparison holds the sets of two locks over one list of methods.
type comparison struct {
	old, now         *Lock
	methods          []string
	oldSets, nowSets []coverage.Set
}

func newComparison(old, now *Lock, printed []string) comparison {
	if old.Names == now.Names {
		methods := now.Names.ApplyAll(printed)
		return comparison{old, now, methods, old.sets(methods), now.sets(methods)}
	}
	// Two rules merge different names, so only the printed ones line up.
	oldNames, nowNames := make([]string, len(printed)), make([]string, len(printed))
	for i, name := range printed {
		oldNames[i], nowNames[i] = old.Names.Apply(name), now.Names.Apply(name)
	}
	return comparison{old, now, printed, old.sets(oldNames), now.sets(nowNames)}
}

func (c comparison) modeChange(pair match) Change {
	old, now := c.old.Modes[pair.old], c.now.Modes[pair.now]
	change := c.setChange(now, c.oldSets[pair.old], c.nowSets[pair.now])
	change.Causes = causes(c.old, c.now, old, now)
	if old.Name != now.Name {
		change.Was = old.Name
	}
	return change
}

func (c comparison) setChange(m mode, old, now coverage.Set) Change {
	gained, lost := now.Minus(old), old.Minus(now)
	return Change{
		Name: m.Name, Assumed: m.Assumed, Gained: gained.Len(), Lost: lost.Len(),
		GainedExamples: c.examples(gained), LostExamples: c.examples(lost),
	}
}

// examples picks the shortest names, which read best and do not depend on the
// corpus's order.
func (c comparison) examples(set coverage.Set) []string {
	shortest := []string{}
	for i := range set.All() {
		at, _ := slices.BinarySearchFunc(shortest, c.methods[i], func(a, b string) int {
			if len(a) != len(b) {
				return len(a) - len(b)
			}
			return cmp.Compare(a, b)
		})
		shortest = slices.Insert(shortest, at, c.methods[i])
		shortest = shortest[:min(len(shortest), examplesListed)]
	}
	return shortest
}
