package jitcode

import (
	"cmp"
	"slices"
	"strings"
)

const (
	assignment  = 1
	conjunction = 3
)

// precedence ranks C++'s binary operators, from the loosest.
var precedence = func() map[string]int {
	ranks := map[string]int{}
	for rank, operators := range []string{"= += -= *= /= %= ^= &= |= <<= >>=", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"} {
		for operator := range strings.FieldsSeq(operators) {
			ranks[operator] = assignment + rank
		}
	}
	return ranks
}()

// meaningOf writes an expression in one way: locals replaced, harmless casts
// dropped, and every operation bracketed. What it cannot read stays as it is.
func meaningOf(tokens []string, locals map[string]string) string {
	r := reader{tokens: tokens, locals: locals}
	meaning := r.expression(assignment)
	return meaning + spell(tokens[min(r.at, len(tokens)):])
}

func (r *reader) expression(loosest int) string {
	left := r.operand()
	for precedence[r.peek()] >= loosest {
		operator := r.peek()
		r.at++
		right := r.expression(precedence[operator] + 1)
		if precedence[operator] == conjunction {
			// With no brackets, a && b reads as two nested ifs do.
			left += " && " + right
		} else {
			left = "(" + grouped(left) + " " + operator + " " + grouped(right) + ")"
		}
	}
	return left
}

// grouped brackets a conjunction that is part of another operation.
func grouped(meaning string) string {
	if strings.Contains(meaning, " && ") {
		return "(" + meaning + ")"
	}
	return meaning
}

func (r *reader) operand() string {
	token, closed := r.peek(), closing(r.tokens, r.at)
	r.at++
	switch {
	case slices.Contains([]string{"!", "~", "-", "*", "&", "++", "--"}, token):
		return token + grouped(r.operand())
	case token == "(" && closed > 0 && isHarmlessType(r.tokens[r.at:closed]):
		r.at = closed + 1
		return r.operand()
	case token == "static_cast" && r.at+3 < len(r.tokens) && isHarmlessType(r.tokens[r.at+1:r.at+2]):
		r.at += 3 // the type and its angle brackets
		return r.operand()
	case token == "(" && closed > 0:
		inner := meaningOf(r.tokens[r.at:closed], r.locals)
		r.at = closed + 1
		return r.suffixes(inner)
	}
	return r.suffixes(cmp.Or(r.locals[token], synonyms[token], token))
}

// suffixes reads the members, calls and indexes after an operand.
func (r *reader) suffixes(operand string) string {
	for {
		token, closed := r.peek(), closing(r.tokens, r.at)
		switch {
		case token == "." || token == "->" || token == "::":
			r.at++
			operand += token + r.peek()
			r.at++
		case closed > 0:
			inner := reader{tokens: r.tokens[r.at+1 : closed], locals: r.locals}
			operand += token + inner.arguments() + r.tokens[closed]
			r.at = closed + 1
		default:
			return operand
		}
	}
}

func (r *reader) arguments() string {
	var arguments []string
	for r.at < len(r.tokens) {
		arguments = append(arguments, r.expression(assignment))
		r.take(",")
	}
	return strings.Join(arguments, ", ")
}
