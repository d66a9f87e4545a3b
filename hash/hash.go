// Package hash is the frozen mixing function behind every stress decision.
//
// A method and a mode are each hashed by name, so neither depends on a place
// in any list, and the two keys are mixed after they are combined, so no two
// modes are tied together. The results never change between releases.
package hash

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// MethodKey hashes a method's name. Process-wide modes use the empty name.
func MethodKey(method string) uint64 {
	return xxhash.Sum64String(method)
}

// ModeKey hashes a mode's name for one seed and one cycle of rounds.
func ModeKey(seed, cycle uint64, mode string) uint64 {
	input := make([]byte, 0, 128)
	input = binary.LittleEndian.AppendUint64(input, seed)
	input = binary.LittleEndian.AppendUint64(input, cycle)
	return xxhash.Sum64(append(input, mode...))
}

// ValueKey hashes a mode's name for its values in one seed and round. The last
// byte, which no name has, keeps it apart from every ModeKey.
func ValueKey(seed, round uint64, mode string) uint64 {
	return ModeKey(seed, round, mode+"\x00")
}

// Draw is the uniform number that decides one mode for one method: the upper
// half of XXH64's final mixing step over the two keys.
func Draw(methodKey, modeKey uint64) uint32 {
	// XXH64 ends with h ^= h >> 32, which leaves the upper half as it is.
	return uint32(mix(methodKey^modeKey) >> 32)
}

// Value is the number that one mode has for one method: XXH64's final mixing
// step over the two keys.
func Value(methodKey, valueKey uint64) uint64 {
	h := mix(methodKey ^ valueKey)
	return h ^ h>>32
}

func mix(h uint64) uint64 {
	h ^= h >> 33
	h *= 0xC2B2AE3D27D4EB4F
	h ^= h >> 29
	return h * 0x165667B19E3779F9
}
