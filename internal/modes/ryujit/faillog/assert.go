package faillog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

const (
	// maxAssert bounds the text of one assert. The longest real names have a few thousand bytes.
	maxAssert = 32 << 10
	// maxWraps bounds the lines of one assert.
	maxWraps = 64
)

// Assert is what the JIT prints as
//
//	Assertion failed 'Condition' in 'Method' during 'Phase' (IL size 12; hash 0xHash; Tier)
//
// Older JITs print less, and people quote less.
type Assert struct {
	Condition, Method, Phase, Hash, Tier string
	Complete                             bool // it runs to the IL size
}

// assertScanner gathers an assert from the lines over which it was wrapped.
type assertScanner struct {
	found func(line int, assert Assert)

	first  int    // the line on which the pending text starts; 0 if there is none
	margin string // the marks, such as > or //, that start each of its lines
	lines  int
	text   string // with \n at each wrap
	tight  string // the text squeezed, once it has wrapped
}

var (
	openers   = []string{"Assertion failed", "Assert failure", "<ASSERT>"}
	timestamp = regexp.MustCompile(`\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d+)?Z?\]?`)
	margin    = regexp.MustCompile(`^(?:\s*(?:>|//|#+ |ILC: |\d+>))*`)
)

func withoutTimestamps(line string) string {
	if strings.Count(line, ":") >= 2 {
		line = timestamp.ReplaceAllLiteralString(line, "")
	}
	return strings.TrimSpace(line)
}

// opening finds where an assert may start. A wrap can cut its first words.
func opening(line string) int {
	if strings.Contains(line, "Assert") || strings.Contains(line, "<ASSERT>") {
		for _, opener := range openers {
			if at := strings.Index(line, opener); at >= 0 {
				return at
			}
		}
	}
	if at := strings.LastIndexByte(line, 'A'); at >= 0 && strings.HasPrefix(openers[0], strings.TrimSpace(line[at:])) {
		return at
	}
	return -1
}

// readLine passes on the text that is not part of an assert, in its order
// among the asserts: a condition may name a setting.
func (s *assertScanner) readLine(number int, line string, other func(number int, text string)) {
	if s.first > 0 && s.continuesWith(line) {
		other(number, line)
		return
	}
	head := line[:min(len(line), 80)]
	for at := opening(line); at >= 0; at = opening(line) {
		other(number, line[:at])
		line = line[at:]
		text := line[:min(len(line), maxAssert)]
		if next := strings.Index(text[1:], openers[0]); next >= 0 {
			text = text[:next+1]
		}
		s.first, s.lines, s.text = number, 1, text
		rest, done := s.report(false)
		line = line[len(text)-len(rest):]
		if !done && line == "" {
			s.text, s.tight = strings.TrimSpace(text), squeeze(text).text
			s.margin = margin.FindString(withoutTimestamps(head))
			return
		}
		s.flush()
	}
	other(number, line)
}

// continuesWith adds a line to the pending text, as far as another assert or
// the limit, and reports whether the text is still pending.
func (s *assertScanner) continuesWith(line string) bool {
	part := line[:min(len(line), max(0, maxAssert-len(s.text)))]
	for _, opener := range openers {
		part, _, _ = strings.Cut(part, opener)
	}
	whole := len(part) == len(line)
	part = withoutTimestamps(part)
	for mark := range strings.FieldsSeq(s.margin) {
		part = strings.TrimSpace(strings.TrimPrefix(part, mark))
	}
	s.text += "\n" + part
	s.tight += squeeze(part).text
	s.lines++
	if !whole || s.lines == maxWraps || !s.unfinished() {
		s.flush()
	}
	return s.first > 0
}

// unfinished reports whether more lines could complete the pending text.
func (s *assertScanner) unfinished() bool {
	_, after, found := strings.Cut(s.tight, "Assertionfailed")
	if !found {
		return s.lines < 6
	}
	_, after, found = strings.Cut(after, "'in'")
	if !found || !strings.Contains(after, "'") {
		return !strings.HasSuffix(s.text, "\n\n")
	}
	if _, tail, sized := strings.Cut(after, "'(ILsize"); sized {
		return !strings.Contains(tail, ")") && len(tail) < 80
	}
	if _, phase, during := strings.Cut(after, "'during'"); during {
		after = phase
	}
	_, after, _ = strings.Cut(after, "'")
	return strings.HasPrefix("during'", after) || strings.HasPrefix("(ILsize", after)
}

