package stable

import (
	"fmt"
	"slices"
)

// match gives each rule that must be met a line. It returns the rules that got
// none, and the lines that no rule allows.
func match(rules, lines []line) (unmet, extra []*line) {
	taken := make([]bool, len(lines))
	take := func(rule *line, from int) int {
		for i := from; i < len(lines); i++ {
			if !taken[i] && rule.accepts(&lines[i]) {
				taken[i] = true
				return i + 1
			}
		}
		unmet = append(unmet, rule)
		return from
	}
	var moving, optional []*line
	next := 0
	for i := range rules {
		switch rule := &rules[i]; {
		case rule.optional:
			optional = append(optional, rule)
		case rule.moves:
			moving = append(moving, rule)
		default:
			next = take(rule, next)
		}
	}
	// A loose rule must not take the only line that a strict one accepts.
	slices.SortStableFunc(moving, func(a, b *line) int { return b.compared() - a.compared() })
	for _, rule := range moving {
		take(rule, 0)
	}
	for i := range lines {
		if !taken[i] && !slices.ContainsFunc(optional, func(rule *line) bool { return rule.accepts(&lines[i]) }) {
			extra = append(extra, &lines[i])
		}
	}
	return unmet, extra
}

// compared counts the tokens that a rule compares.
func (l *line) compared() (count int) {
	for at, t := range l.tokens {
		if !t.varies && !l.inGap(at) && t.text != "" {
			count++
		}
	}
	return count
}

// difference describes the first way in which lines break the rules, or is "".
func difference(rules, lines []line) string {
	unmet, extra := match(rules, lines)
	switch {
	case len(unmet)+len(extra) == 0:
		return ""
	case len(extra) == 0:
		return fmt.Sprintf("the baseline's line %.200q is missing", unmet[0])
	case len(unmet) == 0:
		return fmt.Sprintf("line %d is %.200q, which the baseline does not have", extra[0].number, extra[0].text)
	}
	want, got := unmet[0], extra[0]
	if at := slices.IndexFunc(extra, want.frames); at >= 0 {
		got = extra[at]
	}
	if want.accepts(got) {
		return fmt.Sprintf("line %d is %.200q, which the baseline has in another place", got.number, got.text)
	}
	from := startOfExcerpt(want, got)
	return fmt.Sprintf("line %d is %.200q, and in the baseline %.200q", got.number, got.from(from).text, want.from(from))
}

// startOfExcerpt is the token from which to quote two lines so that their
// difference is in view.
func startOfExcerpt(want, got *line) int {
	const inView, context = 120, 6
	width := 0
	for at := range min(len(want.tokens), len(got.tokens)) {
		t := want.tokens[at]
		if want.inGap(at) || !t.varies && t.text != got.tokens[at].text {
			if width > inView {
				return max(0, at-context)
			}
			break
		}
		width += len(t.space) + len(t.text)
	}
	return 0
}

// from returns the line from one of its tokens on.
func (l *line) from(at int) *line {
	rest := *l
	for _, t := range l.tokens[:at] {
		rest.text = rest.text[len(t.space)+len(t.text):]
	}
	rest.tokens, rest.head = l.tokens[at:], l.head-at
	return &rest
}
