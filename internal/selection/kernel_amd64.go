//go:build !purego

package selection

import "golang.org/x/sys/cpu"

//go:generate go run -C kernelgen . -out ../kernel_amd64.s -pkg selection

// vectorModes has a 32-bit lane for each mode, since AVX2 has no 64-bit
// multiplication. The generator in kernelgen relies on this layout.
type vectorModes [BlockSize / groupSize]struct {
	keyLow, keyHigh [groupSize]uint32
	// The start has its top bit flipped and the width is an int32 less 2^31, so
	// that AVX2's signed comparison orders them as unsigned.
	start, width [groupSize]uint32
}

func (v *vectorModes) set(i int, key uint64, window Window) {
	const top = 1 << 31
	group, lane := &v[i/groupSize], i%groupSize
	group.keyLow[lane], group.keyHigh[lane] = uint32(key), uint32(key>>32)
	group.start[lane], group.width[lane] = window.Start^top, uint32(window.Width)^top
}

func (b *block) draw(key uint64) uint64 {
	if !cpu.X86.HasAVX2 {
		return b.drawPortable(key)
	}
	// With its top bit flipped, the zero of an unused lane is half a window.
	return drawAVX2(&b.vector, b.groups(), key) & (1<<b.count - 1)
}

// drawAVX2 is the twin of drawPortable. It needs at least one group.
//
//go:noescape
func drawAVX2(modes *vectorModes, groups int, key uint64) uint64
