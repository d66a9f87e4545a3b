package source

import "strings"

func (p *Plan) files() (cuts []Cut) {
	for i, file := range p.Program {
		cuts = append(cuts, removal(WholeFile, Span{i, 0, len(file.Text)}))
	}
	return cuts
}

// lines cuts a line together with those under it that are indented further and
// the line that closes them, which is a whole function or block in most code.
// The depth is the indentation. Another cut takes only the first and last line.
func (p *Plan) lines() (cuts []Cut) {
	for i, file := range p.Program {
		lines := splitLines(i, file.Text)
		for first, line := range lines {
			last := endOfBlock(lines, first)
			whole := removal(Line, Span{i, line.span.Start, lines[last].span.End})
			whole.Depth = 2 * line.indent
			cuts = append(cuts, whole)
			if last > first {
				shell := Cut{Kind: Line, Depth: whole.Depth + 1, Edits: []Edit{{Span: line.span}}}
				if lines[last].closes {
					shell.Edits = append(shell.Edits, Edit{Span: lines[last].span})
				}
				cuts = append(cuts, shell)
			}
		}
	}
	return cuts
}

// textLine is a line that is not blank, with the blank ones before it.
type textLine struct {
	span          Span
	indent        int
	opens, closes bool
}

func splitLines(file int, text string) (lines []textLine) {
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		content := strings.TrimSpace(line)
		if content == "" {
			continue
		}
		lines = append(lines, textLine{
			span: Span{file, start, end}, indent: len(line) - len(strings.TrimLeft(line, " \t")), opens: content == "{",
			closes: strings.ContainsAny(content[:1], "})]") || content == "end" || content == "fi" || content == "done",
		})
		start = end
	}
	return lines
}

func endOfBlock(lines []textLine, first int) int {
	indent, last := lines[first].indent, first
	for last+1 < len(lines) {
		next := lines[last+1]
		level := next.indent == indent
		if next.indent < indent || level && !next.opens && (!next.closes || last == first) {
			break
		}
		last++
		if level && next.closes && (last+1 == len(lines) || lines[last+1].indent <= indent) {
			break
		}
	}
	return last
}

// LineRuns cuts each run of so many lines, whatever their indentation.
func (p *Plan) LineRuns(length int) (cuts []Cut) {
	for i, file := range p.Program {
		lines := splitLines(i, file.Text)
		for first := len(lines) - length; first >= 0; first-- {
			cuts = append(cuts, removal(Line, Span{i, lines[first].span.Start, lines[first+length-1].span.End}))
		}
	}
	return cuts
}
