// Package stable learns which parts of a program's output are the same in every
// good run, and checks other runs against those parts. It does no I/O.
//
// A Pattern starts as one run's Text. Each further good run can only loosen it,
// and loosens no more than that run calls for:
//
//   - A word or number that differs is no longer compared. The rest of its line,
//     and the same place in other lines, still are.
//   - A line that one run lacks may be absent, or appear any number of times.
//   - Lines that changed places may come in any order, but must all be there.
//
// A few runs can agree by luck, so two things are left out without having been
// seen to vary: a reading of the run's own clock, and a duration that fits in the
// run. A date in another week, or "90 s" in a run of one second, is an answer.
//
// A short text is kept line by line. A long one is kept as a sketch of bounded
// size, which learns the same things for each kind of line, not for each line.
//
// Patterns are stored, and refer to tokens by position. The way that a line is
// split into tokens is therefore part of the repro format.
//
// A text is short up to 3,000 lines or 192 KiB. In a long one, a number that varies in
// one line of a kind is ignored in all of them, and a mismatch names the kind of line and
// not its number. Rare lines, such as a closing checksum, are still compared one by one.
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
	Start time.Time
	// Longest is the most time that the run can have measured: its elapsed time,
	// or its CPU time if that is more.
	Longest time.Duration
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
