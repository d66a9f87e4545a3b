package stable

import (
	"slices"
	"strings"
)

// Rule is one line of the first run that printed it, with what may differ.
type Rule struct {
	Text string `json:"text"`
	// Varies lists the tokens that may be any other token.
	Varies []int `json:"varies,omitempty"`
	// Gap is a range of tokens, from and to, that may be any tokens or none.
	Gap *[2]int `json:"gap,omitempty"`
	// Spacing is set where space may differ although no token does.
	Spacing bool `json:"spacing,omitempty"`
	// Optional lines may appear anywhere and any number of times.
	Optional bool `json:"optional,omitempty"`
	// Moves is set for a line that must appear once, but anywhere.
	Moves bool `json:"moves,omitempty"`
}

// line is a line of a text, or a rule in the form that is worked on.
type line struct {
	text   string
	number int // in its text, from 1
	tokens []token
	// gap lies between head tokens and tail tokens.
	gap                      bool
	head, tail               int
	spacing, optional, moves bool
}

func readLine(text string, clock Clock, number int) line {
	l := line{text: text, number: number, tokens: tokenize(nil, text)}
	clock.markReadings(l.tokens)
	return l
}

// line skips positions that are out of range, since people edit repros.
func (r Rule) line() line {
	l := line{text: r.Text, tokens: tokenize(nil, r.Text), spacing: r.Spacing, optional: r.Optional, moves: r.Moves}
	for _, at := range r.Varies {
		if 0 <= at && at < len(l.tokens) {
			l.tokens[at].varies = true
		}
	}
	if r.Gap != nil && 0 <= r.Gap[0] && r.Gap[0] <= r.Gap[1] && r.Gap[1] <= len(l.tokens) {
		l.gap, l.head, l.tail = true, r.Gap[0], len(l.tokens)-r.Gap[1]
	}
	return l
}

func (l *line) rule() Rule {
	r := Rule{Text: l.text, Spacing: l.spacing, Optional: l.optional, Moves: l.moves}
	for at, t := range l.tokens {
		if t.varies {
			r.Varies = append(r.Varies, at)
		}
	}
	if l.gap {
		r.Gap = &[2]int{l.head, len(l.tokens) - l.tail}
	}
	return r
}

func (l *line) hasVaryingPart() bool {
	return l.gap || slices.ContainsFunc(l.tokens, func(t token) bool { return t.varies })
}

// accepts reports whether a rule allows a line. Space counts only where nothing
// varies, since columns are padded to fit their values.
func (l *line) accepts(seen *line) bool {
	if l.text == seen.text {
		return true
	}
	if l.agrees(seen, fits) && (l.spacing || l.hasVaryingPart()) {
		return true
	}
	// Some runners end a line with its time only if that was long, as it is under stress.
	want, got := withoutClosingTime(l.tokens), withoutClosingTime(seen.tokens)
	timedOnce := (len(want) < len(l.tokens)) != (len(got) < len(seen.tokens))
	return timedOnce && !l.gap && len(want) > 0 && slices.EqualFunc(want, got, fits)
}

func fits(want, got token) bool { return want.varies || want.text == got.text }

// withoutClosingTime drops a measured time in brackets from the end of a line.
func withoutClosingTime(tokens []token) []token {
	n := len(tokens)
	if n >= 3 && tokens[n-1].text == ")" && tokens[n-2].kind == duration && tokens[n-2].varies && tokens[n-3].text == "(" {
		return tokens[:n-3]
	}
	return tokens
}

// frames reports whether a line differs from a rule in values and varying parts at most.
func (l *line) frames(seen *line) bool {
	return l.agrees(seen, func(want, got token) bool { return want.varies || alike(want, got) })
}

func alike(a, b token) bool { return a.text == b.text || a.isValue() && b.isValue() }

func (l *line) agrees(seen *line, same func(want, got token) bool) bool {
	want, got := l.tokens, seen.tokens
	if !l.gap {
		return slices.EqualFunc(want, got, same)
	}
	return len(got) >= l.head+l.tail && slices.EqualFunc(want[:l.head], got[:l.head], same) &&
		slices.EqualFunc(want[len(want)-l.tail:], got[len(got)-l.tail:], same)
}

// shape is the line without its values and its space.
func (l *line) shape() string { return string(appendShape(nil, l.tokens)) }

func appendShape(shape []byte, tokens []token) []byte {
	for _, t := range tokens {
		if !t.isValue() && !t.varies {
			shape = append(shape, t.text...)
		}
		shape = append(shape, '\n')
	}
	return shape
}

// loosen makes a rule accept a line.
func (l *line) loosen(seen *line) {
	if l.accepts(seen) {
		return
	}
	want, got := l.tokens, seen.tokens
	samePunctuation := func(a, b token) bool { return a.text == b.text || a.kind != punctuation && b.kind != punctuation }
	head, tail := len(want), 0
	if l.gap || !slices.EqualFunc(want, got, samePunctuation) {
		head, tail = l.commonEnds(seen)
		l.gap, l.head, l.tail = true, head, tail
	}
	for i := range head {
		want[i].varies = want[i].varies || want[i].text != got[i].text
	}
	for i := 1; i <= tail; i++ {
		t := &want[len(want)-i]
		t.varies = t.varies || t.text != got[len(got)-i].text
	}
	l.spacing = !l.hasVaryingPart()
}

// commonEnds counts the tokens at each end that a rule and a line have alike.
// Equal tokens are counted first, so that a result at the end of a line is not
// paired with the last item of a longer list.
func (l *line) commonEnds(seen *line) (head, tail int) {
	want, got := l.tokens, seen.tokens
	room := min(len(want), len(got))
	mostHead, mostTail := room, room
	if l.gap {
		mostHead, mostTail = l.head, l.tail
	}
	equal := func(a, b token) bool { return a.text == b.text }
	for _, same := range []func(a, b token) bool{equal, alike} {
		for head < mostHead && head+tail < room && (want[head].varies || same(want[head], got[head])) {
			head++
		}
		for tail < mostTail && head+tail < room && (want[len(want)-1-tail].varies || same(want[len(want)-1-tail], got[len(got)-1-tail])) {
			tail++
		}
	}
	return head, tail
}

func (l *line) inGap(at int) bool { return l.gap && l.head <= at && at < len(l.tokens)-l.tail }

// makeOptional also frees the line's values. That excuses no wrong answer, since
// the line that has the right one is still missed.
func (l *line) makeOptional() {
	l.optional, l.moves = true, false
	for i, t := range l.tokens {
		l.tokens[i].varies = t.varies || t.isValue()
	}
}

// String shows a rule, with a mark for each part that is not compared.
func (l *line) String() string {
	const mark = "<*>"
	var text strings.Builder
	for at, t := range l.tokens {
		if l.gap && at == l.head {
			text.WriteString(t.space + mark)
		}
		switch {
		case l.inGap(at):
		case t.varies:
			text.WriteString(t.space + mark)
		default:
			text.WriteString(t.space + t.text)
		}
	}
	if l.gap && l.head == len(l.tokens) {
		text.WriteString(mark)
	}
	return text.String()
}
