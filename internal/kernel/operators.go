package kernel

import (
	"cmp"
	"math"
	"math/bits"
)

// An operator is one of a language's own, or a function of its library. Its operands
// have one type, in which it is evaluated. Several may share a name, where the languages differ.
type operator struct {
	name string
	// family is what the operator is called in the id of a finding, if not by its name.
	family string
	arity  int
	// operand and result are set where the types are fixed. counts makes the last operand an int.
	operand, result Type
	counts          bool
	// folds says that the source compiler evaluates it on constants.
	folds bool

	integer  func(t Type, a, b int64) int64
	floating func(a, b, c float64) float64
	// mixed is for operators whose operands or result are floats, but not both.
	mixed func(a, b int64) int64

	java, csharp spelling
}

// A spelling has $0, $1 and $2 for the operands, $T for their type and $B for Java's class of that type.
type spelling struct {
	signed, unsigned, float, logical string
	since                            int
}

func numbers(text string) spelling    { return spelling{signed: text, unsigned: text, float: text} }
func integers(text string) spelling   { return spelling{signed: text, unsigned: text} }
func bitwise(text string) spelling    { return spelling{signed: text, unsigned: text, logical: text} }
func signedOnly(text string) spelling { return spelling{signed: text} }
func floats(text string) spelling     { return spelling{float: text} }

func (s spelling) orUnsigned(text string) spelling { s.unsigned = text; return s }
func (s spelling) from(version int) spelling       { s.since = version; return s }

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func compare(t Type, a, b int64) int {
	if t.unsigned() {
		return cmp.Compare(uint64(a), uint64(b))
	}
	return cmp.Compare(a, b)
}

// pattern is a value's bits, with zeros above them.
func pattern(t Type, a int64) uint64 { return uint64(a) << (64 - t.bits()) >> (64 - t.bits()) }

func distance(t Type, count int64) int { return int(count) & (t.bits() - 1) }

func infix(name, family string, kinds func(string) spelling, integer func(Type, int64, int64) int64, floating func(a, b, c float64) float64) *operator {
	text := kinds("$0 " + name + " $1")
	return &operator{name: name, family: family, arity: 2, folds: true, integer: integer, floating: floating, java: text, csharp: text}
}

func comparison(name string, holds func(order int) bool) *operator {
	op := infix(name, "compare", numbers, func(t Type, a, b int64) int64 { return truth(holds(compare(t, a, b))) }, nil)
	op.result = boolean
	op.mixed = func(a, b int64) int64 {
		if math.IsNaN(float(a)) || math.IsNaN(float(b)) {
			return truth(name == "!=")
		}
		return truth(holds(cmp.Compare(float(a), float(b))))
	}
	if name != "==" && name != "!=" {
		op.java.unsigned = "$B.compareUnsigned($0, $1) " + name + " 0"
	}
	return op
}

func shift(name, javaUnsigned string, integer func(Type, int64, int64) int64) *operator {
	op := infix(name, "shift", integers, integer, nil)
	op.counts, op.java.unsigned = true, "$0 "+javaUnsigned+" $1"
	return op
}

// division is Java's, or else that of C#, which may or may not throw for the least number over -1.
func division(name, javaUnsigned string, floating func(a, b, c float64) float64, inJava bool) *operator {
	op := infix(name, "divide", numbers, func(t Type, a, b int64) int64 {
		raise(divideByZero, b == 0)
		raise(undefined, !inJava && !t.unsigned() && a == t.least() && b == -1)
		quotient := a / b
		if t.unsigned() {
			quotient = int64(uint64(a) / uint64(b))
		}
		if name == "%" {
			return a - quotient*b
		}
		return quotient
	}, floating)
	if inJava {
		op.java.unsigned, op.csharp = "$B."+javaUnsigned+"($0, $1)", spelling{}
	} else {
		op.java = spelling{}
	}
	return op
}

