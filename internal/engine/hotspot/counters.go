package hotspot

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// counters are the entries of a saved performance data file.
type counters struct {
	numbers map[string]float64
	texts   map[string]string
}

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

// parseCounters reads as many entries as are whole.
func parseCounters(data []byte) counters {
	c := counters{map[string]float64{}, map[string]string{}}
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
	text := func(block []byte) string {
		before, _, _ := bytes.Cut(block, []byte{0})
		return string(before)
	}
	for rest := from(data, firstEntryAt); len(rest) >= entryHeaderSize; rest = from(rest, 0) {
		entry := rest[:len(rest)-len(from(rest, 0))]
		if len(entry) < entryHeaderSize {
			break
		}
		name, value := text(from(entry, entryNameAt)), from(entry, entryDataAt)
		if entry[entryTypeAt] == 'B' {
			c.texts[name] = text(value)
		} else if len(value) >= 8 {
			c.numbers[name] = float64(int64(order.Uint64(value)))
		}
	}
	return c
}

var (
	notWord = regexp.MustCompile(`\W+`)
	// collectorFamilies is keyed by the first word of the first collector's name.
	collectorFamilies = map[string]string{"Copy": "Serial", "PSScavenge": "Parallel", "Z": "ZGC"}
)

// addCounters sums the metrics of every JVM in a process tree.
func addCounters(paths []string, seen *trial.Observation) {
	sums := trial.Metrics{}
	var families []string
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		c := parseCounters(data)
		ticks := c.numbers["sun.os.hrt.frequency"]
		if ticks <= 0 {
			return
		}
		add := func(metric, counter string, unit float64) {
			if value, ok := c.numbers[counter]; ok {
				sums[metric] += value / unit
			}
		}
		add(trial.JITSeconds, "java.ci.totalTime", ticks)
		add(trial.CompiledMethods, "sun.ci.totalCompiles", 1)
		add(trial.CodeBytes, "sun.ci.nmethodCodeSize", 1)
		for i := range 4 {
			prefix := fmt.Sprintf("sun.gc.collector.%d.", i)
			name := c.texts[prefix+"name"]
			add(trial.GCCount, prefix+"invocations", 1)
			add(trial.GCCount+"_"+notWord.ReplaceAllString(strings.ToLower(name), "_"), prefix+"invocations", 1)
			add(trial.GCSeconds, prefix+"time", ticks)
		}
		// Before it had generations, ZGC used the third place alone.
		family, _, _ := strings.Cut(cmp.Or(c.texts["sun.gc.collector.0.name"], c.texts["sun.gc.collector.2.name"]), " ")
		if known, ok := collectorFamilies[family]; ok {
			family = known
		}
		families = append(families, family)
	}
	for name, sum := range sums {
		if _, own := seen.Metrics[name]; !own { // --metric wins
			seen.Metrics[name] = sum
		}
	}
	slices.Sort(families)
	seen.GC = strings.Join(slices.Compact(families), " and ")
}
