package stable

import (
	"slices"
	"sort"
)

// learn loosens the rules until they allow the lines of another good run.
func (s *script) learn(lines []line) {
	p := s.pair(lines)
	for i, at := range p.lineOf {
		switch rule := &s.rules[i]; {
		case at < 0:
			rule.optional = true
		case rule.differsInAside(&lines[at]) && !rule.accepts(&lines[at]):
			s.asides = true
		default:
			rule.loosen(&lines[at])
		}
	}
	p.markMoved()
	for i, rule := range p.ruleOf {
		if rule < 0 {
			s.allow(&lines[i])
		}
	}
	for _, alike := range byShape(s.rules) {
		s.spread(alike)
	}
	// Matching takes the strictest rule that fits, which need not be the one paired.
	for {
		stray, waiting := s.match(lines)
		switch {
		case len(waiting) > 0:
			s.thief(waiting[0]).optional = true
		case stray != nil:
			s.allow(stray)
		default:
			return
		}
	}
}

// thief returns a looser rule that may have taken the line of one that is left waiting, or else that one.
func (s *script) thief(waiting *line) *line {
	for i := 0; &s.rules[i] != waiting; i++ {
		if rule := &s.rules[i]; !rule.optional && rule.compared() < waiting.compared() && rule.accepts(waiting) {
			return rule
		}
	}
	return waiting
}

func (s *script) comesAndGoes(seen *line) bool {
	return slices.ContainsFunc(s.rules, func(rule line) bool { return rule.optional && rule.accepts(seen) })
}

// allow adds a line that comes and goes, or widens a like one, such as a warning about
// another file. Its values are free, which excuses no wrong answer: the right one is still missed.
func (s *script) allow(seen *line) {
	const alike = 0.66
	if s.comesAndGoes(seen) {
		return
	}
	for i := range s.rules {
		if rule := &s.rules[i]; rule.optional && parallel(rule.tokens, seen.tokens) && rule.likeness(seen) > alike {
			rule.loosen(seen)
			return
		}
	}
	added := line{text: seen.text, tokens: slices.Clone(seen.tokens), optional: true}
	for i, t := range added.tokens {
		added.tokens[i].varies = t.varies || t.isValue()
	}
	s.rules = append(s.rules, added)
}

// markMoved joins the lines that changed places into the smallest blocks that explain it, and
// lets the fewest of them move. Where several did, the rest kept their order only by luck.
func (p *pairing) markMoved() {
	const several = 3
	var paired, fixed []int
	for i, seen := range p.lineOf {
		if seen >= 0 {
			paired = append(paired, i)
		}
		if seen >= 0 && !p.rules[i].moves {
			fixed = append(fixed, i)
		}
	}
	inOrder := p.longestInOrder(fixed)
	places := slices.SortedFunc(slices.Values(paired), func(a, b int) int { return p.lineOf[a] - p.lineOf[b] })
	reach := -1
	for n, i := range paired {
		rule := &p.rules[i]
		rule.joined, rule.moves = rule.joined || reach >= i, !inOrder[i]
		reach = max(reach, places[n])
	}
	blocks, _ := p.blocks()
	for _, block := range blocks {
		kept := slices.DeleteFunc(slices.Clone(block), func(rule *line) bool { return rule.moves })
		if moved := len(block) - len(kept); moved >= several || 2*moved >= len(kept) {
			for _, rule := range kept {
				rule.moves = true
			}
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

// spread frees a short value, which may have stayed the same by luck, in a column that varied in
// most lines of its shape. If the number of such lines varies, those with no result need not come.
func (s *script) spread(alike []int) {
	const fewest, longestLucky = 3, 4
	required := slices.DeleteFunc(slices.Clone(alike), func(i int) bool { return s.rules[i].optional })
	first := s.rules[alike[0]].tokens
	if !slices.ContainsFunc(first, func(t token) bool { return t.kind == word }) {
		return
	}
	for at := range first {
		steady := slices.DeleteFunc(slices.Clone(required), func(i int) bool { return s.rules[i].tokens[at].varies })
		for _, i := range steady {
			t := &s.rules[i].tokens[at]
			t.varies = len(required)-len(steady) >= max(fewest, len(steady)) && t.isValue() && len(t.text) <= longestLucky
		}
	}
	for _, i := range required {
		rule := &s.rules[i]
		holdsResult := slices.ContainsFunc(rule.tokens, func(t token) bool { return t.isValue() && !t.varies })
		rule.optional = len(required) < len(alike) && !holdsResult && rule.hasVaryingPart()
	}
}