func exact(name, java string, integer func(Type, int64, int64) int64) *operator {
	return &operator{name: "checked" + name, family: "checked", arity: 2, folds: true, integer: integer,
		java: signedOnly("Math." + java + "Exact($0, $1)"), csharp: integers("checked($0 " + name + " $1)")}
}

func addExactly(t Type, a, b int64) int64 {
	sum := t.wrap(a + b)
	raise(overflow, compare(t, sum, a) != compare(t, b, 0))
	return sum
}

func subtractExactly(t Type, a, b int64) int64 {
	difference := t.wrap(a - b)
	raise(overflow, compare(t, a, difference) != compare(t, b, 0))
	return difference
}

func multiplyExactly(t Type, a, b int64) int64 {
	low, high := a*b, multiplyHigh(t, a, b)
	raise(overflow, low != t.wrap(low) || t.unsigned() && high != 0 || !t.unsigned() && high != low>>63)
	return low
}

func multiplyHigh(t Type, a, b int64) int64 {
	high, _ := bits.Mul64(uint64(a), uint64(b))
	if t.unsigned() {
		return int64(high)
	}
	return int64(high) - (a>>63)&b - (b>>63)&a
}

func floorDivide(_ Type, a, b int64) int64 {
	raise(divideByZero, b == 0)
	return a/b - truth(a%b != 0 && a^b < 0)
}

func rotate(t Type, a, count int64) int64 {
	return a<<distance(t, count) | int64(pattern(t, a)>>distance(t, -count))
}

// moveBits gathers the bits that a mask selects, or scatters the low bits to those places.
func moveBits(gather bool) func(Type, int64, int64) int64 {
	return func(t Type, a, mask int64) (moved int64) {
		for low, rest := 0, pattern(t, mask); rest != 0; low, rest = low+1, rest&(rest-1) {
			if place := bits.TrailingZeros64(rest); gather {
				moved |= a >> place & 1 << low
			} else {
				moved |= a >> low & 1 << place
			}
		}
		return moved
	}
}

func swapBytes(t Type, a, _ int64) int64 {
	return int64(bits.ReverseBytes64(uint64(a)) >> (64 - t.bits()))
}

// toHalf rounds to the nearest number of 16 bits.
func toHalf(a, _, _ float64) float64 {
	_, exponent := math.Frexp(a)
	unit := math.Ldexp(1, max(exponent-11, -24))
	if a = math.RoundToEven(a/unit) * unit; math.Abs(a) > 65504 {
		return a * math.Inf(1)
	}
	return a
}

func roundHalfUp(a, _ int64) int64 {
	down := math.Floor(float(a))
	whole, fits := truncate(down, i64)
	return whole + truth(fits && float(a)-down >= 0.5)
}

// definite is a float whose bits are defined, as those of a NaN are not.
func definite(a float64) float64 {
	raise(undefined, math.IsNaN(a))
	return a
}

func unary(name string, java, csharp spelling, integer func(t Type, a int64) int) *operator {
	return &operator{name: name, arity: 1, java: java, csharp: csharp, integer: func(t Type, a, _ int64) int64 { return int64(integer(t, a)) }}
}

func bitScan(op *operator) *operator { op.family = "bitScan"; return op }

func rounding(name, java, csharp string, floating func(float64) float64) *operator {
	return &operator{name: name, arity: 1, java: floats("($T) Math." + java + "($0)"), csharp: floats("$T." + csharp + "($0)"),
		floating: func(a, _, _ float64) float64 { return floating(a) }}
}

func class(name, java, csharp string, holds func(float64) bool) *operator {
	return &operator{name: name, arity: 1, result: boolean, java: floats("$B." + java + "($0)"), csharp: floats("$T." + csharp + "($0)"),
		mixed: func(a, _ int64) int64 { return truth(holds(float(a))) }}
}

func remainder(a, b, _ float64) float64 { return math.Mod(a, b) }
func quotient(a, b, _ float64) float64  { return a / b }
func absolute(a, _, _ float64) float64  { return math.Abs(a) }

