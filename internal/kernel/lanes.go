package kernel

import "strings"

// laneSpellings are the operators that C# has for vectors, with the meaning that they have for numbers. $V is the vector's class.
var laneSpellings = map[string]spelling{
	"+": numbers("$0 + $1"), "-": numbers("$0 - $1"), "*": numbers("$0 * $1"), "/": floats("$0 / $1"), "negate": numbers("-$0"),
	"&": integers("$0 & $1"), "|": integers("$0 | $1"), "^": integers("$0 ^ $1"), "~": integers("~$0"),
	"<<": integers("$0 << $1"), ">>": integers("$0 >> $1"), ">>>": integers("$0 >>> $1"),
	"min": integers("$V.Min($0, $1)"), "max": integers("$V.Max($0, $1)"),
	"abs": floats("$V.Abs($0)"), "sqrt": floats("$V.Sqrt($0)"), "floor": floats("$V.Floor($0)"), "ceil": floats("$V.Ceiling($0)"),
	"==": numbers("$V.Equals($0, $1)"), "!=": numbers("~$V.Equals($0, $1)"), "<": numbers("$V.LessThan($0, $1)"), ">": numbers("$V.GreaterThan($0, $1)"),
	"<=": numbers("$V.LessThanOrEqual($0, $1)"), ">=": numbers("$V.GreaterThanOrEqual($0, $1)"),
}

// lanes prints an expression of a type as a vector that has its value in every lane.
func (p *printer) lanes(class string, t Type, n *node) string {
	var format string
	switch {
	case n.kind == operation && n.kids[0].typ == t:
		format = laneSpellings[n.op.name].of(t)
	case n.kind == choice && n.kids[0].kind == operation && n.kids[0].kids[0].typ == t && laneSpellings[n.kids[0].op.name].of(t) != "" && !n.has((*node).mayAct):
		format = "$V.ConditionalSelect($0, $1, $2)"
	}
	if format == "" {
		return class + ".Create(" + p.expression(n) + ")"
	}
	operands := make([]string, len(n.kids))
	for i, kid := range n.kids {
		if i == 1 && n.kind == operation && n.op.counts {
			operands[i] = p.expression(kid)
		} else {
			operands[i] = p.lanes(class, t, kid)
		}
	}
	return p.fill(strings.ReplaceAll(format, "$V", class), t, operands...)
}

// mayAct is false of a node that can be evaluated when it need not be.
func (n *node) mayAct() bool {
	if n.kind == operation {
		return laneSpellings[n.op.name].of(n.kids[0].typ) == ""
	}
	return n.kind != constant && n.kind != variable && n.kind != choice && n.kind != cast
}
