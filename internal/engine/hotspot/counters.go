package hotspot

import (
	"bytes"
	"encoding/binary"
	"os"

	"github.com/jitstress/jitstress/internal/trial"
)

// The layout of version 2, from the JVM's perfMemory.hpp.
const (
	prologueSize     = 32
	byteOrderAt      = 4
	firstEntryAt     = 24
	entryHeaderSize  = 20
	entryNameAt      = 4
	entryTypeAt      = 12
	entryDataAt      = 16
	perfDataMagic    = "\xca\xfe\xc0\xc0"
	littleEndianMark = 1
)

// parseCounters reads the numbers in a saved performance data file, as far as its entries are whole.
func parseCounters(data []byte) map[string]float64 {
	c := map[string]float64{}
	if len(data) < prologueSize || !bytes.HasPrefix(data, []byte(perfDataMagic)) {
		return c
	}
	var order binary.ByteOrder = binary.BigEndian
	if data[byteOrderAt] == littleEndianMark {
		order = binary.LittleEndian
	}
	from := func(block []byte, field int) []byte {
		return block[min(uint64(order.Uint32(block[field:])), uint64(len(block))):]
	}
	for rest := from(data, firstEntryAt); len(rest) >= entryHeaderSize; rest = from(rest, 0) {
		entry := rest[:len(rest)-len(from(rest, 0))]
		if len(entry) < entryHeaderSize {
			break
		}
		name, _, _ := bytes.Cut(from(entry, entryNameAt), []byte{0})
		if value := from(entry, entryDataAt); entry[entryTypeAt] == 'J' && len(value) >= 8 {
			c[string(name)] = float64(int64(order.Uint64(value)))
		}
	}
	return c
}

// jitMetrics sums the compilers' counters over JVMs. It is nil if one of them has none.
func jitMetrics(paths []string) trial.Metrics {
	sums := trial.Metrics{}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		c := parseCounters(data)
		ticks := c["sun.os.hrt.frequency"]
		if ticks <= 0 {
			return nil
		}
		add := func(metric, counter string, unit float64) {
			if value, ok := c[counter]; ok {
				sums[metric] += value / unit
			}
		}
		add(trial.JITSeconds, "java.ci.totalTime", ticks)
		add(trial.CompiledMethods, "sun.ci.totalCompiles", 1)
		add(trial.CodeBytes, "sun.ci.nmethodCodeSize", 1)
	}
	return sums
}
