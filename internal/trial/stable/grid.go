package stable

import (
	"encoding/binary"
	"slices"
)

const (
	gridRows, gridWidth = 4, 256
	gridCells           = gridRows * gridWidth
	cellBytes           = 4
	// What varies in new places this often has no fixed place.
	mostGridLessons = 3
)

// grid sums the tokens of a long text. A token's place picks one cell in each row, and
// a cell that varies is struck out. A token is still compared while one of its cells is
// left, so ten tokens that vary hide about two in a million of the others.
type grid struct {
	// Cells has zero for a cell that is struck out.
	Cells   []byte `json:"cells"`
	Lessons int    `json:"lessons,omitempty"`
	timed   []int  // the cells that hold a reading of the clock
}

type gridder struct {
	sums  [gridCells]uint32
	timed [gridCells]bool
}

func (g *gridder) add(line, at int, hash uint64, timed bool) {
	const oddMultiplier = 0x9E3779B97F4A7C15
	place := (uint64(line)<<20 + uint64(at)) * oddMultiplier
	place = (place ^ place>>32) * oddMultiplier
	for row := range gridRows {
		cell := row*gridWidth + int(place>>(56-8*row))%gridWidth
		g.sums[cell] += uint32(hash * (place | 1) >> 32)
		g.timed[cell] = g.timed[cell] || timed
	}
}

func (g *gridder) finish() *grid {
	finished := &grid{}
	for cell, sum := range g.sums {
		finished.Cells = binary.LittleEndian.AppendUint32(finished.Cells, sum|1)
		if g.timed[cell] {
			finished.timed = append(finished.timed, cell)
		}
	}
	return finished
}

func (g *grid) cell(at int) uint32 { return binary.LittleEndian.Uint32(g.Cells[at*cellBytes:]) }

// without strikes cells out. If that is half of them, whole columns vary, and it returns nil.
func (g *grid) without(cells []int) *grid {
	if 2*len(cells) > gridCells {
		return nil
	}
	left := &grid{Cells: slices.Clone(g.Cells), Lessons: g.Lessons}
	for _, at := range cells {
		clear(left.Cells[at*cellBytes:][:cellBytes])
	}
	return left
}

// common returns what a learnt grid shares with another text's: g itself, if that is all of it.
func (g *grid) common(seen *grid) *grid {
	if g == nil || len(g.Cells) != len(seen.Cells) {
		return g
	}
	var differing []int
	for at := range gridCells {
		if g.cell(at) != 0 && g.cell(at) != seen.cell(at) {
			differing = append(differing, at)
		}
	}
	if len(differing) == 0 {
		return g
	}
	left := g.without(differing)
	if left == nil || g.Lessons == mostGridLessons {
		return nil
	}
	left.Lessons++
	return left
}
