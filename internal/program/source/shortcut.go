package source

import (
	"regexp"
	"slices"
	"strings"
)

// A Callee is a method that the entry point could call directly, in place of
// the chain of calls that leads to it.
type Callee struct {
	// Name is the method's own, and Owner that of its type, with the types around it.
	Name, Owner  string
	Static, Void bool
	Parameters   []Variable
	// Body is where its statements begin.
	Body Span

	declaration int
}

// Variable is a name with a type, as they are written.
type Variable struct{ Name, Type string }

var (
	staticWord = regexp.MustCompile(`\bstatic\b`)
	voidWord   = regexp.MustCompile(`\bvoid\b`)
)

// Callees lists up to so many of the methods that the failure needs and their callers, nearest first.
func (p *Plan) Callees(most int) (callees []Callee) {
	chain := slices.Concat(p.needed...)
	for next := 0; next < len(chain) && len(callees) < most; next++ {
		d := chain[next]
		if callee, ok := p.callee(d); ok {
			callees = append(callees, callee)
		}
		for _, called := range append([]int{d}, p.graph.declarations[d].Overrides...) {
			for _, use := range p.usesOf(called) {
				if caller := p.graph.ownerOf(use.Span); p.graph.declarations[caller].Kind == Method && !slices.Contains(chain, caller) {
					chain = append(chain, caller)
				}
			}
		}
	}
	return callees
}

func (p *Plan) callee(d int) (Callee, bool) {
	method := p.graph.declarations[d]
	body, found := p.bodyOf(d)
	at := strings.LastIndex(method.Name, ":")
	if !found || at < 0 || slices.Contains(p.entries, d) || word.FindString(method.Name[at+1:]) != method.Name[at+1:] {
		return Callee{}, false
	}
	header := p.Program.Text(Span{method.Span.File, method.Span.Start, body.Span.Start})
	callee := Callee{
		Name: method.Name[at+1:], Owner: strings.NewReplacer("$", ".", "+", ".").Replace(strings.TrimSuffix(method.Name[:at], ":")),
		Static: staticWord.MatchString(header), Void: voidWord.MatchString(header), Body: body.Span.start(), declaration: d,
	}
	for _, parameter := range method.Parameters {
		callee.Parameters = append(callee.Parameters, Variable{p.graph.declarations[parameter].Name, p.graph.declarations[parameter].Type})
	}
	return callee, true
}

// bodyOf returns the edit that empties a method.
func (p *Plan) bodyOf(d int) (Edit, bool) {
	i := slices.IndexFunc(p.outline.Cuts, func(cut Cut) bool { return cut.Kind == Body && p.ownerOf(cut) == d })
	if i < 0 {
		return Edit{}, false
	}
	return p.outline.Cuts[i].Edits[0], true
}

// Shortcut puts some statements into a new method beside a callee, where they
// may use what is private, and has the entry point call only that.
func (p *Plan) Shortcut(callee Callee, statements string) (Program, bool) {
	if len(p.entries) == 0 {
		return nil, false
	}
	entry, found := p.bodyOf(p.entries[0])
	entry.Text = callee.Owner + ".drive();" + entry.Text
	span := p.graph.declarations[callee.declaration].Span
	driver := Edit{Span{span.File, span.End, span.End}, "\npublic static void drive() {\n" + statements + "}\n"}
	return p.Program.Apply([]Edit{entry, driver}).Program, found
}
