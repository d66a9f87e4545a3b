package stable

import (
	"regexp"
	"strings"
)

type kind uint8

const (
	punctuation kind = iota
	word
	gap // in a rule, any tokens or none
	// The kinds from here on are values. Lines that differ only in their values
	// have the same shape.
	number // or an id: any word with a digit in it
	timeOfDay
	date
)

// token is a word, a value with its unit, a colour code, or one character of punctuation.
type token struct {
	space, text string // space is what comes before the text
	kind        kind
	varies      bool
	covers      int // how many tokens of its rule's text a gap stands for
}

func (t token) width() int {
	if t.kind == gap {
		return t.covers
	}
	return 1
}

func (t token) isValue() bool { return t.kind >= number }

// A figure and its unit are one token, so that a time which was seen to vary may
// go from "0.9 s" to "1m 2s". Units of time have their rank, and those of size 0.
var units = func() map[string]int {
	ranks := map[string]int{}
	for rank, names := range []string{
		"B K M G kB KB MB GB KiB MiB GiB", "ns nanos nanoseconds", "us µs μs micros microseconds", "ms msec msecs millis millisecond milliseconds",
		"s sec secs second seconds", "m min mins minute minutes", "h hour hours",
	} {
		for name := range strings.FieldsSeq(names) {
			ranks[name] = rank
		}
	}
	return ranks
}()

const clockSyntax = `\d\d?:\d\d:\d\d(?:\.\d+)?`

