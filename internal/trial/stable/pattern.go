package stable

import (
	"fmt"
	"regexp"
	"slices"
)

// Pattern is what the good runs so far have in common. It never changes.
type Pattern struct {
	// Rules has every line of a short text, and the rare lines of a long one.
	Rules  []Rule  `json:"lines,omitempty"`
	Sketch *sketch `json:"sketch,omitempty"`
	// Asides is set once a line has gained or lost a closing figure in brackets. Any line then may.
	Asides bool `json:"asides,omitempty"`
	// Anything is set once too much has varied to be remembered.
	Anything bool `json:"anything,omitempty"`
}

// New starts a pattern from one good run.
func New(good *Text) *Pattern {
	if good.short() {
		return patternOf(&script{rules: good.split()}, nil)
	}
	sketch, rare := good.sketch()
	sketch.dropReadings()
	return patternOf(&script{rules: rare}, sketch)
}

func patternOf(s *script, sketch *sketch) *Pattern {
	p, rules := &Pattern{Sketch: sketch, Asides: s.asides}, s.rules
	size := 0
	for i := range rules {
		p.Rules = append(p.Rules, rules[i].rule())
		size += len(rules[i].text)
	}
	// A byte that is not UTF-8 takes three.
	if len(rules) > 2*maxExactLines || size > 4*maxExactBytes {
		return &Pattern{Anything: true}
	}
	return p
}

func (p *Pattern) script() *script {
	// Release 2 had no blocks: a line that moves could come anywhere.
	oneBlock := slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Moves }) && !slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Joined })
	s := &script{asides: p.Asides}
	for _, rule := range p.Rules {
		rule.Joined = rule.Joined || oneBlock
		s.rules = append(s.rules, rule.line())
	}
	return s
}

// Difference says where a text departs from the pattern, or is "" if it does not.
func (p *Pattern) Difference(seen *Text) string {
	switch {
	case p.Anything:
		return ""
	case p.Sketch == nil && !seen.whole():
		return "it is many times longer than the baseline's"
	case p.Sketch == nil:
		return p.script().difference(seen.split())
	}
	sketch, rare := seen.sketch()
	if found := p.script().difference(p.Sketch.withoutIgnored(rare)); found != "" {
		return found
	}
	switch found := p.Sketch.difference(sketch); {
	case found != "":
		return found
	case !p.Sketch.Order.accepts(sketch.Order):
		return "its lines are in another order than the baseline's"
	case p.Sketch.Grid.common(sketch.Grid) != p.Sketch.Grid:
		return "a value differs that was the same in every trusted run"
	}
	return ""
}

// Learn returns a pattern that also allows this good run: p itself, if it did.
func (p *Pattern) Learn(good *Text) *Pattern {
	switch {
	case p.Difference(good) == "":
		return p
	case p.Sketch == nil && !good.whole():
		return &Pattern{Anything: true}
	}
	s := p.script()
	if p.Sketch == nil {
		s.learn(good.split())
		return patternOf(s, nil)
	}
	sketch, rare := good.sketch()
	sketch = p.Sketch.common(sketch)
	s.rules = sketch.withoutIgnored(s.rules)
	s.learn(sketch.withoutIgnored(rare))
	return patternOf(s, sketch)
}

// Compares reports whether the pattern holds anything that a run must print.
func (p *Pattern) Compares() bool {
	if p.Sketch != nil {
		for _, b := range p.Sketch.Buckets {
			if b != nil && len(b.Columns) > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(p.script().rules, func(rule line) bool { return !rule.optional && rule.compared() > 0 })
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Ignored describes each thing that is not compared, once.
func (p *Pattern) Ignored() []string {
	if p.Anything {
		return []string{"everything"}
	}
	var parts []string
	shown := map[string]bool{}
	moving := 0
	for _, rule := range p.script().rules {
		if rule.moves && !rule.optional {
			moving++
		}
		if shown[rule.shape()] || !rule.optional && !rule.hasVaryingPart() {
			continue
		}
		shown[rule.shape()] = true
		text := colour.ReplaceAllString(rule.String(), "")
		if rule.optional {
			parts = append(parts, fmt.Sprintf("the line %.120q, which comes and goes", text))
		} else {
			parts = append(parts, fmt.Sprintf("<*> in %.120q", text))
		}
	}
	if p.Asides {
		parts = append(parts, "whether a line ends with a figure in brackets")
	}
	if moving > 0 {
		parts = append(parts, fmt.Sprintf("the order of %d of the lines", moving))
	}
	if p.Sketch != nil {
		parts = append(parts, p.Sketch.ignored()...)
	}
	return parts
}
