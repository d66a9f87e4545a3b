package stable

import (
	"cmp"
	"slices"
	"strings"
)

// mostComparisons bounds each search for the likest of many lines.
const mostComparisons = 1 << 22

// pairing says which line of a good run each rule stands for. A wrong pair would
// make a result look as if it varied, so the surest pairs are made first.
type pairing struct {
	rules, lines   []line
	lineOf, ruleOf []int // -1 for none
}

// group holds the positions of the rules and lines that have one shape.
type group struct{ rules, lines []int }

func pair(rules, lines []line) *pairing {
	p := &pairing{rules, lines, slices.Repeat([]int{-1}, len(rules)), slices.Repeat([]int{-1}, len(lines))}
	for _, g := range p.groups() {
		if len(g.rules) == len(g.lines) {
			p.pairAll(g)
			continue
		}
		p.pairLikest(g, func(rule, seen *line) int { return max(1, rule.equalText(seen)) })
	}
	p.pairLikest(p.leftOver(), func(rule, seen *line) int {
		if shared := rule.sharedText(seen); 2*shared > max(len(rule.text), len(seen.text)) {
			return shared
		}
		return 0
	})
	p.pairInPlace()
	return p
}

func (p *pairing) join(rule, seen int) { p.lineOf[rule], p.ruleOf[seen] = seen, rule }

func (p *pairing) groups() (groups []*group) {
	byShape := map[string]*group{}
	for i := range p.rules {
		if p.rules[i].optional {
			continue
		}
		shape := p.rules[i].shape()
		if byShape[shape] == nil {
			byShape[shape] = &group{}
			groups = append(groups, byShape[shape])
		}
		byShape[shape].rules = append(byShape[shape].rules, i)
	}
	for i := range p.lines {
		seen := &p.lines[i]
		if g := byShape[seen.shape()]; g != nil {
			g.lines = append(g.lines, i)
		} else if at := slices.IndexFunc(groups, func(g *group) bool { return p.rules[g.rules[0]].standsFor(seen) }); at >= 0 {
			groups[at].lines = append(groups[at].lines, i)
		}
	}
	return groups
}

// standsFor leaves out a rule that allows anything, which is paired by its place.
func (l *line) standsFor(seen *line) bool { return l.frames(seen) && l.compared() > 0 }

// pairAll pairs as many rules as lines: in order, or sorted by their values if
// that leaves less to be excused, as it does when threads print in turn.
func (p *pairing) pairAll(g *group) {
	rules, lines := g.rules, g.lines
	if keys := p.keyColumns(g); len(keys) > 0 {
		sortedRules, sortedLines := sortedBy(p.rules, rules, keys), sortedBy(p.lines, lines, keys)
		if p.agreement(sortedRules, sortedLines) > p.agreement(rules, lines) {
			rules, lines = sortedRules, sortedLines
		}
	}
	for i := range rules {
		p.join(rules[i], lines[i])
	}
}

// keyColumns returns the places at which both sides have the same values in some
// order, with those that best tell lines apart first.
func (p *pairing) keyColumns(g *group) (keys []int) {
	detail := map[int]int{}
	for at, t := range p.rules[g.rules[0]].tokens {
		if !t.isValue() {
			continue
		}
		values := sortedColumn(p.rules, g.rules, at)
		if slices.Equal(values, sortedColumn(p.lines, g.lines, at)) {
			keys = append(keys, at)
			detail[at] = len(strings.Join(slices.Compact(values), ""))
		}
	}
	slices.SortStableFunc(keys, func(a, b int) int { return detail[b] - detail[a] })
	return keys
}

func (l *line) textAt(at int) string {
	if at < len(l.tokens) {
		return l.tokens[at].text
	}
	return ""
}

func sortedColumn(lines []line, chosen []int, at int) []string {
	values := make([]string, len(chosen))
	for i, position := range chosen {
		values[i] = lines[position].textAt(at)
	}
	slices.Sort(values)
	return values
}

func sortedBy(lines []line, chosen, keys []int) []int {
	return slices.SortedStableFunc(slices.Values(chosen), func(a, b int) int {
		for _, at := range keys {
			if order := cmp.Compare(lines[a].textAt(at), lines[b].textAt(at)); order != 0 {
				return order
			}
		}
		return 0
	})
}

