package selection

import "github.com/jitstress/jitstress/hash"

// BlockSize is the number of modes that one call of Table.Block decides.
const BlockSize = 64

// Mode is what the selection function needs to know of a mode.
type Mode struct {
	Name   string
	Key    string // the text that is hashed: the name, unless the mode was renamed
	Points int
}

// Table holds the keys and windows of a list of modes for one seed and round.
// It is immutable.
type Table struct {
	keys    []uint64
	windows []Window
	blocks  []block
}

// NewTable prepares modes for a seed and round.
func NewTable(modes []Mode, seed, round uint64) *Table {
	t := &Table{
		keys:    make([]uint64, len(modes)),
		windows: make([]Window, len(modes)),
		blocks:  make([]block, (len(modes)+BlockSize-1)/BlockSize),
	}
	for i, mode := range modes {
		t.windows[i] = WindowAt(mode.Points, round)
		t.keys[i] = hash.ModeKey(seed, t.windows[i].Cycle, mode.Key)
		t.blocks[i/BlockSize].add(t.keys[i], t.windows[i])
	}
	return t
}

// Enabled decides the mode at one index for a method.
func (t *Table) Enabled(methodKey uint64, mode int) bool {
	return t.windows[mode].Contains(hash.Draw(methodKey, t.keys[mode]))
}

// Block decides BlockSize modes at once: bit i is mode block*BlockSize + i.
// Bits past the last mode are 0.
func (t *Table) Block(methodKey uint64, block int) uint64 {
	if block >= len(t.blocks) {
		return 0
	}
	b := &t.blocks[block]
	return b.draw(spread(methodKey)) | b.always
}
