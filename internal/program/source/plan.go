package source

import (
	"cmp"
	"slices"
	"strings"
)

// Plan holds the cuts of one program, and makes candidates out of them.
type Plan struct {
	Program Program
	outline Outline
	graph   *graph
	cuts    []Cut
	// entries are where the program starts. Roots also has what nothing is seen
	// to use, since reflection may.
	entries, roots []int
	whole          reach
	// needed has, for each method that the failure needs, its overloads.
	needed [][]int
}

// Anchors name what a plan must know beyond the outline.
type Anchors struct {
	// IsEntry tells the methods that something outside the sources calls.
	IsEntry func(method string) bool
	// Needed are methods, by their [Loose] names, that no cut may remove.
	Needed []string
}

// NewPlan reads an outline. With an empty one, the plan has only cuts by file and line.
func NewPlan(program Program, outline Outline, anchors Anchors) *Plan {
	p := &Plan{Program: program, outline: outline, graph: newGraph(program, outline)}
	overloads := map[string][]int{}
	for i, declaration := range outline.Declarations {
		if declaration.Root || declaration.Kind == Method && anchors.IsEntry(declaration.Name) {
			p.entries = append(p.entries, i)
		}
		if declaration.Kind == Method {
			overloads[Loose(declaration.Name)] = append(overloads[Loose(declaration.Name)], i)
		}
	}
	for _, method := range anchors.Needed {
		if found := overloads[method]; found != nil {
			p.needed = append(p.needed, found)
		}
	}
	p.whole = p.graph.reach(p.entries, nil)
	p.roots = slices.Clone(p.entries)
	for _, owner := range p.graph.owners {
		if !p.whole.live[owner] {
			p.roots = append(p.roots, owner)
		}
	}
	p.cuts = slices.Concat(outline.Cuts, p.elements(), p.members())
	return p
}

// Cuts lists the cuts of one kind, callers' first and then outermost first.
func (p *Plan) Cuts(kind Kind) []Cut { return slices.Concat(p.Groups(kind)...) }

// Groups sorts the cuts of some kinds into those that are worth trying
// together: of one kind, in one member and at one depth. Callers come before
// their callees, so that a call is cut before any run is spent on its callee.
// Within a group the last come first, as they use what the first declare.
func (p *Plan) Groups(kinds ...Kind) [][]Cut {
	rank := map[int]int{}
	for i, d := range p.graph.reach(p.roots, nil).order {
		rank[d] = i
	}
	type place struct{ owner, kind, depth int }
	groups := map[place][]Cut{}
	var places []place
	for i, kind := range kinds {
		for _, cut := range p.ofKind(kind) {
			at := place{rank[p.ownerOf(cut)], i, cut.Depth}
			if groups[at] == nil {
				places = append(places, at)
			}
			groups[at] = append(groups[at], cut)
		}
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.owner, b.owner), cmp.Compare(a.kind, b.kind), cmp.Compare(a.depth, b.depth))
	})
	sorted := make([][]Cut, len(places))
	for i, at := range places {
		sorted[i] = groups[at]
		if kinds[at.kind] == Statement {
			slices.Reverse(sorted[i])
		}
	}
	return sorted
}

func (p *Plan) ownerOf(cut Cut) int { return p.graph.ownerOf(cut.Edits[0].Span) }

func (p *Plan) ofKind(kind Kind) []Cut {
	switch kind {
	case Unused:
		return p.unused()
	case Stub:
		return p.stubs()
	case InlineMethod:
		return p.inlinedMethods()
	case InlineVariable:
		return p.inlinedVariables()
	case Signature:
		return slices.Concat(p.unusedParameters(), p.directCalls())
	case WholeFile:
		return p.files()
	case Line:
		return p.lines()
	}
	return slices.DeleteFunc(slices.Clone(p.cuts), func(cut Cut) bool { return cut.Kind != kind })
}

func (p *Plan) unused() (cuts []Cut) {
	for _, d := range p.graph.dead(p.whole) {
		cuts = append(cuts, removal(Unused, p.graph.declarations[d].Span))
	}
	return cuts
}

func (p *Plan) members() (cuts []Cut) {
	for _, declaration := range p.outline.Declarations {
		if slices.Contains([]DeclarationKind{Type, Method, Field, Import}, declaration.Kind) && !declaration.Root {
			cuts = append(cuts, removal(Member, declaration.Span))
		}
	}
	return cuts
}

func (p *Plan) elements() (cuts []Cut) {
	for _, list := range p.outline.Lists {
		for i := range list {
			cuts = append(cuts, removal(Element, withComma(list, i)))
		}
	}
	return cuts
}

// withComma is an element of a list with the comma after it, or for the last the one before.
func withComma(list []Span, i int) Span {
	span := list[i]
	if i+1 < len(list) {
		span.End = max(span.End, list[i+1].Start)
	} else if i > 0 {
		span.Start = min(span.Start, list[i-1].End)
	}
	return span
}

// Key is equal for a cut and the same one in a later plan, as long as the lines that it touches are.
func (p *Plan) Key(cut Cut) string {
	parts := []string{string(cut.Kind), Loose(p.graph.declarations[p.ownerOf(cut)].Name)}
	for _, edit := range cut.Edits {
		text := p.Program[edit.Span.File].Text
		before, after := text[:edit.Span.Start], text[edit.Span.End:]
		after, _, _ = strings.Cut(after, "\n")
		parts = append(parts, before[strings.LastIndex(before, "\n")+1:], p.Program.Text(edit.Span), edit.Text, after)
	}
	return strings.Join(strings.Fields(strings.Join(parts, "\x00")), "")
}

// Blame splits cuts into those in the members that hold some places, and the rest.
func (p *Plan) Blame(cuts []Cut, places []Span) (blamed, rest []Cut) {
	owners := map[int]bool{}
	for _, place := range places {
		owners[p.graph.ownerOf(place)] = true
	}
	for _, cut := range cuts {
		if owners[p.ownerOf(cut)] {
			blamed = append(blamed, cut)
		} else {
			rest = append(rest, cut)
		}
	}
	return blamed, rest
}
