package kernel

import (
	"cmp"
	"fmt"
	"slices"
)

// This file makes well-typed nodes. Any number converts to any other, and what a
// language lacks gives way to the nearest thing that it has, so one template serves both.

// A mistake is a text or a tree that is no kernel. It ends the work on it by a panic.
type mistake string

func (m mistake) Error() string { return string(m) }

func require(holds bool, format string, args ...any) {
	if !holds {
		panic(mistake(fmt.Sprintf(format, args...)))
	}
}

// caught is deferred, to turn a mistake into an error.
func caught(err *error) {
	if reason := recover(); reason != nil {
		m, ours := reason.(mistake)
		if !ours {
			panic(reason)
		}
		*err = m
	}
}

func (d *Dialect) convert(n *node, to Type) *node {
	from := n.typ
	switch {
	case from == to:
		return n
	case n.kind == constant && from == object && to.isArray():
		return number(to, 0)
	case !from.isScalar() || !to.isScalar():
		panic(mistake(fmt.Sprintf("%s does not convert to %s", csharp.typeName(from), csharp.typeName(to))))
	case to == boolean:
		return d.operate("!=", n, number(i32, 0))
	case from == boolean:
		return d.convert(newNode(choice, i32, n, number(i32, 1), number(i32, 0)), to)
	case from.isFloat() && to < i32, to.isFloat() && from < i32:
		n = d.convert(n, i32)
	case !d.hasUnsigned && (from.isFloat() && to.unsigned() || to.isFloat() && from.unsigned()):
		n = d.convert(n, i64)
	}
	return newNode(cast, to, n)
}

// common is the type in which some operands meet.
func common(operands ...*node) (t Type) {
	for _, operand := range operands {
		t = max(t, operand.typ)
	}
	return t
}

// operate applies an operator. A function that the language lacks gives its first operand.
func (d *Dialect) operate(name string, operands ...*node) *node {
	named := operatorsByName[name]
	require(named != nil, "there is no function %s", name)
	require(named[0].arity == len(operands), "%s takes %d operands", name, named[0].arity)
	alike := operands[:len(operands)-int(truth(named[0].counts))]
	given := common(alike...)
	require(given.isScalar(), "%s needs numbers", name)
	promoted := max(given, i32)
	types := []Type{promoted, promoted.signed(), promoted.signed() + 1, i64, f64}
	if named[0].operand != void {
		types = []Type{named[0].operand}
	} else if given == boolean {
		types = slices.Insert(types, 0, boolean)
	}
	for _, t := range types {
		for _, op := range named {
			if d.spell(op, t) == "" {
				continue
			}
			n := &node{kind: operation, op: op, typ: cmp.Or(op.result, t)}
			for _, operand := range alike {
				n.kids = append(n.kids, d.convert(operand, t))
			}
			if op.counts {
				n.kids = append(n.kids, d.convert(operands[1], i32))
			}
			return n
		}
	}
	return operands[0]
}

// checked makes the outermost operator throw on overflow, if it can.
func (d *Dialect) checked(n *node) *node {
	switch {
	case n.kind == cast && n.typ.isInteger() && (d.hasUnsigned || n.typ == i32 && n.kids[0].typ == i64):
		return newNode(checkedCast, n.typ, n.kids...)
	case n.kind == operation && n.typ.isInteger() && operatorsByName["checked"+n.op.name] != nil:
		return d.convert(d.operate("checked"+n.op.name, n.kids...), n.typ)
	}
	return n
}

func (d *Dialect) choose(condition, then, otherwise *node) *node {
	t := common(then, otherwise)
	if t.isInteger() {
		t = max(t, i32)
	}
	return newNode(choice, t, d.convert(condition, boolean), d.convert(then, t), d.convert(otherwise, t))
}

func (d *Dialect) assign(place, value *node) *node {
	return newNode(assignment, place.typ, place, d.convert(value, place.typ))
}

// A tidier makes a tree into one that both source compilers accept, or finds it a mistake.
// It folds constants, flattens blocks, and makes equal expressions one node.
type tidier struct {
	dialect *Dialect
	result  Type
	known   map[nodeKey]*node
}

type nodeKey struct {
	kind     kind
	typ      Type
	value    int64
	variable *Variable
	op       *operator
	kids     [3]*node
}

// A position says what is allowed at a place in a tree.
type position struct{ breaks, continues, returns, assignsLocals bool }