// operators are roughly in the order of how much they say about a bug, the least first.
var operators = []*operator{
	infix("+", "add", numbers, func(_ Type, a, b int64) int64 { return a + b }, func(a, b, _ float64) float64 { return a + b }),
	infix("-", "add", numbers, func(_ Type, a, b int64) int64 { return a - b }, func(a, b, _ float64) float64 { return a - b }),
	{name: "negate", family: "add", arity: 1, folds: true, java: numbers("-$0"), csharp: numbers("-$0").orUnsigned(""),
		integer: func(_ Type, a, _ int64) int64 { return -a }, floating: func(a, _, _ float64) float64 { return -a }},
	comparison("==", func(order int) bool { return order == 0 }),
	comparison("!=", func(order int) bool { return order != 0 }),
	comparison("<", func(order int) bool { return order < 0 }),
	comparison("<=", func(order int) bool { return order <= 0 }),
	comparison(">", func(order int) bool { return order > 0 }),
	comparison(">=", func(order int) bool { return order >= 0 }),
	{name: "!", family: "compare", arity: 1, operand: boolean, folds: true, java: spelling{logical: "!$0"}, csharp: spelling{logical: "!$0"},
		integer: func(_ Type, a, _ int64) int64 { return a ^ 1 }},
	infix("^", "bitwise", bitwise, func(_ Type, a, b int64) int64 { return a ^ b }, nil),
	infix("&", "bitwise", bitwise, func(_ Type, a, b int64) int64 { return a & b }, nil),
	infix("|", "bitwise", bitwise, func(_ Type, a, b int64) int64 { return a | b }, nil),
	{name: "~", family: "bitwise", arity: 1, folds: true, java: integers("~$0"), csharp: integers("~$0"), integer: func(_ Type, a, _ int64) int64 { return ^a }},
	infix("*", "multiply", numbers, func(_ Type, a, b int64) int64 { return a * b }, func(a, b, _ float64) float64 { return a * b }),
	shift("<<", "<<", func(t Type, a, b int64) int64 { return a << distance(t, b) }),
	shift(">>", ">>>", func(t Type, a, b int64) int64 {
		if t.unsigned() {
			return int64(uint64(a) >> distance(t, b))
		}
		return a >> distance(t, b)
	}),
	shift(">>>", ">>>", func(t Type, a, b int64) int64 { return int64(pattern(t, a) >> distance(t, b)) }),
	division("/", "divideUnsigned", quotient, true), division("/", "", quotient, false),
	division("%", "remainderUnsigned", remainder, true), division("%", "", remainder, false),
	exact("+", "add", addExactly), exact("-", "subtract", subtractExactly), exact("*", "multiply", multiplyExactly),
	{name: "checkednegate", family: "checked", arity: 1, folds: true, java: signedOnly("Math.negateExact($0)"), csharp: signedOnly("checked(-$0)"),
		integer: func(t Type, a, _ int64) int64 { return subtractExactly(t, 0, a) }},

	{name: "min", family: "minmax", arity: 2, java: numbers("Math.min($0, $1)").orUnsigned(""), csharp: numbers("Math.Min($0, $1)"),
		integer: func(t Type, a, b int64) int64 { return b + (a-b)*truth(compare(t, a, b) < 0) }, floating: func(a, b, _ float64) float64 { return min(a, b) }},
	{name: "max", family: "minmax", arity: 2, java: numbers("Math.max($0, $1)").orUnsigned(""), csharp: numbers("Math.Max($0, $1)"),
		integer: func(t Type, a, b int64) int64 { return b + (a-b)*truth(compare(t, a, b) > 0) }, floating: func(a, b, _ float64) float64 { return max(a, b) }},
	{name: "abs", arity: 1, java: numbers("Math.abs($0)").orUnsigned(""), integer: func(_ Type, a, _ int64) int64 { return max(a, -a) }, floating: absolute},
	{name: "abs", arity: 1, csharp: numbers("Math.Abs($0)").orUnsigned(""), floating: absolute,
		integer: func(t Type, a, _ int64) int64 { return max(a, subtractExactly(t, 0, a)) }},
	unary("sign", signedOnly("($T) $B.signum($0)"), signedOnly("($T) Math.Sign($0)"), func(t Type, a int64) int { return compare(t, a, 0) }),
	{name: "sign", arity: 1, java: floats("Math.signum($0)"), floating: func(a, _, _ float64) float64 { return math.Copysign(min(math.Ceil(math.Abs(a)), 1), a) }},
	{name: "order", arity: 2, result: i32, java: signedOnly("$B.compare($0, $1)").orUnsigned("$B.compareUnsigned($0, $1)"), csharp: integers("($0).CompareTo($1)"),
		integer: func(t Type, a, b int64) int64 { return int64(compare(t, a, b)) }},
	{name: "floorDiv", family: "divide", arity: 2, java: signedOnly("Math.floorDiv($0, $1)"), integer: floorDivide},
	{name: "floorMod", family: "divide", arity: 2, java: signedOnly("Math.floorMod($0, $1)"), integer: func(t Type, a, b int64) int64 { return a - floorDivide(t, a, b)*b }},
	{name: "rotateLeft", family: "rotate", arity: 2, counts: true, java: integers("$B.rotateLeft($0, $1)"), csharp: integers("$T.RotateLeft($0, $1)"), integer: rotate},
	{name: "rotateRight", family: "rotate", arity: 2, counts: true, java: integers("$B.rotateRight($0, $1)"), csharp: integers("$T.RotateRight($0, $1)"),
		integer: func(t Type, a, b int64) int64 { return rotate(t, a, -b) }},
	unary("bitCount", integers("($T) $B.bitCount($0)"), integers("$T.PopCount($0)"), func(t Type, a int64) int { return bits.OnesCount64(pattern(t, a)) }),
	bitScan(unary("leadingZeros", integers("($T) $B.numberOfLeadingZeros($0)"), integers("$T.LeadingZeroCount($0)"), func(t Type, a int64) int { return t.bits() - bits.Len64(pattern(t, a)) })),
	bitScan(unary("trailingZeros", integers("($T) $B.numberOfTrailingZeros($0)"), integers("$T.TrailingZeroCount($0)"), func(t Type, a int64) int { return min(t.bits(), bits.TrailingZeros64(uint64(a))) })),
	bitScan(unary("log2", spelling{}, spelling{unsigned: "$T.Log2($0)"}, func(_ Type, a int64) int { return bits.Len64(uint64(a)|1) - 1 })),
	{name: "reverse", arity: 1, java: integers("$B.reverse($0)"), integer: func(t Type, a, _ int64) int64 { return int64(bits.Reverse64(uint64(a)) >> (64 - t.bits())) }},
	{name: "swapBytes", arity: 1, java: integers("$B.reverseBytes($0)"), csharp: integers(reverseEndianness), integer: swapBytes},
	{name: "swapShort", family: "swapBytes", arity: 1, operand: i16, java: integers("Short.reverseBytes($0)"), csharp: integers(reverseEndianness), integer: swapBytes},
	{name: "swapUshort", family: "swapBytes", arity: 1, operand: u16, java: integers("Character.reverseBytes($0)"), csharp: integers(reverseEndianness), integer: swapBytes},
	{name: "multiplyHigh", arity: 2, operand: i64, java: signedOnly("Math.multiplyHigh($0, $1)"), csharp: integers("Math.BigMul($0, $1, out _)"), integer: multiplyHigh},
	{name: "unsignedHigh", family: "multiplyHigh", arity: 2, operand: u64, java: integers("Math.unsignedMultiplyHigh($0, $1)").from(18), csharp: integers("Math.BigMul($0, $1, out _)"), integer: multiplyHigh},
	{name: "compress", arity: 2, java: integers("$B.compress($0, $1)").from(19), integer: moveBits(true)},
	{name: "expand", arity: 2, java: integers("$B.expand($0, $1)").from(19), integer: moveBits(false)},

	rounding("sqrt", "sqrt", "Sqrt", math.Sqrt), rounding("floor", "floor", "Floor", math.Floor),
	rounding("ceil", "ceil", "Ceiling", math.Ceil), rounding("rint", "rint", "Round", math.RoundToEven),
	{name: "round", arity: 1, operand: f64, result: i64, java: floats("Math.round($0)"), mixed: roundHalfUp},
	class("isNaN", "isNaN", "IsNaN", math.IsNaN),
	class("isInfinite", "isInfinite", "IsInfinity", func(a float64) bool { return math.IsInf(a, 0) }),
	class("isFinite", "isFinite", "IsFinite", func(a float64) bool { return math.Abs(a) <= math.MaxFloat64 }),
	{name: "copySign", arity: 2, java: floats("Math.copySign($0, $1)"), csharp: floats("$T.CopySign($0, $1)"), floating: func(a, b, _ float64) float64 { return math.Copysign(a, definite(b)) }},
	{name: "fma", arity: 3, operand: f64, java: floats("Math.fma($0, $1, $2)"), csharp: floats("Math.FusedMultiplyAdd($0, $1, $2)"), floating: math.FMA},
	{name: "half", arity: 1, operand: f32, java: floats("Float.float16ToFloat(Float.floatToFloat16($0))").from(20), csharp: floats("(float) (Half) $0"), floating: toHalf},
	{name: "doubleBits", family: "bits", arity: 1, operand: f64, result: i64, java: floats("Double.doubleToRawLongBits($0)"), csharp: floats("BitConverter.DoubleToInt64Bits($0)"),
		mixed: func(a, _ int64) int64 { return f64.round(definite(float(a))) }},
	{name: "floatBits", family: "bits", arity: 1, operand: f32, result: i32, java: floats("Float.floatToRawIntBits($0)"), csharp: floats("BitConverter.SingleToInt32Bits($0)"),
		mixed: func(a, _ int64) int64 { return int64(int32(math.Float32bits(float32(definite(float(a)))))) }},
	{name: "bitsDouble", family: "bits", arity: 1, operand: i64, result: f64, java: integers("Double.longBitsToDouble($0)"), csharp: integers("BitConverter.Int64BitsToDouble($0)"),
		mixed: func(a, _ int64) int64 { return f64.round(definite(float(a))) }},
	{name: "bitsFloat", family: "bits", arity: 1, operand: i32, result: f32, java: integers("Float.intBitsToFloat($0)"), csharp: integers("BitConverter.Int32BitsToSingle($0)"),
		mixed: func(a, _ int64) int64 { return f32.round(definite(float64(math.Float32frombits(uint32(a))))) }},

	{name: "boxed", arity: 1, java: numbers("($T) $B.valueOf($0)"), csharp: numbers("($T) (object) $0"),
		integer: func(_ Type, a, _ int64) int64 { return a }, floating: func(a, _, _ float64) float64 { return a }},
	// The first operand picks one of three classes, whose method is called on the second.
	{name: "virtual", arity: 2, operand: i64, java: integers("Shape.of($0).apply($1)"), csharp: integers("Shape.Of($0).Apply($1)"),
		integer: func(_ Type, a, b int64) int64 { return [...]int64{b + 1, b + 1, -b, b >> 1}[a&3] }},
}

const reverseEndianness = "System.Buffers.Binary.BinaryPrimitives.ReverseEndianness($0)"

var operatorsByName = func() map[string][]*operator {
	byName := map[string][]*operator{}
	for _, op := range operators {
		byName[op.name] = append(byName[op.name], op)
	}
	return byName
}()

// apply evaluates the operator on operands of a type.
func (op *operator) apply(t Type, a, b, c int64) int64 {
	switch {
	case op.mixed != nil && (t.isFloat() || op.integer == nil):
		return op.mixed(a, b)
	case t.isFloat():
		return t.round(op.floating(float(a), float(b), float(c)))
	}
	return cmp.Or(op.result, t).wrap(op.integer(t, a, b))
}
