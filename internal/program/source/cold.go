package source

import (
	"regexp"
	"slices"
	"strings"
)

// stubText ends a block in Java and in C#, whatever it should have returned or assigned.
const stubText = " throw null; "

var onlyStub = regexp.MustCompile(`^[^;]*\bthrow null;[\s}]*$`)

// Probed puts a statement at the start of each block, and returns how many there are.
func (p *Plan) Probed(statement func(block int) string) (Program, int) {
	edits := make([]Edit, len(p.outline.Blocks))
	for i, block := range p.outline.Blocks {
		edits[i] = Edit{block.start(), " " + statement(i) + " "}
	}
	return p.Program.Apply(edits).Program, len(edits)
}

// Cold cuts the outermost blocks that a run of the probed program never entered.
// It spares the methods that the failure needs, where such blocks shape the code.
func (p *Plan) Cold(ran []byte) (cuts []Cut) {
	var cold []Edit
	for i, block := range p.outline.Blocks {
		if ran[i] == 0 && strings.Contains(p.Program.Text(block), ";") {
			cold = append(cold, Edit{Span: block})
		}
	}
	needed := slices.Concat(p.needed...)
	for _, block := range gapsOf(cold) {
		if !slices.Contains(needed, p.graph.ownerOf(block)) {
			cuts = append(cuts, Cut{Kind: Cold, Edits: []Edit{{block, stubText}}})
		}
	}
	return cuts
}

// stubs are the statements, branches and members that cold cuts have hollowed out.
func (p *Plan) stubs() (cuts []Cut) {
	for _, cut := range p.cuts {
		edit := cut.Edits[0]
		if len(cut.Edits) > 1 || edit.Text != "" || cut.Kind == Element {
			continue
		}
		if text := strings.TrimSpace(p.Program.Text(edit.Span)); text != strings.TrimSpace(stubText) && onlyStub.MatchString(text) {
			cuts = append(cuts, removal(Stub, edit.Span))
		}
	}
	return cuts
}
