package catalog

import (
	"fmt"
	"strings"
)

// Scheme is a way to select modes for a method.
type Scheme string

// The schemes.
const (
	XXHash  Scheme = "xxhash"   // jitstress's own
	NameXor Scheme = "name-xor" // RyuJIT since .NET 8
	EnumXor Scheme = "enum-xor" // RyuJIT to .NET 7
)

// ParseScheme reads a scheme's name in any letter case.
func ParseScheme(name string) (Scheme, error) {
	switch scheme := Scheme(strings.ReplaceAll(strings.ToLower(name), "_", "-")); scheme {
	case XXHash, NameXor, EnumXor:
		return scheme, nil
	}
	return "", fmt.Errorf("unknown scheme %q; use %s, %s or %s", name, XXHash, NameXor, EnumXor)
}

// RyuJIT's enum has three members that are not modes.
const (
	enumPrefix = "STRESS_"
	noneMarker = "STRESS_NONE"
	varnMarker = "STRESS_COUNT_VARN"
	lastMarker = "STRESS_COUNT"
)

// EnumName spells a mode's name as RyuJIT's enum would.
func EnumName(name string) string {
	return enumPrefix + strings.TrimPrefix(name, enumPrefix)
}

func isMarker(name string) bool {
	return name == noneMarker || name == lastMarker || EnumName(name) == varnMarker
}

// number gives modes the values that RyuJIT's enum would, and drops the markers.
func number(listed []Mode) []Mode {
	first := 1
	if len(listed) > 0 && listed[0].Name == noneMarker {
		first = 0
	}
	var modes []Mode
	afterVarn := false
	for i, mode := range listed {
		mode.Enum, mode.AfterVarn = first+i, afterVarn
		afterVarn = afterVarn || EnumName(mode.Name) == varnMarker
		if !isMarker(mode.Name) {
			modes = append(modes, mode)
		}
	}
	return modes
}
