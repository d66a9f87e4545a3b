package selection

import "math/bits"

// The multipliers of hash.Draw, which the kernels compute for a block of modes.
const (
	firstMultiplier  = 0xC2B2AE3D27D4EB4F
	secondMultiplier = 0x165667B19E3779F9
)

// groupSize is the number of modes that a kernel decides in one step.
const groupSize = 8

// block holds up to BlockSize modes as the kernels read them. An unused place
// has an empty window.
type block struct {
	count  int
	always uint64 // modes of weight 100, whose width does not fit a kernel's words
	scalar [BlockSize / groupSize][groupSize]scalarMode
	vector vectorModes
}

// scalarMode has its window scaled by 2^32, so that a draw needs no last shift.
type scalarMode struct{ key, start, width uint64 }

// spread is the first step of hash.Draw. It distributes over the xor of two
// keys, so it is done once for each key, not once for each pair.
func spread(key uint64) uint64 { return key ^ key>>33 }

func (b *block) add(key uint64, window Window) {
	i := b.count
	b.count++
	b.always |= window.Width >> 32 << i
	b.scalar[i/groupSize][i%groupSize] = scalarMode{spread(key), uint64(window.Start) << 32, window.Width << 32}
	b.vector.set(i, spread(key), window)
}

func (b *block) groups() int { return (b.count + groupSize - 1) / groupSize }

// drawPortable decides the block's windows for a spread method key.
func (b *block) drawPortable(key uint64) uint64 {
	var on uint64
	groups := b.scalar[:b.groups()]
	for i := len(groups) - 1; i >= 0; i-- {
		// Unrolled, since the compiler will not, and counting is a fifth of the work.
		g := &groups[i]
		on = g[7].shiftInto(on, key)
		on = g[6].shiftInto(on, key)
		on = g[5].shiftInto(on, key)
		on = g[4].shiftInto(on, key)
		on = g[3].shiftInto(on, key)
		on = g[2].shiftInto(on, key)
		on = g[1].shiftInto(on, key)
		on = g[0].shiftInto(on, key)
	}
	return on
}

// shiftInto appends the mode's decision to on. The borrow of a subtraction is
// the comparison without a branch, which no processor could predict.
func (m *scalarMode) shiftInto(on, key uint64) uint64 {
	h := (key ^ m.key) * firstMultiplier
	_, inside := bits.Sub64((h^h>>29)*secondMultiplier-m.start, m.width, 0)
	on, _ = bits.Add64(on, on, inside)
	return on
}
