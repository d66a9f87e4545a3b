package source

import (
	"iter"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// Outline is what a compiler says of a program.
type Outline struct {
	Declarations []Declaration
	Uses         []Use
	Calls        []Call
	// Cuts are those that take a grammar to find.
	Cuts []Cut
	// Blocks are runs of statements that are entered at the top.
	Blocks []Span
	// Lists hold elements with commas between them, of which any may go.
	Lists [][]Span
	// Flatten takes every file out of its package or namespace.
	Flatten []Edit
}

// DeclarationKind says what is declared.
type DeclarationKind string

// The kinds of declaration.
const (
	fileDeclaration DeclarationKind = "file"
	Import          DeclarationKind = "import"
	Type            DeclarationKind = "type"
	Method          DeclarationKind = "method"
	Field           DeclarationKind = "field"
	Local           DeclarationKind = "local"
	// Parameter is any variable whose declaration is no statement of its own.
	Parameter DeclarationKind = "parameter"
	// Script is a statement outside any method.
	Script DeclarationKind = "script"
)

// Declaration is something with a name. Others refer to it by its index.
type Declaration struct {
	Kind DeclarationKind
	// Name is a method's or a type's as the runtime prints it.
	Name string
	Span Span
	// Root marks where the program starts, and Bound a member that is needed
	// whenever its type is, though nothing names it.
	Root, Bound bool
	Overrides   []int
	// Type is that of a variable, or the one that declares a method.
	Type string
	// Value initialises a variable. In a method that returns only at its end, it
	// is the result, and Body is what comes before.
	Value, Body Span
	Parameters  []int
}

// Use is a mention of a declaration.
type Use struct {
	Of   int
	Span Span
	// Qualifier must stand before a bare member's name outside its type. It is
	// "this." or names a type.
	Qualifier string
	Write     bool
	// Value is what a write assigns, and Statement is the write if it stands alone.
	Value, Statement Span
}

// Call is a call of one of the program's own methods.
type Call struct {
	Of             int
	Span, Receiver Span
	Arguments      []Span
	// Statement holds the call, and others can be put before it.
	Statement Span
}

// Kind sorts cuts into passes.
type Kind string

// The kinds of cut.
const (
	// Unused removes a declaration that nothing reachable uses, and Member any other.
	Unused Kind = "unused"
	Member Kind = "member"
	// Cold replaces a block that never ran with a throw, and Stub removes what holds only that.
	Cold Kind = "cold"
	Stub Kind = "stub"

	Body       Kind = "body"
	Statement  Kind = "statement"
	Element    Kind = "element"
	Branch     Kind = "branch"
	Expression Kind = "expression"
	Constant   Kind = "constant"
	Clause     Kind = "clause"
	Modifier   Kind = "modifier"
	Braces     Kind = "braces"

	// InlineMethod, InlineVariable and Signature change several places at once.
	InlineMethod   Kind = "inline-method"
	InlineVariable Kind = "inline-variable"
	Signature      Kind = "signature"

	// WholeFile and Line need no outline.
	WholeFile Kind = "file"
	Line      Kind = "line"
)

// Cut is one step towards a smaller program.
type Cut struct {
	Kind Kind
	// Depth counts the statements around it.
	Depth int
	Edits []Edit
}

func removal(kind Kind, span Span) Cut { return Cut{Kind: kind, Edits: []Edit{{Span: span}}} }

// Spans yields every span of the outline, to be changed in place.
func (o *Outline) Spans() iter.Seq[*Span] {
	var all []*Span
	each := func(spans []Span) {
		for i := range spans {
			all = append(all, &spans[i])
		}
	}
	edits := func(edits []Edit) {
		for i := range edits {
			all = append(all, &edits[i].Span)
		}
	}
	for i := range o.Declarations {
		all = append(all, &o.Declarations[i].Span, &o.Declarations[i].Value, &o.Declarations[i].Body)
	}
	for i := range o.Uses {
		all = append(all, &o.Uses[i].Span, &o.Uses[i].Value, &o.Uses[i].Statement)
	}
	for i := range o.Calls {
		all = append(all, &o.Calls[i].Span, &o.Calls[i].Receiver, &o.Calls[i].Statement)
		each(o.Calls[i].Arguments)
	}
	for _, cut := range o.Cuts {
		edits(cut.Edits)
	}
	for _, list := range o.Lists {
		each(list)
	}
	each(o.Blocks)
	edits(o.Flatten)
	return slices.Values(all)
}

// FromUTF16 turns spans that count UTF-16 units, as both compilers do, into bytes.
func (p Program) FromUTF16(spans iter.Seq[*Span]) {
	offsets := make([][]int, len(p))
	for i, file := range p {
		if utf8.RuneCountInString(file.Text) == len(file.Text) {
			continue
		}
		for at, r := range file.Text {
			offsets[i] = append(offsets[i], slices.Repeat([]int{at}, utf16.RuneLen(r))...)
		}
		offsets[i] = append(offsets[i], len(file.Text))
	}
	for span := range spans {
		if table := offsets[span.File]; table != nil {
			span.Start, span.End = table[min(span.Start, len(table)-1)], table[min(span.End, len(table)-1)]
		}
	}
}
