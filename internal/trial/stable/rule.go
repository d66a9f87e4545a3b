package stable

import (
	"regexp"
	"slices"
	"strings"
)

// Rule is one line of the first run that printed it, with what may differ.
type Rule struct {
	Text string `json:"text"`
	// Varies lists the tokens that may be any other, or several with no space between.
	Varies []int `json:"varies,omitempty"`
	// Gaps are ranges of tokens, from and to, that may be any tokens or none. Gap is the first.
	Gap  *[2]int  `json:"gap,omitempty"`
	Gaps [][2]int `json:"gaps,omitempty"`
	// Spacing is set where space may differ although no token does.
	Spacing bool `json:"spacing,omitempty"`
	// Optional lines may appear anywhere and any number of times.
	Optional bool `json:"optional,omitempty"`
	// Joined puts a line in the block of the one before. One that Moves may come anywhere in its block.
	Moves  bool `json:"moves,omitempty"`
	Joined bool `json:"joined,omitempty"`
}

// line is a line of a text, or a rule in the form that is worked on.
type line struct {
	text                             string
	number                           int // in its text, from 1
	tokens                           []token
	spacing, optional, moves, joined bool
}

func readLine(text string, clock Clock, number int) line {
	l := line{text: text, number: number, tokens: tokenize(nil, text)}
	clock.markReadings(l.tokens)
	return l
}

// line skips positions that are out of range, since people edit repros.
func (r Rule) line() line {
	tokens := tokenize(nil, r.Text)
	for _, at := range r.Varies {
		if 0 <= at && at < len(tokens) {
			tokens[at].varies = true
		}
	}
	l := line{text: r.Text, spacing: r.Spacing, optional: r.Optional, moves: r.Moves, joined: r.Joined}
	gaps, done := r.Gaps, 0
	if r.Gap != nil {
		gaps = append([][2]int{*r.Gap}, gaps...)
	}
	for _, g := range gaps {
		if done <= g[0] && g[0] <= g[1] && g[1] <= len(tokens) {
			l.tokens = append(append(l.tokens, tokens[done:g[0]]...), gapOver(tokens[g[0]:g[1]]))
			done = g[1]
		}
	}
	l.tokens = append(l.tokens, tokens[done:]...)
	return l
}

func gapOver(tokens []token) token {
	g := token{kind: gap, varies: true}
	for _, t := range tokens {
		g.covers += t.width()
	}
	if len(tokens) > 0 {
		g.space = tokens[0].space
	}
	return g
}

func (l *line) rule() Rule {
	r := Rule{Text: l.text, Spacing: l.spacing, Optional: l.optional, Moves: l.moves, Joined: l.joined}
	at := 0
	for _, t := range l.tokens {
		switch {
		case t.kind == gap && r.Gap == nil:
			r.Gap = &[2]int{at, at + t.covers}
		case t.kind == gap:
			r.Gaps = append(r.Gaps, [2]int{at, at + t.covers})
		case t.varies:
			r.Varies = append(r.Varies, at)
		}
		at += t.width()
	}
	return r
}

func (l *line) hasVaryingPart() bool {
	return slices.ContainsFunc(l.tokens, func(t token) bool { return t.varies })
}

// compared counts the tokens that a rule compares.
func (l *line) compared() (count int) {
	for _, t := range l.tokens {
		if !t.varies && t.text != "" {
			count++
		}
	}
	return count
}

// accepts reports whether a rule allows a line. Space counts only where something
// varies, since columns are padded to fit their values.
func (l *line) accepts(seen *line) bool {
	return l.text == seen.text || (l.spacing || l.hasVaryingPart()) && fit(l.tokens, seen.tokens)
}

// fit follows all the ways in which the varying parts can share the tokens that a line has to spare.
func fit(want, got []token) bool {
	spare := len(got)
	for _, t := range want {
		if t.kind != gap {
			spare--
		}
	}
	if spare < 0 {
		return false
	}
	at, used := 0, []int{0}
	for _, t := range want {
		if !t.varies {
			used = slices.DeleteFunc(used, func(n int) bool { return got[at+n].text != t.text })
		} else if spare > 0 {
			var more []int
			for _, n := range used {
				if len(more) > 0 && n <= more[len(more)-1] {
					continue
				}
				for more = append(more, n); n < spare && (t.kind == gap || got[at+n+1].space == ""); n++ {
					more = append(more, n+1)
				}
			}
			used = more
		}
		if len(used) == 0 {
			return false
		}
		if t.kind != gap {
			at++
		}
	}
	return used[len(used)-1] == spare
}

// aside is a figure in brackets that ends a line, which some test runners add if a test was slow.
var aside = regexp.MustCompile(` \(\d[^()]*\)(\x1b\[\d*m)*\s*$`)

// differsInAside reports whether a rule would allow a line, but that only one of them has an aside.
func (l *line) differsInAside(seen *line) bool {
	want, got := l.withoutAside(), seen.withoutAside()
	return (len(want) < len(l.tokens)) != (len(got) < len(seen.tokens)) && len(want) > 0 && fit(want, got)
}

func (l *line) withoutAside() []token {
	tokens := l.tokens
	if at := strings.LastIndex(l.text, " ("); at >= 0 && aside.MatchString(l.text[at:]) {
		for i, t := range slices.Backward(tokens) {
			if t.text == "(" {
				tokens = tokens[:i]
				break
			}
		}
	}
	return tokens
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

// String shows a rule, with a mark for each part that is not compared.
func (l *line) String() string {
	var text strings.Builder
	for _, t := range l.tokens {
		if t.varies {
			t.text = "<*>"
		}
		text.WriteString(t.space + t.text)
	}
	return text.String()
}
