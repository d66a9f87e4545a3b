package hash_test

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/hash"
)

func Example() {
	method := hash.MethodKey("")
	mode := hash.ModeKey(1, 0, "no-inline")
	fmt.Printf("method %016x, draw %08x\n", method, hash.Draw(method, mode))
	// Output: method ef46db3751d8e999, draw 740150c4
}

// XXH64 of no input is its final mixing step applied to the seed plus a
// constant, which gives an independent copy of that step.
func TestDrawIsTheFinalStepOfXXH64(t *testing.T) {
	const prime5 = 0x27D4EB2F165667C5
	rapid.Check(t, func(t *rapid.T) {
		method, mode := rapid.Uint64().Draw(t, "method"), rapid.Uint64().Draw(t, "mode")
		want := uint32(xxhash.NewWithSeed((method^mode)-prime5).Sum64() >> 32)
		if got := hash.Draw(method, mode); got != want {
			t.Fatalf("got %08x, want %08x", got, want)
		}
	})
}

func TestModeKeyHashesNamesOfAnyLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prefix := rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "seed and cycle")
		name := fmt.Sprintf("%*s", rapid.IntRange(0, 300).Draw(t, "length"), "m")
		got := hash.ModeKey(binary.LittleEndian.Uint64(prefix), binary.LittleEndian.Uint64(prefix[8:]), name)
		if want := xxhash.Sum64(append(prefix, name...)); got != want {
			t.Fatalf("got %016x, want %016x", got, want)
		}
	})
}