// flush reports as much of an assert as the pending text holds.
func (s *assertScanner) flush() {
	if s.first > 0 {
		s.report(true)
	}
	s.first = 0
}

func (s *assertScanner) report(partial bool) (rest string, done bool) {
	assert, rest := parseAssert(s.text)
	if assert.Method == "" || !assert.Complete && !partial {
		return "", false
	}
	s.found(s.first, assert)
	s.first = 0
	return rest, true
}

// squeezed is text without its white space, in which words are found wherever
// a line was wrapped.
type squeezed struct {
	text, original string
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func squeeze(original string) squeezed {
	text := make([]byte, 0, len(original))
	for i := range len(original) {
		if !isBlank(original[i]) {
			text = append(text, original[i])
		}
	}
	return squeezed{string(text), original}
}

// place is where a byte of the squeezed text stands in the original.
func (s squeezed) place(offset int) int {
	for i := range len(s.original) {
		if isBlank(s.original[i]) {
			continue
		}
		offset--
		if offset < 0 {
			return i
		}
	}
	return len(s.original)
}

func (s squeezed) between(from, to int) string {
	return strings.TrimSpace(s.original[s.place(from):s.place(to)])
}

var assertTail = regexp.MustCompile(`^'\(ILsize\d+(?:[;,]hash0x([0-9a-fA-F]{1,8}))?(?:;([\w+,-]{1,60}))?(\))?`)

func parseAssert(text string) (assert Assert, rest string) {
	s := squeeze(text)
	start, in := strings.Index(s.text, "Assertionfailed"), strings.Index(s.text, "'in'")
	start += len("Assertionfailed")
	if start < len("Assertionfailed") || in < start {
		return Assert{}, ""
	}
	name := in + len("'in'")
	// A name may hold a quote, as F#'s f' does, so look for what follows it.
	end := strings.Index(s.text[name:], "'(ILsize")
	nameEnd := strings.Index(s.text[name:], "'during'")
	if nameEnd < 0 || end >= 0 && end < nameEnd {
		nameEnd = end
	} else if length := strings.IndexByte(s.text[name+nameEnd+len("'during'"):], '\''); length >= 0 {
		phase := name + nameEnd + len("'during'")
		assert.Phase = strings.ReplaceAll(s.between(phase, phase+length), "\n", " ")
	}
	if nameEnd < 0 {
		nameEnd = strings.IndexByte(s.text[name:], '\'')
	}
	if nameEnd < 0 || !strings.Contains(s.text[name:name+nameEnd], ":") {
		return Assert{}, ""
	}
	if tail := assertTail.FindStringSubmatch(s.text[name+max(end, 0):]); tail != nil {
		assert.Complete, rest = tail[3] != "", text[s.place(name+end+len(tail[0])):]
		if assert.Complete || len(tail[1]) == 8 {
			assert.Hash, assert.Tier = strings.ToLower(tail[1]), tail[2]
		}
	}
	if assert.Hash != "" {
		assert.Hash = fmt.Sprintf("%08s", assert.Hash)
	}
	assert.Condition = strings.ReplaceAll(strings.TrimLeft(s.between(start, in), ": '"), "\n", " ")
	assert.Method = unwrapName(s.between(name, name+nameEnd), assert.Hash)
	return assert.detached(), rest
}

// unwrapName joins a name's lines. Names seldom hold spaces, but where the
// logged hash shows that a wrap took the place of one, it is put back.
func unwrapName(wrapped, hash string) string {
	joined := strings.ReplaceAll(wrapped, "\n", "")
	if joined != wrapped {
		spaced := strings.ReplaceAll(wrapped, "\n", " ")
		if fmt.Sprintf("%08x", ryujit.Hash(spaced)) == hash {
			return spaced
		}
	}
	return joined
}

// detached copies the fields out of their line, which may be very long.
func (a Assert) detached() Assert {
	for _, field := range []*string{&a.Condition, &a.Method, &a.Phase, &a.Hash, &a.Tier} {
		*field = strings.Clone(*field)
	}
	return a
}
