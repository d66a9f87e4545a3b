package selection

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/hash"
)

func numberedModes(points []int) []Mode {
	modes := make([]Mode, len(points))
	for i := range modes {
		modes[i] = Mode{Name: strconv.Itoa(i), Key: strconv.Itoa(i), Points: points[i]}
	}
	return modes
}

// checkKernels holds this machine's kernel and the portable one to the definition.
func checkKernels(t rapid.TB, table *Table, methodKey uint64) {
	want := make([]uint64, len(table.blocks)+1)
	for mode := range table.keys {
		if table.Enabled(methodKey, mode) {
			want[mode/BlockSize] |= 1 << (mode % BlockSize)
		}
	}
	for i := range want {
		if got := table.Block(methodKey, i); got != want[i] {
			t.Fatalf("key %x, block %d: got %064b, want %064b", methodKey, i, got, want[i])
		}
	}
	for i := range table.blocks {
		if got := table.blocks[i].drawPortable(spread(methodKey)) | table.blocks[i].always; got != want[i] {
			t.Fatalf("key %x, portable block %d: got %064b, want %064b", methodKey, i, got, want[i])
		}
	}
}

func TestKernelsAgreeWithTheDefinition(t *testing.T) {
	points := rapid.OneOf(rapid.IntRange(0, FullPoints), rapid.SampledFrom([]int{0, 5000, FullPoints}))
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(0, 3*BlockSize).Draw(t, "count")
		modes := numberedModes(rapid.SliceOfN(points, count, count).Draw(t, "points"))
		table := NewTable(modes, rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "round"))
		for i := range 100 {
			checkKernels(t, table, hash.MethodKey(strconv.Itoa(i)))
		}
	})
}

// Random keys land on a window's edge once in 2^32, so these windows are built around the draw.
func TestKernelsAtTheEdgesOfAWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		methodKey, modeKey := rapid.Uint64().Draw(t, "method"), rapid.Uint64().Draw(t, "mode")
		table := &Table{blocks: make([]block, 1)}
		for _, width := range []uint64{0, 1, 2, 1<<31 - 1, 1 << 31, 1<<31 + 1, 1<<32 - 1, 1 << 32} {
			for _, before := range []uint64{0, 1, width - 1, width, width + 1, 1<<32 - 1} {
				window := Window{Start: hash.Draw(methodKey, modeKey) - uint32(before), Width: width}
				table.keys, table.windows = append(table.keys, modeKey), append(table.windows, window)
				table.blocks[0].add(modeKey, window)
			}
		}
		checkKernels(t, table, methodKey)
	})
}

func BenchmarkBlock(b *testing.B) {
	points := make([]int, BlockSize)
	for i := range points {
		points[i] = 150 * i
	}
	table := NewTable(numberedModes(points), 1, 0)
	b.Run("best", func(b *testing.B) {
		for key := uint64(0); b.Loop(); key++ {
			table.Block(key, 0)
		}
	})
	b.Run("portable", func(b *testing.B) {
		for key := uint64(0); b.Loop(); key++ {
			table.blocks[0].drawPortable(key)
		}
	})
}