func (p *pairing) agreement(rules, lines []int) (total int) {
	for i := range rules {
		total += p.rules[rules[i]].equalText(&p.lines[lines[i]])
	}
	return total
}

// equalText measures the compared tokens that a line has in the same places.
func (l *line) equalText(seen *line) (length int) {
	for at, t := range l.tokens {
		if !t.varies && t.text == seen.textAt(at) {
			length += len(t.text)
		}
	}
	return length
}

// sharedText measures how much of two lines of different shapes is alike.
func (l *line) sharedText(seen *line) (length int) {
	head, tail := l.commonEnds(seen)
	for at, t := range l.tokens {
		inPlace := len(l.tokens) == len(seen.tokens) && alike(t, seen.tokens[at])
		if inPlace || at < head || at >= len(l.tokens)-tail {
			length += len(t.space) + len(t.text)
		}
	}
	return length
}

// pairLikest pairs each rule with a line that it accepts, and then the rest by
// their likeness, which is 0 for lines that must stay apart.
func (p *pairing) pairLikest(g *group, likeness func(rule, seen *line) int) {
	strictFirst := slices.SortedStableFunc(slices.Values(g.rules), func(a, b int) int { return p.rules[b].compared() - p.rules[a].compared() })
	for _, rule := range strictFirst {
		free := func(seen int) bool { return p.ruleOf[seen] < 0 && p.rules[rule].accepts(&p.lines[seen]) }
		if at := slices.IndexFunc(g.lines, free); at >= 0 && (p.rules[rule].compared() > 0 || !p.rules[rule].gap) {
			p.join(rule, g.lines[at])
		}
	}
	rules := slices.DeleteFunc(slices.Clone(g.rules), func(rule int) bool { return p.lineOf[rule] >= 0 })
	lines := slices.DeleteFunc(slices.Clone(g.lines), func(seen int) bool { return p.ruleOf[seen] >= 0 })
	if len(rules)*len(lines) > mostComparisons {
		lines = lines[:mostComparisons/len(rules)]
	}
	type candidate struct{ rule, seen, likeness int32 }
	var candidates []candidate
	for _, rule := range rules {
		for _, seen := range lines {
			if score := likeness(&p.rules[rule], &p.lines[seen]); score > 0 {
				candidates = append(candidates, candidate{int32(rule), int32(seen), int32(score)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if p.lineOf[c.rule] < 0 && p.ruleOf[c.seen] < 0 {
			p.join(int(c.rule), int(c.seen))
		}
	}
}

// leftOver holds what has no partner, but for lines known to come and go.
func (p *pairing) leftOver() *group {
	var g group
	for i, seen := range p.lineOf {
		if seen < 0 && !p.rules[i].optional {
			g.rules = append(g.rules, i)
		}
	}
	for i, rule := range p.ruleOf {
		if rule < 0 && !allowedAnywhere(p.rules, &p.lines[i]) {
			g.lines = append(g.lines, i)
		}
	}
	return &g
}

func allowedAnywhere(rules []line, seen *line) bool {
	for i := range rules {
		if rules[i].optional && rules[i].accepts(seen) {
			return true
		}
	}
	return false
}

// pairInPlace pairs lines that have nothing in common but their place: as many
// on each side, after the same line.
func (p *pairing) pairInPlace() {
	left := p.leftOver()
	after := map[int][]int{}
	for _, seen := range left.lines {
		anchor := lastPaired(p.ruleOf, seen)
		if anchor >= 0 {
			anchor = p.ruleOf[anchor]
		}
		after[anchor] = append(after[anchor], seen)
	}
	rulesAfter := map[int][]int{}
	for _, rule := range left.rules {
		anchor := lastPaired(p.lineOf, rule)
		rulesAfter[anchor] = append(rulesAfter[anchor], rule)
	}
	for anchor, rules := range rulesAfter {
		if lines := after[anchor]; len(lines) == len(rules) {
			for i := range rules {
				p.join(rules[i], lines[i])
			}
		}
	}
}

// lastPaired returns the nearest earlier position that has a partner, or -1.
func lastPaired(partners []int, at int) int {
	for at >= 0 && partners[at] < 0 {
		at--
	}
	return at
}
