// Package stable learns which parts of a program's output are the same in every
// good run, and checks other runs against those parts. It does no I/O.
//
// A Pattern starts as one run's Text. Each further good run can only loosen it,
// and loosens no more than that run calls for:
//
//   - A word or number that differs is no longer compared. The rest of its line still is.
//   - A line that one run lacks may be absent, or appear any number of times.
//   - Lines that changed places may do so again, within the stretch where they did.
//
// One thing is left out without having been seen to vary: a time or a date that falls
// within the first run. No label or unit makes a value noise.
//
// A text of up to 3,000 lines or 192 KiB is kept line by line, and a longer one as a
// sketch of bounded size. Patterns are stored, and refer to tokens by position, so the
// way that a line is split into tokens is part of the repro format.
package stable

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// A pattern keeps a text line by line up to these sizes.
	maxExactBytes = 192 << 10
	maxExactLines = 3000
	// A Text stays whole for longer, since a run may print more than the first did.
	maxWholeBytes = 1 << 20
	maxWholeLines = 20_000
	// A longer line is read in pieces of this size.
	maxLineBytes = 256 << 10
)

// Clock is when a run took place.
type Clock struct {
	Start   time.Time
	Longest time.Duration // the most that it can have lasted
}

// Text is what one run wrote to one stream or file. It takes a few megabytes at
// most, whatever is written to it, and may be shared once writing has ended.
type Text struct {
	clock Clock
	// pending is the whole text, or with a sketcher its unfinished last line.
	pending  []byte
	lines    int
	sketcher *sketcher
}

// NewText returns an empty text.
func NewText(clock Clock) *Text { return &Text{clock: clock} }

// Write adds to the text. It never fails.
func (t *Text) Write(p []byte) (int, error) {
	t.pending = append(t.pending, p...)
	if t.sketcher == nil {
		t.lines += bytes.Count(p, []byte("\n"))
		if len(t.pending) <= maxWholeBytes && t.lines <= maxWholeLines {
			return len(p), nil
		}
		t.sketcher = newSketcher(t.clock)
	}
	t.pending = append(t.pending[:0], t.sketcher.addLines(t.pending)...)
	return len(p), nil
}

func (t *Text) whole() bool { return t.sketcher == nil }

func (t *Text) short() bool {
	return t.whole() && len(t.pending) <= maxExactBytes && t.lines <= maxExactLines
}

// split returns the lines of a whole text. As the last is what follows the final
// line end, a missing line end is a difference.
func (t *Text) split() []line {
	var lines []line
	for text := range strings.SplitSeq(printable(t.pending), "\n") {
		lines = append(lines, readLine(text, t.clock, len(lines)+1))
	}
	return lines
}

// sketch returns the text's sketch, and the lines that are of a rare kind.
func (t *Text) sketch() (*sketch, []line) {
	if !t.whole() {
		return t.sketcher.finish(t.pending)
	}
	s := newSketcher(t.clock)
	return s.finish(s.addLines(t.pending))
}

// printable maps each byte that is not UTF-8 to a private character of its own,
// so that binary output survives JSON.
func printable(raw []byte) string {
	const privateUse = 0xF700
	if utf8.Valid(raw) {
		return string(raw)
	}
	var text strings.Builder
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 {
			r = privateUse + rune(raw[0])
		}
		text.WriteRune(r)
		raw = raw[size:]
	}
	return text.String()
}