var (
	// Loggers put a comma before the milliseconds. It is taken so only after a
	// date and before a space, since a table may have a result in that place.
	dateSyntax = regexp.MustCompile(`^(\d{4}[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})` +
		`(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+|,\d{3}[ \]])?)?(?:Z|[+-]\d\d:\d\d|[+-]\d\d[03]0\b)?)?`)
	timeSyntax = regexp.MustCompile(`^` + clockSyntax + `(?: ?[AP]M\b|Z)?`)
	uuidSyntax = regexp.MustCompile(`^(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)
)

// tokenize appends a line's tokens. Space at its end makes a token with no text.
func tokenize(tokens []token, text string) []token {
	for at := 0; at < len(text); {
		start := skip(text, at, isSpace)
		next := token{space: text[at:start]}
		length := 0
		if start < len(text) {
			length, next.kind = scan(text[start:], next.space, tokens)
		}
		at = start + length
		next.text = text[start:at]
		tokens = append(tokens, next)
	}
	return tokens
}

// scan measures the token at the start of text.
func scan(text, space string, before []token) (int, kind) {
	const uuidHead, shortestHexID = 8, 6
	afterWord := space == "" && len(before) > 0 && before[len(before)-1].kind != punctuation
	if text[0] == '-' && !afterWord && len(text) > 1 && isDigit(text[1]) {
		length, kind := scan(text[1:], space, before)
		return length + 1, kind
	}
	end := skip(text, 0, isWordByte)
	switch {
	case strings.HasPrefix(text, "\x1b["): // a colour, whose 1m is no minute
		return min(len(text), 1+skip(text, 2, func(c byte) bool { return isDigit(c) || c == ';' })), punctuation
	case end == 0:
		return 1, punctuation
	case end == uuidHead && byteAt(text, end) == '-' && uuidSyntax.MatchString(text):
		return len(uuidSyntax.FindString(text)), number
	case isDigit(text[0]):
		return scanNumeric(text, space)
	case strings.ContainsAny(text[:end], "0123456789"), end >= shortestHexID && skip(text, 0, isHex) == end:
		return end, number
	}
	return end, word
}

func scanNumeric(text, space string) (int, kind) {
	digits := skip(text, 0, isDigit)
	if length, kind := scanMoment(text, digits); length > 0 {
		return length, kind
	}
	if length := scanQuantity(text); length > 0 {
		return length, number
	}
	end := scanFigure(text, ".")
	if end == digits && digits <= 3 && space != "" {
		end = scanThousands(text, digits)
	}
	return skip(text, skipExponent(text, end), isWordByte), number
}

// skipExponent passes the E-4 of 9.5E-4. A language may change to that form at any size of value.
// One with no sign counts only after decimals, since 12e4 is as likely the start of an id.
func skipExponent(text string, at int) int {
	if byteAt(text, at)|0x20 != 'e' {
		return at
	}
	digits := at + 1
	if strings.IndexByte("+-", byteAt(text, digits)) >= 0 {
		digits++
	} else if !strings.Contains(text[:at], ".") {
		return at
	}
	if !isDigit(byteAt(text, digits)) {
		return at
	}
	return skip(text, digits, isDigit)
}

// scanMoment measures a date or a time of day, if the text starts with one.
func scanMoment(text string, digits int) (int, kind) {
	next := byteAt(text, digits)
	if next == ':' && digits <= 2 {
		return len(timeSyntax.FindString(text)), timeOfDay
	}
	if digits > 4 || strings.IndexByte("-/.", next) < 0 || byteAt(text, skip(text, digits+1, isDigit)) != next {
		return 0, number
	}
	found := strings.TrimRight(dateSyntax.FindString(text), " ]")
	if isDigit(byteAt(text, len(found))) {
		return 0, number
	}
	return len(found), date
}

// scanQuantity measures a figure with its units: 1,204 ms, 1:02 min, 9.5E-4 MB or 1m 2.5s.
func scanQuantity(text string) (length int) {
	for at, last := 0, len(units); last > 0 && isDigit(byteAt(text, at)); {
		figure := scanFigure(text[at:], ".,:")
		name, end := unitAt(text, skipExponent(text, at+figure))
		unit, known := units[name]
		if !known || unit >= last || unit == 0 && at > 0 || !isOneFigure(text[at:at+figure]) {
			break
		}
		if !isDigit(byteAt(text, end)) {
			length = end
		}
		last, at = unit, end
		if byteAt(text, at) == ' ' {
			at++
		}
	}
	return length
}

var oneFigure = regexp.MustCompile(`^(\d{1,3}([.,]\d{3})+([.,]\d+)?|\d{1,2}([.,]\d+|(:\d\d)+(\.\d+)?))$`)

// isOneFigure tells 1,204 and 1:02 from a result and a time in one row, as 48213,17.
func isOneFigure(figure string) bool {
	return !strings.ContainsAny(figure, ",:") || oneFigure.MatchString(figure)
}

// scanFigure measures groups of digits that single separators join.
func scanFigure(text, separators string) int {
	const mostGroups = 6 // keeps a long row of numbers from being scanned once for each
	end := skip(text, 0, isDigit)
	for range mostGroups {
		if strings.IndexByte(separators, byteAt(text, end)) < 0 || !isDigit(byteAt(text, end+1)) {
			break
		}
		end = skip(text, end+1, isDigit)
	}
	return end
}

// scanThousands extends a number over groups such as ",204", unless what follows
// shows them to be a list.
func scanThousands(text string, digits int) int {
	end := digits
	for byteAt(text, end) == ',' && skip(text, end+1, isDigit) == end+4 {
		end += 4
	}
	if byteAt(text, end) == ',' && isDigit(byteAt(text, end+1)) {
		return digits
	}
	if byteAt(text, end) == '.' && isDigit(byteAt(text, end+1)) {
		return skip(text, end+1, isDigit)
	}
	return end
}

// unitAt returns the letters at a place, or one space on, and where they end.
func unitAt(text string, at int) (string, int) {
	if byteAt(text, at) == ' ' {
		at++
	}
	end := skip(text, at, isLetter)
	if byteAt(text, end) == '=' {
		return "", at // the name of the next value, as in "5 s=7"
	}
	return text[at:end], end
}

func skip(text string, at int, in func(byte) bool) int {
	for at < len(text) && in(text[at]) {
		at++
	}
	return at
}

// byteAt returns a line end, which is in no class, past the end of the text.
func byteAt(text string, at int) byte {
	if at < len(text) {
		return text[at]
	}
	return '\n'
}

func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\r' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHex(c byte) bool      { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80 }
func isWordByte(c byte) bool { return isDigit(c) || isLetter(c) }
