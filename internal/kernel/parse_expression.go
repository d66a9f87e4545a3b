package kernel

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, "<=": 7, ">": 7, ">=": 7,
	"<<": 8, ">>": 8, ">>>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

func (p *parser) expression() *node {
	n := p.binary(1)
	switch {
	case p.accept("?"):
		then := p.expression()
		p.expect(":")
		return p.choose(n, then, p.expression())
	case p.accept("="):
		return p.assign(n, p.expression())
	case p.token == "++" || p.token == "--":
		return p.assign(n, p.mutate(p.operate(p.next()[:1], n, number(i32, 1))))
	case strings.HasSuffix(p.token, "="):
		return p.assign(n, p.mutate(p.operate(strings.TrimSuffix(p.next(), "="), n, p.expression())))
	}
	return n
}

func (p *parser) binary(least int) *node {
	left := p.unary()
	for precedence[p.token] >= least {
		name := p.next()
		right := p.binary(precedence[name] + 1)
		if i := slices.Index([]string{"&&", "||"}, name); i >= 0 {
			left = newNode(both+kind(i), boolean, p.convert(left, boolean), p.convert(right, boolean))
		} else {
			left = p.mutate(p.operate(name, left, right))
		}
	}
	return left
}

func (p *parser) unary() *node {
	switch p.token {
	case "-":
		p.next()
		return p.operate("negate", p.unary())
	case "~", "!":
		return p.operate(p.next(), p.unary())
	}
	n := p.primary()
	for {
		switch {
		case p.accept("["):
			require(n.typ.isArray(), "only an array has elements")
			n = newNode(element, n.typ.element(), n, p.convert(p.expression(), i32))
			p.expect("]")
		case p.accept("."):
			n = member(n, p.next())
		default:
			return n
		}
	}
}

func member(of *node, name string) *node {
	if name == "length" && of.typ.isArray() {
		return newNode(length, i32, of)
	}
	i := slices.IndexFunc(fields, func(f Variable) bool { return f.name == name })
	require(i >= 0 && (of.typ == object || of.typ == structure), "%s has no %s", csharp.typeName(of.typ), name)
	return &node{kind: field, typ: fields[i].typ, value: int64(i), kids: []*node{of}}
}

func (p *parser) primary() *node {
	word := p.next()
	switch t := slices.Index(typeNames, word); {
	case word == "(":
		if to := p.typeName(); to != void {
			p.expect(")")
			return p.convert(p.unary(), to)
		}
		n := p.expression()
		p.expect(")")
		return n
	case word == "null":
		return number(object, 0)
	case word == "new":
		return p.allocation()
	case word != "" && isDigit(word[0]):
		return literal(word)
	case t >= 0 && p.accept("."):
		return limit(Type(t), p.next())
	case word != "" && isLetter(word[0]) && p.accept("("):
		return p.call(word, p.list(")"))
	}
	for _, bound := range slices.Backward(p.scope) {
		if bound.name == word {
			return read(bound.variable)
		}
	}
	panic(mistake(strconv.Quote(word) + " is no variable, before " + strconv.Quote((p.token + p.rest)[:min(30, len(p.token+p.rest))])))
}

func (p *parser) allocation() *node {
	t := p.typeName()
	if t == object || t == structure {
		p.expect("(")
		p.expect(")")
		return newNode(allocation, t)
	}
	p.expect("[")
	n := newNode(allocation, p.arrayOf(t), p.convert(p.expression(), i32))
	p.expect("]")
	return n
}

func (p *parser) call(name string, arguments []*node) *node {
	switch one := len(arguments) == 1; {
	case one && name == "checked":
		return p.checked(arguments[0])
	case one && name == "inlined":
		return newNode(inlined, arguments[0].typ, arguments...)
	case one && name == "clone" && arguments[0].typ.isArray():
		return newNode(clone, arguments[0].typ, arguments...)
	case name == "fill" && len(arguments) == 2 && arguments[0].typ.isArray():
		return newNode(fills, void, arguments[0], p.convert(arguments[1], arguments[0].typ.element()))
	case name == "copy" && len(arguments) == 5 && arguments[0].typ.isArray():
		for i, t := range []Type{arguments[0].typ, i32, arguments[0].typ, i32, i32} {
			arguments[i] = p.convert(arguments[i], t)
		}
		return newNode(copies, void, arguments...)
	case one && name == "vector":
		if t := arguments[0].typ; p.hasUnsigned && t >= i32 && t <= f64 {
			return &node{kind: vector, typ: t, value: pick[int64](p.random, 128, 128, 256), kids: arguments}
		}
		return arguments[0]
	case one && name == "opaque":
		return newNode(opaque, arguments[0].typ, arguments...)
	}
	return p.operate(name, arguments...)
}

func literal(word string) *node {
	if whole, err := strconv.ParseUint(word, 0, 64); err == nil {
		if whole <= math.MaxInt32 {
			return number(i32, int64(whole))
		}
		return number(i64, int64(whole))
	}
	f, err := strconv.ParseFloat(word, 64)
	require(err == nil, "%s is no number", word)
	return number(f64, f64.round(f))
}

func limit(t Type, name string) *node {
	require(t.isInteger() || t.isFloat(), "%s has no limits", typeNames[t])
	switch {
	case name == "BITS":
		return number(i32, int64(t.bits()))
	case name != "MIN" && name != "MAX":
		panic(mistake("a type has MIN, MAX and BITS, but no " + name))
	case t.isFloat():
		return number(t, t.round(math.Inf(int(2*truth(name == "MAX")-1))))
	case name == "MIN":
		return number(t, t.least())
	}
	return number(t, t.most())
}
