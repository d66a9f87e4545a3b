package kernel

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Dialect is a language, with the library of one version of its runtime.
type Dialect struct {
	// Ending is that of a source file.
	Ending string

	version  int
	spelling func(*operator) spelling
	// hasUnsigned also says that it has structs and vectors, and can check every conversion.
	hasUnsigned, definesConversions bool
	types                           []string
	exceptions                      map[exception]string
	// loaders gives, for the use of a class, an expression that loads it. C2 leaves out code that needs one that is not loaded.
	loaders map[string]string

	// The rest are formats.
	length, lock, anyException      string
	clone, fills, copies            string
	header, kernel, inlined, opaque string
	nan, infinity                   string
	members, shapes                 string
	bits, program                   string
}

// Java is the dialect of a JDK. An unsigned number is held in the signed type of its size.
func Java(version int) *Dialect { d := java; d.version = version; return &d }

// CSharp is the dialect of a version of .NET.
func CSharp(version int) *Dialect { d := csharp; d.version = version; return &d }

var java = Dialect{
	Ending: ".java", spelling: func(op *operator) spelling { return op.java }, definesConversions: true,
	types: []string{"void", "boolean", "byte", "byte", "short", "char", "int", "int", "long", "long", "float", "double", "Box"},
	exceptions: map[exception]string{
		divideByZero: "ArithmeticException", overflow: "ArithmeticException", outOfBounds: "ArrayIndexOutOfBoundsException",
		nullReference: "NullPointerException", negativeLength: "NegativeArraySizeException", thrown: "IllegalStateException",
	},
	loaders: map[string]string{
		"Math.": "Math.class", "Integer.": "Integer.class", "Long.": "Long.class", "Float.": "Float.class", "Double.": "Double.class",
		"Arrays.": "java.util.Arrays.class", "System.": "System.class", "Short.": "Short.class", "Character.": "Character.class", "Box": "new Box()", "Shape.": "Shape.of(0), Shape.of(2), Shape.of(3)",
		"RuntimeEx": "RuntimeException.class", "ArithmeticEx": "new ArithmeticException()", "IllegalState": "new IllegalStateException()",
	},
	clone: "$0.clone()", fills: "java.util.Arrays.fill($0, $1);", copies: "System.arraycopy($0, $1, $2, $3, $4);",
	length: "$0.length", lock: "synchronized", anyException: "RuntimeException",
	kernel: "static", inlined: "static", opaque: "static",
	nan: "$B.NaN", infinity: "$B.POSITIVE_INFINITY",
	members: "byte b; short s; int i; long l; double d; Integer n = 0;",
	shapes: `class Shape { long apply(long x) { return x + 1; } static Shape of(long k) { return (k & 2) == 0 ? new Shape() : (k & 1) == 0 ? new Minus() : new Halve(); } }
class Minus extends Shape { long apply(long x) { return -x; } }
class Halve extends Shape { long apply(long x) { return x >> 1; } }
`,
	bits: "Double.doubleToLongBits($0)", program: javaProgram,
}

var csharp = Dialect{
	Ending: ".cs", spelling: func(op *operator) spelling { return op.csharp }, hasUnsigned: true, types: typeNames,
	exceptions: map[exception]string{
		divideByZero: "DivideByZeroException", overflow: "OverflowException", outOfBounds: "IndexOutOfRangeException",
		nullReference: "NullReferenceException", negativeLength: "OverflowException", thrown: "InvalidOperationException",
	},
	clone: "($T) $0.Clone()", fills: "Array.Fill($0, $1);", copies: "Array.Copy($0, $1, $2, $3, $4);",
	length: "$0.Length", lock: "lock", anyException: "Exception",
	header:  "using System; using System.Runtime.CompilerServices; using System.Runtime.Intrinsics;\n",
	kernel:  "[MethodImpl(MethodImplOptions.NoInlining)] public static",
	inlined: "[MethodImpl(MethodImplOptions.AggressiveInlining)] static",
	opaque:  "[MethodImpl(MethodImplOptions.NoInlining)] static",
	nan:     "$T.NaN", infinity: "$T.PositiveInfinity",
	members: "public sbyte b; public short s; public int i; public long l; public double d; public int n;",
	shapes: `class Shape { public virtual long Apply(long x) => x + 1; public static Shape Of(long k) => (k & 2) == 0 ? new Shape() : (k & 1) == 0 ? new Minus() : new Halve(); }
class Minus : Shape { public override long Apply(long x) => -x; }
class Halve : Shape { public override long Apply(long x) => x >> 1; }
`,
	bits: "((double) $0 switch { double.NaN => 0x7ff8L << 48, var real => BitConverter.DoubleToInt64Bits(real) })", program: csharpProgram,
}

