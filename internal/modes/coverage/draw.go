// Package coverage measures how a scheme spreads modes over a corpus: each
// mode's rate, how far pairs of modes are tied together, and how many rounds it
// takes for every method to meet every mode.
//
// Each mode's count is tested against its weight with the binomial distribution, and
// each pair's overlap against independence with the hypergeometric (Fisher's exact
// test). The tails are summed exactly, and one chance in a million is divided equally
// among them all (Bonferroni). So uniform, independent draws fail at most once in a
// million, for any weights and any number of methods and modes. The xor schemes round a
// fractional weight up, and the test of rates can report that.
//
// The figures count draws, so a mode counts as on where another masks it. A
// process-wide mode has one draw for all methods. It counts towards the rounds to cover,
// but has no rate or pair to test. Past 64 modes, sets are compared by a 64-bit hash.
package coverage

import (
	"fmt"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Draw is all that decides a selection, besides the modes and the methods.
type Draw struct {
	Scheme catalog.Scheme
	Seed   uint64 // for xxhash
	Level  uint32 // for the xor schemes: JitStress in round 0
	Round  uint64
}

// Settings is the environment of the xor schemes.
func (d Draw) Settings() ryujit.Settings {
	return ryujit.Settings{{Name: ryujit.Stress, Value: fmt.Sprintf("%x", d.Level)}}
}

// scheme is a Draw made ready for a list of modes.
type scheme interface {
	// key hashes a method's name.
	key(method string) uint64
	// block decides modes as selection.Table.Block does.
	block(key uint64, block int) uint64
	// share is the probability that a sound scheme turns a mode on.
	share(mode int) float64
	// firstRounds counts, for each round from 0, the methods that meet a mode
	// for the first time in it. The mode's weight is not 0.
	firstRounds(keys []uint64, mode int) []int
}

func (d Draw) prepare(modes []catalog.Mode) scheme {
	if d.Scheme != catalog.XXHash {
		return newXorScheme(modes, d)
	}
	s := xxhashScheme{seed: d.Seed}
	for _, mode := range modes {
		s.modes = append(s.modes, mode.Selection())
	}
	s.table = selection.NewTable(s.modes, d.Seed, d.Round)
	return s
}

type xxhashScheme struct {
	modes []selection.Mode
	seed  uint64
	table *selection.Table
}

func (xxhashScheme) key(method string) uint64             { return hash.MethodKey(method) }
func (s xxhashScheme) block(key uint64, block int) uint64 { return s.table.Block(key, block) }

func (s xxhashScheme) share(mode int) float64 {
	return float64(selection.WindowAt(s.modes[mode].Points, 0).Width) / (1 << 32)
}

// The first cycle's windows lie side by side, so a draw's place gives its round.
func (s xxhashScheme) firstRounds(keys []uint64, mode int) []int {
	points, modeKey := s.modes[mode].Points, hash.ModeKey(s.seed, 0, s.modes[mode].Key)
	width := selection.WindowAt(points, 0).Width
	counts := make([]int, selection.CycleLength(points))
	for _, key := range keys {
		counts[uint64(hash.Draw(key, modeKey))/width]++
	}
	return counts
}

// xorRounds ends at level 255. Levels 3 to 255 give a method every roll, and
// so every mode that has a weight.
const xorRounds = 254

type xorScheme struct {
	modes  []catalog.Mode
	table  *ryujit.Table
	rounds []*ryujit.Table
}

func newXorScheme(modes []catalog.Mode, d Draw) xorScheme {
	settings := d.Settings()
	s := xorScheme{modes: modes, table: ryujit.NewTable(modes, d.Scheme, settings, d.Round)}
	for round := range uint64(xorRounds) {
		s.rounds = append(s.rounds, ryujit.NewTable(modes, d.Scheme, settings, round))
	}
	return s
}

func (xorScheme) key(method string) uint64             { return uint64(ryujit.Hash(method)) }
func (s xorScheme) block(key uint64, block int) uint64 { return s.table.Block(uint32(key), block) }

func (s xorScheme) share(mode int) float64 {
	if s.table.Decide(ryujit.Method{}, mode).Step == ryujit.CheckAll {
		return 1
	}
	return s.modes[mode].Weight / 100
}

// Only one method of each class is followed through the rounds. Round 0 is
// decided for all of them, since its level may be past 255.
func (s xorScheme) firstRounds(keys []uint64, mode int) []int {
	var classes [ryujit.Classes]struct {
		waiting int32
		member  uint32
	}
	first := s.rounds[0]
	for _, key := range keys {
		var waits int32
		if !first.Enabled(uint32(key), mode) {
			waits = 1
		}
		class := &classes[first.Class(uint32(key), mode)]
		class.waiting, class.member = class.waiting+waits, uint32(key)
	}
	counts := make([]int, xorRounds)
	counts[0] = len(keys)
	for _, class := range classes[:] {
		if class.waiting == 0 {
			continue
		}
		round := 1
		for !s.rounds[round].Enabled(class.member, mode) {
			round++
		}
		counts[0] -= int(class.waiting)
		counts[round] += int(class.waiting)
	}
	return counts
}
