package kernel

import "slices"

// mutate now and then changes an operation a little. A compiler looks for an idiom by its
// shape, and its bugs are often in the near misses that it should have left alone.
func (p *parser) mutate(n *node) *node {
	if n.kind != operation || len(n.kids) != 2 || p.random.IntN(100) >= p.mutations {
		return n
	}
	name, operands, i := n.op.name, slices.Clone(n.kids), p.random.IntN(2)
	t := operands[i].typ
	if !slices.ContainsFunc(operands, func(operand *node) bool { return operand.has(func(part *node) bool { return part.kind == variable }) }) {
		return n
	}
	switch change := p.random.IntN(10); {
	case change < 3 && operatorsByName["checked"+name] != nil:
		return p.checked(n)
	case change < 5:
		relatives := slices.DeleteFunc(slices.Clone(operators), func(op *operator) bool { return op.family != n.op.family || op.arity != 2 })
		name = pick(p.random, relatives...).name
	case change == 5:
		slices.Reverse(operands)
	case change == 6:
		operands[i] = p.operate(pick(p.random, "+", "-"), operands[i], number(i32, 1))
	case change == 7 && t.isInteger():
		operands[i] = p.convert(operands[i], t.signed()+Type(truth(!t.unsigned())))
	case change == 8:
		operands[i] = p.convert(p.convert(operands[i], pick(p.random, i8, u8, i16, u16, i32, u32)), t)
	default:
		operands[i] = p.checked(operands[i])
	}
	return p.convert(p.operate(name, operands...), n.typ)
}