// spell returns "" if the language lacks the operator for a type.
func (d *Dialect) spell(op *operator, t Type) string {
	if s := d.spelling(op); s.since <= d.version {
		return s.of(t)
	}
	return ""
}

func (s spelling) of(t Type) string {
	switch {
	case t == boolean:
		return s.logical
	case t.isFloat():
		return s.float
	case t.unsigned():
		return s.unsigned
	case t.isInteger():
		return s.signed
	}
	return ""
}

// stored is the type that the language has for an element, a result or a record.
func (d *Dialect) stored(t Type) Type {
	switch {
	case d.hasUnsigned || t == u16:
		return t
	case t == structure:
		return object
	}
	return t.signed()
}

func (d *Dialect) typeName(t Type) string {
	if t.isArray() {
		return d.types[t.element()] + "[]"
	}
	return d.types[t]
}

var javaClasses = map[Type]string{i32: "Integer", i64: "Long", f32: "Float", f64: "Double"}

// fill puts a type and operands into a spelling, in parentheses unless they stand alone.
func (d *Dialect) fill(format string, t Type, operands ...string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(format, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		switch format = after[1:]; after[0] {
		case 'T':
			out.WriteString(d.typeName(t))
		case 'B':
			out.WriteString(javaClasses[t.signed()])
		default:
			operand := operands[after[0]-'0']
			opens := strings.HasSuffix(before, "(") || strings.HasSuffix(before, "[") || strings.HasSuffix(before, ", ")
			if alone := opens && strings.IndexAny(format, ")],") == 0; !alone && !isPrimary(operand) {
				operand = "(" + operand + ")"
			}
			out.WriteString(operand)
		}
	}
}

// isPrimary reports whether a printed expression binds more tightly than any operator.
func isPrimary(text string) bool {
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ' ', '-', '~', '!':
			if depth == 0 {
				return false
			}
		}
	}
	return true
}

func (d *Dialect) literal(t Type, value int64) string {
	switch {
	case !t.isScalar():
		return d.fill("($T) null", t)
	case t == boolean:
		return strconv.FormatBool(value != 0)
	case t.isFloat():
		return d.floatLiteral(t, float(value))
	}
	t = d.stored(t)
	switch value = t.wrap(value); t {
	case i32:
		return strconv.FormatInt(value, 10)
	case u32:
		return fmt.Sprintf("%dU", value)
	case i64:
		return fmt.Sprintf("%dL", value)
	case u64:
		return fmt.Sprintf("%dUL", uint64(value))
	}
	return d.fill("($T) $0", t, strconv.FormatInt(value, 10))
}

func (d *Dialect) floatLiteral(t Type, f float64) string {
	switch {
	case math.IsNaN(f):
		return d.fill(d.nan, t)
	case math.IsInf(f, 1):
		return d.fill(d.infinity, t)
	case math.IsInf(f, -1):
		return d.fill("-"+d.infinity, t)
	}
	return strconv.FormatFloat(f, 'g', -1, t.bits()) + typeNames[t][:1]
}

// conversion spells a cast.
func (d *Dialect) conversion(from, to Type) string {
	switch {
	case d.hasUnsigned:
	case from == u8 && to.signed() == i32:
		return "$0 & 255"
	case from == u8 && to.bits() > 8:
		return "($T) ($0 & 255)"
	case from == u32 && to.bits() > 32:
		return "$0 & 0xFFFFFFFFL"
	case d.types[from] == d.types[to]:
		return ""
	}
	return "($T) $0"
}
