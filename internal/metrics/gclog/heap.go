package gclog

import (
	"regexp"
	"strings"
)

// heapUse finds what was allocated, as what the collections freed and what was in use
// at the exit. G1 and ZGC log whole megabytes, so each collection may be off by one.
type heapUse struct {
	freed, atExit     float64
	sawFreed, sawExit bool
}

const size = `(\d+[BKMG])`

var (
	// generationUse is under gc+heap for Serial and Parallel. Before JDK 15, it had no first capacity.
	generationUse = regexp.MustCompile(`^(?:DefNew|Tenured|PSYoungGen|ParOldGen): ` + size + `(?:\(\w+\))?->` + size)
	pauseUse      = regexp.MustCompile(`^Pause .* ` + size + `->` + size)
	// reclaimed is a row of ZGC's table under gc+heap, whose last figure is that of the cycle's end.
	reclaimed = regexp.MustCompile(`^ *Reclaimed:.* ` + size + ` \(`)
	// collectable is under gc+ergo for Shenandoah, whose sizes before and after also count what it copied.
	collectable = regexp.MustCompile(`^Collectable Garbage: ` + size)
	exitUse     = regexp.MustCompile(`^ +(?:ZHeap +|.* total .*, )used ` + size + `|^ .* committed, ` + size + ` used$`)
)

func (h *heapUse) readCollection(collector, text string) {
	pattern := generationUse
	switch {
	case collector == g1, collector == shenandoah && strings.HasPrefix(text, "Pause Full"):
		pattern = pauseUse
	case collector == shenandoah:
		pattern = collectable
	case collector == zgc:
		pattern = reclaimed
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return
	}
	h.freed += bytesIn(match[1])
	if len(match) > 2 {
		h.freed -= bytesIn(match[2])
	}
	h.sawFreed = true
}

func (h *heapUse) readExit(line string) {
	if match := exitUse.FindStringSubmatch(line); match != nil {
		h.atExit += bytesIn(match[1] + match[2])
		h.sawExit = true
	}
}

func (h *heapUse) allocated(collector string, collections float64) (bytes float64, known bool) {
	bytes = h.freed + h.atExit
	// Each cycle of ZGC's gives up pages that are partly full. That must be a small share.
	const lostInACycle = 4 << 20
	if collector == zgc && collections*lostInACycle > bytes/10 {
		return 0, false
	}
	return bytes, h.sawExit && (h.sawFreed || collections == 0)
}

func bytesIn(size string) float64 {
	last := len(size) - 1
	number, _ := decimal(size[:last])
	return number * float64(int64(1)<<(10*strings.IndexByte("BKMG", size[last])))
}
