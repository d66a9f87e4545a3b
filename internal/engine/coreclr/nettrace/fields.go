package nettrace

import (
	"encoding/binary"
	"unicode/utf16"
)

// Fields reads little-endian values in turn. Past its end they are zero.
type Fields struct {
	rest  []byte
	short bool
}

func (f *Fields) next(n int) []byte {
	if n < 0 || n > len(f.rest) {
		f.rest, f.short = nil, true
		return make([]byte, 8)
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

// Skip passes over n bytes.
func (f *Fields) Skip(n int) *Fields {
	f.next(n)
	return f
}

// Byte reads one byte.
func (f *Fields) Byte() byte { return f.next(1)[0] }

// Uint16 reads two bytes.
func (f *Fields) Uint16() uint16 { return binary.LittleEndian.Uint16(f.next(2)) }

// Uint32 reads four bytes.
func (f *Fields) Uint32() uint32 { return binary.LittleEndian.Uint32(f.next(4)) }

// Uint64 reads eight bytes.
func (f *Fields) Uint64() uint64 { return binary.LittleEndian.Uint64(f.next(8)) }

// Text reads UTF-16 up to its NUL.
func (f *Fields) Text() string {
	var units []uint16
	for unit := f.Uint16(); unit != 0; unit = f.Uint16() {
		units = append(units, unit)
	}
	return string(utf16.Decode(units))
}

func (f *Fields) varint() uint64 {
	value, n := binary.Uvarint(f.rest)
	if n == 0 {
		n = -1 // there were too few bytes
	}
	f.next(n)
	return value
}
