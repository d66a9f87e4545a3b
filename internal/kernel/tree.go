// Package kernel makes small functions whose results are known, for a JIT to get wrong.
//
// A [Template] is a grammar. It is expanded into the text of a small language like
// Java (parse.go), and that becomes a typed tree in which every conversion is a node.
// The tree is evaluated on some inputs (eval.go), printed as Java or C# (print.go),
// and reduced (reduce.go). An input on which the language leaves the result open, or
// which takes too long, is dropped. The package does no I/O but to read a template.
package kernel

import (
	"iter"
	"math"
	"slices"
)

// A Type is a scalar, one of two records, or an array of numbers.
type Type uint8

// The numbers are in the order of promotion.
const (
	void Type = iota
	boolean
	i8
	u8
	i16
	u16
	i32
	u32
	i64
	u64
	f32
	f64
	object    // a Box, which is a reference
	structure // a Val, which is copied

	array Type = 16 // added to the type of the elements
)

// typeNames are those of templates, which are also those of C#.
var typeNames = []string{"void", "bool", "sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double", "Box", "Val"}

// fields are those of both records.
var fields = []Variable{{name: "b", typ: i8}, {name: "s", typ: i16}, {name: "i", typ: i32}, {name: "l", typ: i64}, {name: "d", typ: f64}, {name: "n", typ: i32}}

// setsBoxedField reports whether a node assigns to the field n, which in Java is an Integer.
func (n *node) setsBoxedField() bool {
	return n.kind == assignment && n.kids[0].kind == field && fields[n.kids[0].value].name == "n"
}

func (t Type) isArray() bool   { return t&array != 0 }
func (t Type) isScalar() bool  { return t >= boolean && t <= f64 }
func (t Type) isInteger() bool { return t >= i8 && t <= u64 }
func (t Type) isFloat() bool   { return t == f32 || t == f64 }
func (t Type) unsigned() bool  { return t.isInteger() && (t-i8)%2 == 1 }
func (t Type) element() Type   { return t &^ array }
func (t Type) bits() int       { return [...]int{0, 1, 8, 8, 16, 16, 32, 32, 64, 64, 32, 64}[t] }

func (t Type) signed() Type {
	if t.unsigned() {
		return t - 1
	}
	return t
}

// A value of any type is an int64. An integer is extended as its type says, a float is
// the bits of a float64, and a reference is an index of the heap, or 0 for null.

// wrap truncates an integer to a type.
func (t Type) wrap(v int64) int64 {
	spare := 64 - t.bits()
	if t.unsigned() || t == boolean {
		return int64(uint64(v) << spare >> spare)
	}
	return v << spare >> spare
}

// round makes a value of a floating-point type.
func (t Type) round(f float64) int64 {
	if t == f32 {
		f = float64(float32(f))
	}
	return int64(math.Float64bits(f))
}

func float(v int64) float64 { return math.Float64frombits(uint64(v)) }

func (t Type) least() int64 {
	if t.unsigned() {
		return 0
	}
	return -1 << (t.bits() - 1)
}

func (t Type) most() int64 { return t.wrap(t.least() - 1) }

// A Variable that no statement declares is a parameter.
type Variable struct {
	name string
	typ  Type
	slot int
	// index says that its inputs should mostly lie within the arrays.
	index bool
}

type kind uint8

// The kinds of node, with their children.
const (
	constant    kind = iota
	variable         //
	operation        // operands
	cast             // operand
	checkedCast      // operand
	choice           // condition, then, else
	both             // left && right
	either           // left || right
	element          // array, index
	field            // record
	length           // array
	allocation       // a length, for an array
	clone            // array
	assignment       // place, value
	inlined          // an expression that is printed as a call of a small method
	opaque           // the same, of a method that is not inlined
	vector           // an expression that is printed on vectors of value bits, of which one lane is taken

	block       // statements
	declaration // value
	branch      // condition, then, else
	loop        // condition, body, steps
	doLoop      // condition, body
	selection   // selector, default, arms
	arm         // body
	guarded     // body, handler, finally
	locked      // object, body
	fills       // array, value
	copies      // array, index, array, index, count
	breaks
	continues
	throws
	returns // value
)

// A node is an expression or a statement. It is never changed, and so can be shared.
type node struct {
	kind kind
	typ  Type
	// value is a constant, the number of a field, or what a handler catches.
	value    int64
	variable *Variable
	op       *operator
	labels   []int64
	kids     []*node
}

// What the handler of a guarded node catches.
const (
	catchesNothing = iota
	catchesAll
	catchesArithmetic
)

func newNode(k kind, t Type, kids ...*node) *node { return &node{kind: k, typ: t, kids: kids} }
func number(t Type, value int64) *node            { return &node{kind: constant, typ: t, value: value} }
func read(v *Variable) *node                      { return &node{kind: variable, typ: v.typ, variable: v} }

func (n *node) isStatement() bool { return n.kind >= block }
func (n *node) isEmpty() bool     { return n.kind == block && len(n.kids) == 0 }

func (n *node) with(kids ...*node) *node {
	changed := *n
	changed.kids = kids
	return &changed
}

// all visits a tree, parents first.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(yield) }
}

func (n *node) walk(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, kid := range n.kids {
		if !kid.walk(yield) {
			return false
		}
	}
	return true
}

func (n *node) has(wanted func(*node) bool) bool {
	return !n.walk(func(part *node) bool { return !wanted(part) })
}

// free lists the variables that a tree uses and does not declare.
func (n *node) free() (found []*Variable) {
	var declared []*Variable
	for part := range n.all() {
		if part.kind == declaration {
			declared = append(declared, part.variable)
		} else if part.kind == variable && !slices.Contains(found, part.variable) && !slices.Contains(declared, part.variable) {
			found = append(found, part.variable)
		}
	}
	slices.SortFunc(found, func(a, b *Variable) int { return a.slot - b.slot })
	return found
}

// A Kernel is a function, with inputs and what it must do on each.
type Kernel struct {
	Cases []Case

	dialect    *Dialect
	body       *node // a block that ends by returning
	parameters []*Variable
	slots      int
}

// A Case is one call of a kernel.
type Case struct {
	// input has a value for each slot. That of an array stands for its length and contents.
	input []int64
	Outcome
}

// An Outcome is all that a call does.
type Outcome struct {
	// Value is the result as a long, and Arrays a digest of the parameters after the call.
	Value, Arrays int64
	// Thrown is the simple name of an exception's class.
	Thrown string
}

func (k *Kernel) result() Type { return k.body.kids[len(k.body.kids)-1].kids[0].typ }

// Arguments are a case's values for the parameters. A float is the bits of a double, and an array is as [Filler] says.
func (k *Kernel) Arguments(c Case) []int64 {
	arguments := make([]int64, len(k.parameters))
	for i, parameter := range k.parameters {
		arguments[i] = c.input[parameter.slot]
	}
	return arguments
}
