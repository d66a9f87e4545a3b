package coverage

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"runtime"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

const wordSize = 64

// Set is a set of methods, as one bit for each place in a corpus.
type Set []uint64

// Len is the number of methods in the set.
func (s Set) Len() int { return s.shared(s) }

// All yields the places of the set's methods, in order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*wordSize + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Minus returns the methods that another set of the same corpus lacks.
func (s Set) Minus(other Set) Set {
	rest := make(Set, len(s))
	for i, word := range s {
		rest[i] = word &^ other[i]
	}
	return rest
}

func (s Set) shared(other Set) int {
	count := 0
	for i, word := range other[:len(s)] {
		count += bits.OnesCount64(word & s[i])
	}
	return count
}

// Select returns the set of methods that each mode is on for. That of a
// process-wide mode holds all of them or none.
func Select(methods []string, modes []catalog.Mode, draw Draw) []Set {
	s := draw.prepare(modes)
	sets, _ := decide(s, keysOf(s, methods), modes)
	return sets
}

func keysOf(s scheme, methods []string) []uint64 {
	keys := make([]uint64, len(methods))
	inParallel(len(methods), func(i int) { keys[i] = s.key(methods[i]) })
	return keys
}

// decide also returns each method's combination of modes, which past
// selection.BlockSize modes is hashed to fit.
func decide(s scheme, keys []uint64, modes []catalog.Mode) (sets []Set, combinations []uint64) {
	words := (len(keys) + wordSize - 1) / wordSize
	combinations = make([]uint64, len(keys))
	for first := 0; first < len(modes); first += selection.BlockSize {
		block := first / selection.BlockSize
		var processWide uint64
		for i, mode := range modes[first:min(first+selection.BlockSize, len(modes))] {
			sets = append(sets, make(Set, words))
			if mode.Scope == catalog.ProcessWide {
				processWide |= 1 << i
			}
		}
		processOn := s.block(s.key(""), block) & processWide
		inParallel(words, func(word int) {
			var tile [selection.BlockSize]uint64
			for i := word * wordSize; i < min((word+1)*wordSize, len(keys)); i++ {
				on := s.block(keys[i], block)&^processWide | processOn
				combinations[i] = scramble(combinations[i]) ^ on
				for ; on != 0; on &= on - 1 {
					tile[bits.TrailingZeros64(on)] |= 1 << (i % wordSize)
				}
			}
			for mode, set := range sets[first:] {
				set[word] = tile[mode]
			}
		})
	}
	return sets, combinations
}

func scramble(word uint64) uint64 {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], word)
	return xxhash.Sum64(bytes[:])
}

// inParallel calls work for 0 to n-1, with one stretch of them on each core.
func inParallel(n int, work func(i int)) {
	var group sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		group.Go(func() {
			for i := n * core / cores; i < n*(core+1)/cores; i++ {
				work(i)
			}
		})
	}
	group.Wait()
}
