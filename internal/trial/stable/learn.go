package stable

import (
	"slices"
	"sort"
)

// learn loosens rules until they allow the lines of another good run.
func learn(rules, lines []line) []line {
	p := pair(rules, lines)
	for i, seen := range p.lineOf {
		if seen >= 0 {
			rules[i].loosen(&lines[seen])
		} else {
			rules[i].makeOptional()
		}
	}
	p.markMoved()
	for i, rule := range p.ruleOf {
		if rule < 0 {
			rules = allow(rules, &lines[i])
		}
	}
	for _, alike := range byShape(rules) {
		spreadVariation(alike)
	}
	// Matching takes the first line that fits, which need not be the one paired.
	for {
		unmet, extra := match(rules, lines)
		if len(unmet) == 0 {
			for _, seen := range extra {
				rules = allow(rules, seen)
			}
			return rules
		}
		for _, rule := range unmet {
			if rule.moves {
				rule.makeOptional()
			} else {
				rule.moves = true
			}
		}
	}
}

// allow adds a line that comes and goes. If a like one is known, such as a
// warning about another file, that rule is widened.
func allow(rules []line, seen *line) []line {
	if allowedAnywhere(rules, seen) {
		return rules
	}
	for i := range rules {
		rule := &rules[i]
		if rule.optional && len(rule.tokens) == len(seen.tokens) && 3*rule.sharedText(seen) > 2*len(rule.text) {
			rule.loosen(seen)
			return rules
		}
	}
	added := *seen
	added.tokens = slices.Clone(seen.tokens)
	added.makeOptional()
	return append(rules, added)
}

// markMoved marks the fewest rules that explain the order of the lines. Where
// several moved, those between them kept their order only by luck.
func (p *pairing) markMoved() {
	const several = 3
	var fixed []int
	for i, seen := range p.lineOf {
		if seen >= 0 && !p.rules[i].moves {
			fixed = append(fixed, i)
		}
	}
	inOrder := p.longestInOrder(fixed)
	var moved []int
	for _, i := range fixed {
		if !inOrder[i] {
			p.rules[i].moves = true
			moved = append(moved, i)
		}
	}
	if len(moved) < several {
		return
	}
	from, to := len(p.lines), 0
	for _, i := range moved {
		from, to = min(from, p.lineOf[i]), max(to, p.lineOf[i])
	}
	for _, i := range fixed {
		if moved[0] <= i && i <= moved[len(moved)-1] || from <= p.lineOf[i] && p.lineOf[i] <= to {
			p.rules[i].moves = true
		}
	}
}

// longestInOrder finds a longest subsequence of rules whose lines ascend.
func (p *pairing) longestInOrder(rules []int) map[int]bool {
	ends, previous := []int{-1}, map[int]int{}
	for _, rule := range rules {
		length := sort.Search(len(ends)-1, func(n int) bool { return p.lineOf[ends[n+1]] > p.lineOf[rule] })
		previous[rule] = ends[length]
		if length+1 == len(ends) {
			ends = append(ends, rule)
		}
		ends[length+1] = rule
	}
	kept := map[int]bool{}
	for rule := ends[len(ends)-1]; rule >= 0; rule = previous[rule] {
		kept[rule] = true
	}
	return kept
}

func byShape(rules []line) map[string][]*line {
	groups := map[string][]*line{}
	for i := range rules {
		shape := rules[i].shape()
		groups[shape] = append(groups[shape], &rules[i])
	}
	return groups
}

// spreadVariation passes what some lines of one shape showed on to the others.
func spreadVariation(alike []*line) {
	moves := slices.ContainsFunc(alike, func(l *line) bool { return l.moves })
	repeats := slices.ContainsFunc(alike, func(l *line) bool { return l.optional })
	labelled := slices.ContainsFunc(alike[0].tokens, func(t token) bool { return t.kind == word })
	for at := range alike[0].tokens {
		if labelled {
			spreadColumn(alike, at)
		}
	}
	for _, l := range alike {
		l.moves = moves && !l.optional
		holdsResult := slices.ContainsFunc(l.tokens, func(t token) bool { return t.isValue() && !t.varies })
		if repeats && !holdsResult && l.hasVaryingPart() {
			l.makeOptional()
		}
	}
}

// spreadColumn frees a place in every line if it varied in most of them. Only a
// short value can have stayed the same by luck, so a long one is still compared.
func spreadColumn(alike []*line, at int) {
	const fewest, longestLucky = 3, 4
	required, varied := 0, 0
	for _, l := range alike {
		if l.optional {
			continue
		}
		required++
		if l.tokens[at].varies {
			varied++
		}
	}
	if varied < fewest || 2*varied < required {
		return
	}
	for _, l := range alike {
		if t := &l.tokens[at]; t.isValue() && len(t.text) <= longestLucky {
			t.varies = true
		}
	}
}
