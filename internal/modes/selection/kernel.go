package selection

import "math/bits"

// The multipliers of hash.Draw, which the kernels compute for a block of modes.
const (
	firstMultiplier  = 0xC2B2AE3D27D4EB4F
	secondMultiplier = 0x165667B19E3779F9
)

// block holds up to BlockSize modes as the kernels read them. An unused place
// has an empty window.
type block struct {
	wide   wideModes
	narrow narrowModes
	count  int
	always uint64 // modes of weight 100, whose width does not fit a kernel's words
}

// wideModes has windows scaled by 2^32, so that a draw needs no last shift.
// The generator in kernelgen relies on this layout.
type wideModes struct{ key, start, width [BlockSize]uint64 }

// spread is the first step of hash.Draw. It distributes over the xor of two
// keys, so it is done once for each key, not once for each pair.
func spread(key uint64) uint64 { return key ^ key>>33 }

func (b *block) add(key uint64, window Window) {
	i := b.count
	b.count++
	b.always |= window.Width >> 32 << i
	b.wide.key[i], b.wide.start[i], b.wide.width[i] = spread(key), uint64(window.Start)<<32, window.Width<<32
	b.narrow.set(i, spread(key), window)
}

// drawPortable decides the block's windows for a spread method key. Two modes
// a step halve the counting; with more, the compiler runs out of registers.
func (b *block) drawPortable(key uint64) (on uint64) {
	for i := (b.count-1)&(BlockSize-1) | 1; i > 0; i -= 2 { // the mask rules out bounds checks
		on = b.wide.shiftInto(on, key, i)
		on = b.wide.shiftInto(on, key, i-1)
	}
	return on
}

// shiftInto appends a mode's decision to on. The borrow of a subtraction is
// the comparison without a branch, which no processor could predict.
func (m *wideModes) shiftInto(on, key uint64, i int) uint64 {
	h := (key ^ m.key[i]) * firstMultiplier
	_, inside := bits.Sub64((h^h>>29)*secondMultiplier-m.start[i], m.width[i], 0)
	on, _ = bits.Add64(on, on, inside)
	return on
}
