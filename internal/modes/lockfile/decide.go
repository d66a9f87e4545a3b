package lockfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// lastLevel is enough for every method to take every roll.
const lastLevel = 255

// side makes one lock's decisions over a list of methods. A step is a round under
// xxhash. Under the xor schemes it is a level, and step 0 is the lock's own.
type side struct {
	*Lock
	draw coverage.Draw
	keys []uint64 // by method
}

func newSide(l *Lock, methods []string) side {
	s := side{Lock: l, draw: l.Draw()}
	for _, method := range methods {
		s.keys = append(s.keys, s.key(l.Names.Apply(method)))
	}
	return s
}

func (s side) key(method string) uint64 {
	if s.Scheme == catalog.XXHash {
		return hash.MethodKey(method)
	}
	return uint64(ryujit.Hash(method))
}

// steps is the length of a default sweep of some of the lock's modes.
func (s side) steps(modes ...mode) int {
	switch {
	case s.isOlder():
		return 1
	case s.Scheme != catalog.XXHash:
		return lastLevel + 1
	case s.Rounds > 0:
		return s.Rounds
	}
	steps := 1
	for _, m := range modes {
		steps = max(steps, int(selection.CycleLength(m.at(m.Weight).Selection().Points)))
	}
	return steps
}

func (s side) level(step int) uint32 {
	if step == 0 {
		return s.draw.Level
	}
	return uint32(step)
}

// roundsOf lists the rounds in which the schedule has a mode.
func (s side) roundsOf(m mode) []string { return strings.Fields(s.Schedule[m.hashedName()]) }

// on is the methods that get a mode at a site of some weight, after masks.
func (s side) on(m mode, weight float64, step int) coverage.Set {
	set := s.drawn(m, weight, step)
	for _, name := range m.MaskedBy {
		if masker, found := s.find(name); found && set.Len() > 0 {
			set = set.Minus(s.drawn(masker, masker.Weight, step))
		}
	}
	return set
}

func (s side) drawn(m mode, weight float64, step int) coverage.Set {
	const wordSize = 64
	set := make(coverage.Set, (len(s.keys)+wordSize-1)/wordSize)
	if weight == 0 || s.Rounds > 0 && !slices.Contains(s.roundsOf(m), strconv.Itoa(step)) {
		return set
	}
	if s.Rounds > 0 && (m.Process || slices.Contains(m.Everywhere, uint64(step))) {
		weight = 100
	}
	enabled, processKey := s.decider(m.at(weight), step), s.key("")
	for i, key := range s.keys {
		if m.Process {
			key = processKey
		}
		if enabled(key) {
			set[i/wordSize] |= 1 << (i % wordSize)
		}
	}
	return set
}

func (s side) decider(m catalog.Mode, step int) func(key uint64) bool {
	if s.Scheme != catalog.XXHash {
		table := ryujit.NewTable([]catalog.Mode{m}, s.Scheme, coverage.Draw{Level: s.level(step)}.Settings(), 0)
		return func(key uint64) bool { return table.Enabled(uint32(key), 0) }
	}
	window := selection.WindowAt(m.Selection().Points, uint64(step))
	modeKey := hash.ModeKey(s.draw.Seed, window.Cycle, m.HashedName())
	return func(key uint64) bool { return window.Contains(hash.Draw(key, modeKey)) }
}
