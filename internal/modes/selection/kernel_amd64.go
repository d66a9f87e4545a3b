//go:build !purego

package selection

import "golang.org/x/sys/cpu"

//go:generate go run -C kernelgen . -out ../kernel_amd64.s -pkg selection

// groupSize is the number of modes that a vector kernel decides in one step.
const groupSize = 8

// narrowModes has a 32-bit lane for each mode, since AVX2 has no 64-bit
// multiplication. The generator in kernelgen relies on this layout.
type narrowModes [BlockSize / groupSize]struct {
	keyLow, keyHigh [groupSize]uint32
	// The start has its top bit flipped and the width is an int32 less 2^31, so
	// that AVX2's signed comparison orders them as unsigned.
	start, width [groupSize]uint32
}

func (v *narrowModes) set(i int, key uint64, window Window) {
	const top = 1 << 31
	group, lane := &v[i/groupSize], i%groupSize
	group.keyLow[lane], group.keyHigh[lane] = uint32(key), uint32(key>>32)
	group.start[lane], group.width[lane] = window.Start^top, uint32(window.Width)^top
}

func (b *block) draw(key uint64) uint64 {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return drawAVX512(&b.wide, key)
	case cpu.X86.HasAVX2:
		// With its top bit flipped, the zero of an unused lane is half a window.
		return drawAVX2(&b.narrow, (b.count+groupSize-1)/groupSize, key) & (1<<b.count - 1)
	}
	return b.drawPortable(key)
}

// drawAVX512 is a twin of drawPortable.
//
//go:noescape
func drawAVX512(modes *wideModes, key uint64) uint64

// drawAVX2 is a twin of drawPortable. It needs at least one group.
//
//go:noescape
func drawAVX2(modes *narrowModes, groups int, key uint64) uint64
