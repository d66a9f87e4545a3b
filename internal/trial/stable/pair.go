package stable

import (
	"cmp"
	"slices"
	"strings"
)

// pairing says which line of a good run each rule stands for. A wrong pair would
// make a result look as if it varied, so the surest pairs are made first.
type pairing struct {
	*script
	lines          []line
	lineOf, ruleOf []int // -1 for none
}

func (s *script) pair(lines []line) *pairing {
	p := &pairing{s, lines, slices.Repeat([]int{-1}, len(s.rules)), slices.Repeat([]int{-1}, len(lines))}
	seen := byShape(lines)
	for shape, rules := range byShape(s.rules) {
		if rules = slices.DeleteFunc(rules, func(i int) bool { return s.rules[i].optional }); len(rules) == len(seen[shape]) {
			p.pairAll(rules, seen[shape])
		}
	}
	p.pairAccepted()
	p.pairLikest()
	p.pairInPlace()
	return p
}

func byShape(lines []line) map[string][]int {
	groups := map[string][]int{}
	for i := range lines {
		shape := lines[i].shape()
		groups[shape] = append(groups[shape], i)
	}
	return groups
}

func (p *pairing) join(rule, seen int) { p.lineOf[rule], p.ruleOf[seen] = seen, rule }

// pairAll pairs as many rules as lines of one shape: in order, or sorted by their
// values if that leaves less to be excused, as it does when threads print in turn.
func (p *pairing) pairAll(rules, lines []int) {
	if len(rules) > 1 {
		keys := p.keyColumns(rules, lines)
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
func (p *pairing) keyColumns(rules, lines []int) (keys []int) {
	detail := map[int]int{}
	for at := range p.rules[rules[0]].tokens {
		if values := sortedColumn(p.rules, rules, at); slices.Equal(values, sortedColumn(p.lines, lines, at)) {
			keys = append(keys, at)
			detail[at] = len(strings.Join(slices.Compact(values), ""))
		}
	}
	slices.SortStableFunc(keys, func(a, b int) int { return detail[b] - detail[a] })
	return keys
}

func sortedColumn(lines []line, chosen []int, at int) (values []string) {
	for _, i := range chosen {
		values = append(values, lines[i].tokens[at].text)
	}
	slices.Sort(values)
	return values
}

func sortedBy(lines []line, chosen, keys []int) []int {
	return slices.SortedStableFunc(slices.Values(chosen), func(a, b int) int {
		return slices.CompareFunc(keys, keys, func(at, _ int) int { return cmp.Compare(lines[a].tokens[at].text, lines[b].tokens[at].text) })
	})
}

func (p *pairing) agreement(rules, lines []int) (length int) {
	for i := range rules {
		for at, t := range p.rules[rules[i]].tokens {
			if same(t, p.lines[lines[i]].tokens[at]) {
				length += len(t.text)
			}
		}
	}
	return length
}

// unpaired returns the rules that must be met and have no line, and the lines that have no rule.
func (p *pairing) unpaired() (rules, lines []int) {
	for i, seen := range p.lineOf {
		if seen < 0 && !p.rules[i].optional {
			rules = append(rules, i)
		}
	}
	for i, rule := range p.ruleOf {
		if rule < 0 {
			lines = append(lines, i)
		}
	}
	return rules, lines
}

// after returns the partner of the nearest earlier position that has one, or -1.
func after(partners []int, at int) int {
	for ; at >= 0; at-- {
		if partners[at] >= 0 {
			return partners[at]
		}
	}
	return -1
}

// pairAccepted gives each rule a line that it accepts, in its own place if it can.
// The strictest choose first, and one that compares nothing is left to be paired by its place.
func (p *pairing) pairAccepted() {
	rules, lines := p.unpaired()
	slices.SortStableFunc(rules, func(a, b int) int { return p.rules[b].compared() - p.rules[a].compared() })
	for _, rule := range rules {
		if p.rules[rule].compared() == 0 && p.rules[rule].hasVaryingPart() {
			continue
		}
		from, _ := slices.BinarySearch(lines, after(p.lineOf, rule))
		for i := range lines {
			if seen := lines[(from+i)%len(lines)]; p.ruleOf[seen] < 0 && p.accepts(&p.rules[rule], &p.lines[seen]) {
				p.join(rule, seen)
				break
			}
		}
	}
}

// pairLikest gives each rule the likest of the next few lines, if they have half in common.
func (p *pairing) pairLikest() {
	const few = 32
	rules, lines := p.unpaired()
	for _, rule := range rules {
		best, most := -1, 0.5
		for i, seen := range lines[:min(len(lines), few)] {
			if likeness := p.rules[rule].likeness(&p.lines[seen]); likeness > most {
				best, most = i, likeness
			}
		}
		if best >= 0 {
			p.join(rule, lines[best])
			lines = slices.Delete(lines, best, best+1)
		}
	}
}

// pairInPlace pairs lines that have nothing in common but their place: as many on each side, after the same line.
func (p *pairing) pairInPlace() {
	rules, lines := p.unpaired()
	rulesAfter, linesAfter := map[int][]int{}, map[int][]int{}
	for _, rule := range rules {
		anchor := after(p.lineOf, rule)
		rulesAfter[anchor] = append(rulesAfter[anchor], rule)
	}
	for _, seen := range slices.DeleteFunc(lines, func(seen int) bool { return p.comesAndGoes(&p.lines[seen]) }) {
		anchor := after(p.ruleOf, seen)
		if anchor >= 0 {
			anchor = p.lineOf[anchor]
		}
		linesAfter[anchor] = append(linesAfter[anchor], seen)
	}
	for anchor, rules := range rulesAfter {
		if lines := linesAfter[anchor]; len(lines) == len(rules) {
			for i := range rules {
				p.join(rules[i], lines[i])
			}
		}
	}
}