// newKernel makes a kernel of a body, as yet with no cases.
func newKernel(d *Dialect, body *node, slots int) (k *Kernel, err error) {
	defer caught(&err)
	statements := flatten(body.kids)
	end := slices.IndexFunc(statements, func(n *node) bool { return n.kind == returns })
	require(end >= 0, "a kernel must end with return")
	t := tidier{dialect: d, result: d.stored(statements[end].kids[0].typ), known: map[nodeKey]*node{}}
	require(t.result.isScalar(), "a kernel must return a number")
	k = &Kernel{dialect: d, slots: slots, body: t.tidy(body.with(statements[:end+1]...), position{returns: true, assignsLocals: true})}
	k.parameters = k.body.free()
	for _, parameter := range k.parameters {
		require(parameter.typ.isScalar() || parameter.typ.isArray(), "the input %s must be a number or an array", parameter.name)
	}
	return k, nil
}

func flatten(statements []*node) (flat []*node) {
	for _, statement := range statements {
		if statement.kind == block {
			flat = append(flat, flatten(statement.kids)...)
		} else {
			flat = append(flat, statement)
		}
	}
	return flat
}

func (t *tidier) tidy(n *node, at position) *node {
	if n.kind == returns {
		n = n.with(t.dialect.convert(n.kids[0], t.result))
	}
	kids := make([]*node, len(n.kids))
	for i, kid := range n.kids {
		inner := at
		switch {
		case n.kind == loop || n.kind == doLoop:
			inner.breaks, inner.continues = true, true
		case n.kind == selection:
			inner.breaks = true
		case n.kind == guarded && i == 2:
			inner = position{assignsLocals: true}
		case n.kind == inlined || n.kind == opaque:
			inner = position{}
		}
		kids[i] = t.tidy(kid, inner)
	}
	if n.kind == block {
		kids = flatten(kids)
	}
	n = n.with(kids...)
	n.check(at)
	if n.isStatement() {
		return n
	}
	n = t.fold(n)
	key := nodeKey{kind: n.kind, typ: n.typ, value: n.value, variable: n.variable, op: n.op}
	copy(key.kids[:], n.kids)
	if t.known[key] == nil {
		t.known[key] = n
	}
	return t.known[key]
}

func (n *node) check(at position) {
	for i, kid := range n.kids {
		holdsStatements := n.kind == block || n.kind == arm || n.kind == guarded || n.isStatement() && i > 0
		require(holdsStatements || !kid.isStatement(), "a statement has no value")
		require(n.kind == block || !kid.setsBoxedField(), "an assignment to the field n has no value")
	}
	switch n.kind {
	case block:
		require(!slices.ContainsFunc(n.kids, func(kid *node) bool { return !kid.isStatement() && kid.kind != assignment }), "a statement must do something")
	case breaks, continues, returns:
		require(n.kind == breaks && at.breaks || n.kind == continues && at.continues || n.kind == returns && at.returns, "a jump has nowhere to go")
	case loop, doLoop:
		require(n.kids[0].kind != constant, "a loop's condition is constant")
		require(n.kind == doLoop || !slices.ContainsFunc(n.kids[2].kids, (*node).isStatement), "a loop's steps must be assignments")
	case assignment:
		place := n.kids[0]
		if place.kind == field && place.kids[0].typ == structure {
			place = place.kids[0]
			require(place.kind == variable, "only a variable's Val can be changed")
		}
		require(place.kind == element || place.kind == field || place.kind == variable && at.assignsLocals, "this cannot be assigned to here")
	case operation:
		require(n.op.family != "divide" || n.typ.isFloat() || n.kids[1].kind != constant || n.kids[1].value != 0, "a division by the constant 0")
	case allocation:
		require(len(n.kids) == 0 || n.kids[0].kind != constant || n.kids[0].value >= 0, "an array's length is a negative constant")
	}
}

// fold evaluates what the source compiler would, since that refuses a constant that overflows.
func (t *tidier) fold(n *node) *node {
	if (n.kind == choice || n.kind == both || n.kind == either) && n.kids[0].kind == constant {
		switch holds := n.kids[0].value; {
		case n.kind == choice:
			return n.kids[2-holds]
		case (n.kind == both) == (holds != 0):
			return n.kids[1]
		}
		return n.kids[0]
	}
	folds := n.kind == cast || n.kind == checkedCast || n.kind == operation && n.op.folds
	if !folds || slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.kind != constant }) {
		return n
	}
	folded, m := number(n.typ, 0), machine{dialect: t.dialect}
	require(attempt(func() { folded.value = m.eval(n) }) == 0, "a constant has no value")
	return folded
}
