package source

import (
	"slices"
	"sort"
)

const nobody = -1

// graph says which declarations need which.
type graph struct {
	declarations []Declaration
	uses         []Use
	// owners are the declarations that can be dropped whole, in the order of the text.
	owners     []int
	parent     []int
	children   [][]int
	overriders [][]int
	usesIn     [][]int
	usesOf     [][]int
}

func newGraph(program Program, outline Outline) *graph {
	g := &graph{declarations: slices.Clone(outline.Declarations), uses: outline.Uses}
	for i, file := range program {
		g.declarations = append(g.declarations, Declaration{Kind: fileDeclaration, Span: Span{i, 0, len(file.Text)}})
	}
	count := len(g.declarations)
	g.parent = slices.Repeat([]int{nobody}, count)
	g.children, g.overriders = make([][]int, count), make([][]int, count)
	g.usesIn, g.usesOf = make([][]int, count), make([][]int, count)
	// Backwards, so that a file comes before a type that fills it.
	for i, declaration := range slices.Backward(g.declarations) {
		if declaration.Kind != Local && declaration.Kind != Parameter {
			g.owners = append(g.owners, i)
		}
		for _, overridden := range declaration.Overrides {
			g.overriders[overridden] = append(g.overriders[overridden], i)
		}
	}
	slices.SortStableFunc(g.owners, func(a, b int) int { return compareSpans(g.declarations[a].Span, g.declarations[b].Span) })
	previous := nobody
	for _, owner := range g.owners {
		g.parent[owner] = g.around(previous, g.declarations[owner].Span)
		if parent := g.parent[owner]; parent != nobody {
			g.children[parent] = append(g.children[parent], owner)
		}
		previous = owner
	}
	for i, use := range g.uses {
		owner := g.ownerOf(use.Span)
		g.usesIn[owner] = append(g.usesIn[owner], i)
		g.usesOf[use.Of] = append(g.usesOf[use.Of], i)
	}
	return g
}

// around climbs from a declaration to the first that contains a span.
func (g *graph) around(from int, span Span) int {
	for from != nobody && !g.declarations[from].Span.Contains(span) {
		from = g.parent[from]
	}
	return from
}

// ownerOf returns the innermost member, type or file that holds a span.
func (g *graph) ownerOf(span Span) int {
	after := sort.Search(len(g.owners), func(i int) bool {
		other := g.declarations[g.owners[i]].Span
		return other.File > span.File || other.File == span.File && other.Start > span.Start
	})
	return g.around(g.owners[after-1], span)
}

// reach is what some roots need once some text is gone.
type reach struct {
	live []bool
	// order lists the live declarations, callers first.
	order []int
	// dangling are the declarations that are gone though something live uses them.
	dangling []int
}

func (g *graph) reach(roots []int, gone gaps) reach {
	r := reach{live: make([]bool, len(g.declarations))}
	isLive := func(d int) bool { return r.live[d] }
	mark := func(d int) {
		if d != nobody && !r.live[d] && !gone.hold(g.declarations[d].Span) {
			r.live[d] = true
			r.order = append(r.order, d)
		}
	}
	for _, root := range roots {
		mark(root)
	}
	visited := 0
	for visited < len(r.order) { // which grows meanwhile
		d := r.order[visited]
		visited++
		mark(g.parent[d])
		for _, i := range g.usesIn[d] {
			use := g.uses[i]
			switch used := g.declarations[use.Of]; {
			case gone.hold(use.Span):
			case used.Kind != Parameter && gone.hold(used.Span):
				r.dangling = append(r.dangling, use.Of)
			default:
				mark(use.Of)
			}
		}
		for _, child := range g.children[d] {
			if g.declarations[child].Bound || slices.ContainsFunc(g.declarations[child].Overrides, isLive) {
				mark(child)
			}
		}
		// A method that says it overrides another does not compile without it.
		for _, overridden := range g.declarations[d].Overrides {
			mark(overridden)
		}
		for _, overrider := range g.overriders[d] {
			if r.live[g.parent[overrider]] {
				mark(overrider)
			}
		}
	}
	return r
}

// dead lists the outermost declarations that are not live.
func (g *graph) dead(r reach) []int {
	return slices.DeleteFunc(slices.Clone(g.owners), func(d int) bool {
		return r.live[d] || g.parent[d] != nobody && !r.live[g.parent[d]]
	})
}

// gaps are the sorted, disjoint stretches of text that some edits replace.
type gaps []Span

func gapsOf(edits []Edit) gaps {
	spans := make([]Span, len(edits))
	for i, edit := range edits {
		spans[i] = edit.Span
	}
	slices.SortFunc(spans, compareSpans)
	var merged gaps
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && merged[last].File == span.File && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// at returns the first gap that ends after a span starts.
func (g gaps) at(span Span) (Span, bool) {
	i := sort.Search(len(g), func(i int) bool { return g[i].File > span.File || g[i].File == span.File && g[i].End > span.Start })
	if i == len(g) || g[i].File != span.File {
		return Span{}, false
	}
	return g[i], true
}

// hold reports whether all of a span is gone.
func (g gaps) hold(span Span) bool {
	gap, found := g.at(span)
	return found && gap.Contains(span)
}

// touch reports whether any of a span is gone.
func (g gaps) touch(span Span) bool {
	gap, found := g.at(span)
	return found && gap.Start < span.End
}
