// Package selection decides which modes a method gets: by the draw against a
// sliding window, by rules that force or forbid, and by explicit pairs.
//
// A kernel decides 64 modes at once. The first step of XXH64's avalanche distributes
// over xor, so it is applied to each key once. Its last step leaves the upper half alone,
// so it is dropped, and the window is scaled by 2^32 in place of the final shift. That
// leaves an xor, two multiplications, a shift-and-xor and one comparison for each mode,
// with no branch.
//
// On amd64 the kernel is AVX-512 or AVX2 where the processor has one, and a property test
// holds both equal to the portable kernel and to the definition. The tag purego leaves the
// assembly out, and go generate writes it again.
package selection

import (
	"fmt"
	"math"
)

// FullPoints is a weight of 100%, in hundredths of a percent.
const FullPoints = 10000

// Points converts a weight in percent to hundredths of a percent.
func Points(weight float64) (int, error) {
	if !(weight >= 0 && weight <= 100) {
		return 0, fmt.Errorf("weight %v is not a percentage; use a number from 0 to 100", weight)
	}
	points := math.Round(weight * 100)
	if math.Abs(points-weight*100) > 1e-6 {
		return 0, fmt.Errorf("weight %v has more than two decimals; use %v", weight, max(points, 1)/100)
	}
	return int(points), nil
}

// CycleLength is the number of rounds in which a mode reaches every method.
// It is 0 for a mode that is always off.
func CycleLength(points int) uint64 {
	if points == 0 {
		return 0
	}
	return uint64((FullPoints + points - 1) / points)
}

// Window is the range of draws that turn a mode on in one round. It wraps
// around at 2^32.
type Window struct {
	Cycle uint64
	Start uint32
	Width uint64 // up to 2^32, at weight 100
}

// WindowAt places a mode's window for a round.
func WindowAt(points int, round uint64) Window {
	if points == 0 {
		return Window{}
	}
	width := (uint64(points)<<32 + FullPoints - 1) / FullPoints
	length := CycleLength(points)
	return Window{Cycle: round / length, Start: uint32(round % length * width), Width: width}
}

// Contains reports whether a draw turns the mode on.
func (w Window) Contains(draw uint32) bool {
	return uint64(draw-w.Start) < w.Width
}
