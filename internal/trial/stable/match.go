package stable

import (
	"fmt"
	"slices"
)

// script is the rules of a pattern in the form that is worked on.
type script struct {
	rules  []line
	asides bool
}

func (s *script) accepts(rule, seen *line) bool {
	return rule.accepts(seen) || s.asides && rule.differsInAside(seen)
}

// blocks returns the lines that must come, in groups that keep their order, and the optional ones.
func (s *script) blocks() (blocks [][]*line, optional []*line) {
	for i := range s.rules {
		switch rule := &s.rules[i]; {
		case rule.optional:
			optional = append(optional, rule)
		case rule.joined && blocks != nil:
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], rule)
		default:
			blocks = append(blocks, []*line{rule})
		}
	}
	return blocks, optional
}

// match gives each line the strictest rule that may come next and accepts it. It
// returns the first line that has none, and the rules that were still waiting.
func (s *script) match(lines []line) (stray *line, waiting []*line) {
	blocks, optional := s.blocks()
	for i := range lines {
		seen := &lines[i]
		var best *line
		offer := func(rule *line) {
			if s.accepts(rule, seen) && (best == nil || rule.compared() > best.compared()) {
				best = rule
			}
		}
		if len(waiting) == 0 && len(blocks) > 0 {
			waiting, blocks = blocks[0], blocks[1:]
		}
		first := true
		for _, rule := range waiting {
			if rule.moves || first {
				offer(rule)
			}
			first = first && rule.moves
		}
		for _, rule := range optional {
			offer(rule)
		}
		if best == nil {
			stray = seen
			break
		}
		waiting = slices.DeleteFunc(waiting, func(rule *line) bool { return rule == best })
	}
	return stray, append(waiting, slices.Concat(blocks...)...)
}

// difference describes the first way in which lines break the rules, or is "".
func (s *script) difference(lines []line) string {
	got, waiting := s.match(lines)
	if got == nil && len(waiting) == 0 {
		return ""
	}
	if got == nil {
		return fmt.Sprintf("the baseline's line %.200q is missing", waiting[0])
	}
	rest := lines[slices.IndexFunc(lines, func(l line) bool { return l.number == got.number })+1:]
	absent := slices.IndexFunc(waiting, func(rule *line) bool {
		return !rule.accepts(got) && !slices.ContainsFunc(rest, func(l line) bool { return rule.accepts(&l) })
	})
	expected := slices.ContainsFunc(waiting, func(rule *line) bool { return rule.accepts(got) })
	switch {
	case expected && absent == 0:
		return fmt.Sprintf("the baseline's line %.200q is missing", waiting[0])
	case expected && absent < 0:
		return fmt.Sprintf("line %d is %.200q, which the baseline has in another place", got.number, got.text)
	case absent < 0:
		return fmt.Sprintf("line %d is %.200q, which the baseline does not have", got.number, got.text)
	}
	want := waiting[0]
	if want.moves {
		want = waiting[absent]
	}
	from := startOfExcerpt(want, got)
	shown := line{tokens: slices.Clone(got.tokens[from:])}
	for i := range shown.tokens {
		shown.tokens[i].varies = false
	}
	return fmt.Sprintf("line %d is %.200q, and in the baseline %.200q", got.number, &shown, &line{tokens: want.tokens[from:]})
}

// startOfExcerpt is the token from which to quote two lines so that their difference is in view.
func startOfExcerpt(want, got *line) int {
	const inView, context = 120, 6
	at, width := 0, 0
	for ; at < min(len(want.tokens), len(got.tokens)) && (want.tokens[at].varies || want.tokens[at].text == got.tokens[at].text); at++ {
		width += len(got.tokens[at].space) + len(got.tokens[at].text)
	}
	if width <= inView {
		return 0
	}
	return max(0, at-context)
}
