package jitcode

import (
	"slices"
	"strings"
	"text/scanner"
	"unicode"
)

var longOperators = strings.Fields(":: -> ++ -- << >> <= >= == != && || += -= *= /= %= ^= &= |= <<= >>=")

// tokenize splits C++ source and drops its comments. A preprocessor directive
// is one token.
func tokenize(source string) []string {
	var s scanner.Scanner
	s.Init(strings.NewReader(source))
	s.Mode = scanner.GoTokens &^ scanner.ScanRawStrings
	s.Whitespace = scanner.GoWhitespace&^(1<<'\n') | 1<<'\f' | 1<<'\v'
	s.Error = func(*scanner.Scanner, string) {} // C++ has literals that Go lacks

	var tokens, line []string
	end := 0
	for kind := s.Scan(); kind != scanner.EOF; kind = s.Scan() {
		text, last := s.TokenText(), len(line)-1
		switch {
		case kind == '\n' && last >= 0 && line[last] == `\`:
			line = line[:last]
		case kind == '\n':
			tokens, line = appendLine(tokens, line), line[:0]
		case last >= 0 && s.Offset == end && continues(line[last], text):
			line[last] += text
		default:
			line = append(line, text)
		}
		end = s.Offset + len(text)
	}
	return appendLine(tokens, line)
}

// continues reports whether two pieces that touch are one token, as in && or 100u.
func continues(first, second string) bool {
	return unicode.IsDigit(rune(first[0])) && isWord(second) || len(first) < 3 && slices.Contains(longOperators, first+second)
}

func appendLine(tokens, line []string) []string {
	if len(line) > 0 && line[0] == "#" {
		return append(tokens, spell(line))
	}
	return append(tokens, line...)
}

func isWord(token string) bool {
	return token != "" && (token[0] == '_' || unicode.IsLetter(rune(token[0])) || unicode.IsDigit(rune(token[0])))
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// closing finds the bracket that closes the one at an index, or else gives -1.
func closing(tokens []string, open int) int {
	if open >= len(tokens) || closers[tokens[open]] == "" {
		return -1
	}
	opener, closer, depth := tokens[open], closers[tokens[open]], 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i] {
		case opener:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

var (
	tightAfter  = strings.Fields("( [ . -> :: ! ~ #")
	tightBefore = strings.Fields(") [ ] . -> :: , ;")
	spacedCalls = strings.Fields("if while for switch return")
)

// spell joins tokens with the spaces that a reader expects.
func spell(tokens []string) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 {
			before := tokens[i-1]
			isCall := token == "(" && isWord(before) && !slices.Contains(spacedCalls, before)
			if !isCall && !slices.Contains(tightAfter, before) && !slices.Contains(tightBefore, token) {
				text.WriteByte(' ')
			}
		}
		text.WriteString(token)
	}
	return strings.ToValidUTF8(text.String(), "?")
}

// layOut writes one statement a line.
func layOut(tokens []string) []string {
	const maxIndent = 8
	var lines []string
	start, depth := 0, 0
	endLine := func(end int) {
		if start < end {
			lines = append(lines, strings.Repeat("  ", min(max(depth, 0), maxIndent))+spell(tokens[start:end]))
		}
		start = end
	}
	for i, token := range tokens {
		switch {
		case token == ";":
			endLine(i + 1)
		case token == "{":
			endLine(i + 1)
			depth++
		case token == "}":
			endLine(i)
			depth--
			endLine(i + 1)
		case token[0] == '#':
			endLine(i)
			endLine(i + 1)
		}
	}
	endLine(len(tokens))
	return lines
}
