package source

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Layout is what a compiler says of a program's tokens and lines.
type Layout struct {
	Tokens []Span
	Breaks []Break
}

// Break starts a line at the first token that is not before it.
type Break struct {
	Span  Span
	Depth int
}

// Spans yields every span of the layout, to be changed in place.
func (l *Layout) Spans() iter.Seq[*Span] {
	var all []*Span
	for i := range l.Tokens {
		all = append(all, &l.Tokens[i])
	}
	for i := range l.Breaks {
		all = append(all, &l.Breaks[i].Span)
	}
	return slices.Values(all)
}

// Format writes the same tokens with one statement a line, and no comments.
func (p Program) Format(layout Layout) Program {
	const indent, width = "    ", 120
	breaks := slices.SortedStableFunc(slices.Values(layout.Breaks), func(a, b Break) int { return compareSpans(a.Span, b.Span) })
	texts := make([]strings.Builder, len(p))
	var previous Span
	depth, lineStart := 0, 0
	for _, token := range layout.Tokens {
		text, broken := &texts[token.File], false
		for len(breaks) > 0 && compareSpans(breaks[0].Span, token.start()) <= 0 {
			depth, broken, breaks = breaks[0].Depth, true, breaks[1:]
		}
		switch {
		case text.Len() == 0:
			depth, lineStart = 0, 0
		case broken:
			lineStart = text.Len() + 1
			text.WriteString("\n" + strings.Repeat(indent, depth))
		case !spaced(p.Text(previous), p.Text(token), previous.End < token.Start):
		case text.Len()-lineStart+token.End-token.Start >= width:
			lineStart = text.Len() + 1
			text.WriteString("\n" + strings.Repeat(indent, depth+2))
		default:
			text.WriteByte(' ')
		}
		text.WriteString(p.Text(token))
		previous = token
	}
	var formatted Program
	for i, file := range p {
		if texts[i].Len() > 0 {
			formatted = append(formatted, File{file.Path, texts[i].String() + "\n"})
		}
	}
	return formatted
}

// spaced keeps the author's spaces, but for those that cuts leave or lose.
func spaced(left, right string, apart bool) bool {
	switch {
	case left == "(" || left == "{" && right == "}" || slices.Contains([]string{";", ",", ")", "."}, right):
		return false
	case left == "," && right != "]" && right != ">", left == ")" && right == "{":
		return true
	}
	return apart
}

// Merged puts the program into one file, outside any package. The file has the
// name of the first type that can start the program, which comes first.
func (p *Plan) Merged(extension string) Program {
	edits := slices.Clone(p.outline.Flatten)
	name, first := "Program", 0
	if len(p.entries) > 0 {
		entry := p.graph.declarations[p.entries[0]]
		first = entry.Span.File
		for d := p.entries[0]; d != nobody; d = p.graph.parent[d] {
			if outer := p.graph.declarations[d]; outer.Kind == Type && outer.Name != "" {
				name = word.FindString(outer.Name[strings.LastIndex(outer.Name, ".")+1:])
			}
		}
	}
	var imports []string
	for d, declaration := range p.outline.Declarations {
		switch {
		case declaration.Kind == Import:
			text, _ := p.Program.rewrite(declaration.Span, p.outline.Flatten)
			imports = append(imports, strings.TrimSpace(text)+"\n")
			edits = append(edits, Edit{Span: declaration.Span})
		case declaration.Kind == Type && p.graph.declarations[p.graph.parent[d]].Kind == fileDeclaration && extension == ".java":
			// Only the class that a file is named after may be public, and none needs to be.
			header, _, _ := strings.Cut(p.Program.Text(declaration.Span), "{")
			if at := strings.Index(header, "public "); at >= 0 {
				start := declaration.Span.Start + at
				edits = append(edits, Edit{Span: Span{declaration.Span.File, start, start + len("public ")}})
			}
		}
	}
	slices.Sort(imports)
	parts := []string{strings.Join(slices.Compact(imports), ""), ""}
	for i, file := range p.Program {
		text, _ := p.Program.rewrite(Span{i, 0, len(file.Text)}, edits)
		if i == first {
			parts[1] = text
		} else {
			parts = append(parts, text)
		}
	}
	return Program{{cmp.Or(name, "Program") + extension, strings.Join(parts, "\n")}}
}
