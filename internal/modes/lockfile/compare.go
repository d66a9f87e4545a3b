package lockfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/catalog"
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
	// Revised names the modes that a release of jitstress changed, and not the user.
	Revised []string
	// Unpinned says what an older lock does not pin.
	Unpinned []string
}

// CorpusChange gives the sizes of a corpus that is not the locked one.
type CorpusChange struct {
	Was int `json:"was"`
	Now int `json:"now"`
}

// Rescheduled is a mode that is on in other rounds than the lock pins.
type Rescheduled struct {
	Name string `json:"name"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

// Change is how one mode moved.
type Change struct {
	Name    string `json:"name"`
	Was     string `json:"was,omitempty"` // the name before a rename
	Assumed bool   `json:"weight_assumed,omitempty"`
	// The counts are of the first round or level that moved. With neither, that is the lock's first.
	Round          int      `json:"round,omitempty"`
	Level          string   `json:"level,omitempty"`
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

// Fails reports whether coverage that the old lock pinned is gone.
func (d Diff) Fails() bool {
	return d.Corpus != nil || len(d.Code)+len(d.Shifted)+len(d.Removed)+len(d.Rescheduled) > 0
}

// verify makes a lock's digests again. It returns how the corpus has changed,
// or an error if the lock contradicts itself.
func (l *Lock) verify(printed []string) (*CorpusChange, error) {
	again := l.over(printed)
	if again.Corpus != l.Corpus {
		return &CorpusChange{l.Corpus.Methods, again.Corpus.Methods}, nil
	}
	for i, pinned := range l.Modes {
		if again.Modes[i].Digest != pinned.Digest {
			return nil, fmt.Errorf("the line of %q does not give the methods that it pins, so it was edited or badly merged", pinned.Name)
		}
	}
	return nil, nil
}

// Compare tells what moved from one lock to another, which was made from the
// printed names. An error says that the old lock contradicts itself, and comes
// with the difference from what it says.
func Compare(old, now *Lock, printed []string) (diff Diff, err error) {
	diff.Corpus, err = old.verify(printed)
	diff.Code = compareCode(old.Code, now.Code)
	matched, removed, added := matchModes(old.Modes, now.Modes)
	c := newComparison(old, now, matched, printed)
	shifted := map[string]bool{}
	for _, pair := range matched {
		change, moved := c.modeChange(pair)
		if change.Was != "" {
			diff.Renamed = append(diff.Renamed, change)
		}
		if moved {
			diff.Shifted, shifted[old.Modes[pair.old].hashedName()] = append(diff.Shifted, change), true
		} else if slices.ContainsFunc(change.Causes, func(cause Cause) bool { return cause.Kind != OtherMasks }) {
			diff.Unmoved = append(diff.Unmoved, change.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old.Schedule)) {
		if was, is := old.Schedule[name], now.Schedule[name]; was != is && (shifted[name] || old.isOlder()) {
			diff.Rescheduled = append(diff.Rescheduled, Rescheduled{name, was, is})
		}
	}
	for _, i := range removed {
		diff.Removed = append(diff.Removed, c.firstMove(old.Modes[i], mode{Name: old.Modes[i].Name, Assumed: old.Modes[i].Assumed}))
	}
	for _, i := range added {
		diff.Added = append(diff.Added, c.firstMove(mode{}, now.Modes[i]))
	}
	for _, pair := range guessRenames(old.Modes, now.Modes, removed, added) {
		change, moved := c.modeChange(pair)
		change.Guessed = true
		if moved && slices.ContainsFunc(change.Causes, func(cause Cause) bool { return cause.Kind == Renamed }) {
			change.SuggestedKey = old.Modes[pair.old].hashedName()
		}
		diff.Renamed = append(diff.Renamed, change)
	}
	return diff, err
}

// comparison plays two locks over one list of methods.
type comparison struct {
	old, now side
	methods  []string
	// steady gives the old name of each of today's modes whose draws have the same inputs.
	steady map[string]string
}

func newComparison(old, now *Lock, matched []match, methods []string) comparison {
	// Two rules merge different names, so then only the printed ones line up.
	if old.Names == now.Names {
		methods = now.Names.ApplyAll(methods)
	}
	c := comparison{newSide(old, methods), newSide(now, methods), methods, map[string]string{}}
	for _, pair := range matched {
		if was, is := old.Modes[pair.old], now.Modes[pair.now]; len(drawCauses(c.old, c.now, was, is)) == 0 {
			c.steady[is.Name] = was.Name
		}
	}
	return c
}

func (c comparison) modeChange(pair match) (change Change, moved bool) {
	old, now := c.old.Modes[pair.old], c.now.Modes[pair.now]
	change = c.change(now, nil, nil)
	causes := append(drawCauses(c.old, c.now, old, now), c.maskCauses(old, now)...)
	if len(causes) > 0 {
		change = c.firstMove(old, now)
	}
	effects := c.effectCauses(old, now)
	change.Causes = append(causes, effects...)
	if old.Name != now.Name {
		change.Was = old.Name
	}
	return change, change.Gained+change.Lost+len(effects) > 0 || slices.ContainsFunc(pairSites(old, now), sitePair.rewritten)
}

// firstMove finds the first step at which a mode's methods differ, for the mode
// as a whole or else at one of its sites.
func (c comparison) firstMove(old, now mode) Change {
	weights := [][2]float64{{old.largest(), now.largest()}}
	for _, pair := range pairSites(old, now) {
		if both := [2]float64{pair.old.Weight, pair.now.Weight}; !slices.Contains(weights, both) {
			weights = append(weights, both)
		}
	}
	for step := range max(c.old.steps(c.old.Modes...), c.now.steps(now)) {
		for _, weight := range weights {
			was, is := c.old.on(old, weight[0], step), c.now.on(now, weight[1], step)
			if slices.Equal(was, is) {
				continue
			}
			change := c.change(now, is.Minus(was), was.Minus(is))
			if c.now.Scheme == catalog.XXHash {
				change.Round = step
			} else if step > 0 {
				change.Level = fmt.Sprintf("%x", step)
			}
			return change
		}
	}
	return c.change(now, nil, nil)
}

func (c comparison) change(m mode, gained, lost coverage.Set) Change {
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
