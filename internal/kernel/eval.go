package kernel

import (
	"math"
	"slices"
)

// An exception ends an evaluation by a panic.
type exception uint8

const (
	divideByZero exception = iota + 1
	overflow
	outOfBounds
	nullReference
	negativeLength
	thrown
	// undefined is no exception of the program's: its result is open, or would take too long.
	undefined
)

func raise(e exception, when bool) {
	if when {
		panic(e)
	}
}

// attempt returns the exception that a function raises, or 0.
func attempt(f func()) (raised exception) {
	defer func() {
		if reason := recover(); reason != nil {
			var ours bool
			if raised, ours = reason.(exception); !ours {
				panic(reason)
			}
		}
	}()
	f()
	return 0
}

const (
	mostSteps    = 30_000 // for one call
	longestArray = 1<<lengthBits - 1
	lengthBits   = 10
)

// Filler makes the contents of an array argument v, whose length is v & 1023. With
// h = (v / 1024 + i) * Filler, element i is h >> (h >> 20), converted by a cast.
const Filler = -0x61c8864680b583eb

// A machine evaluates one call.
type machine struct {
	dialect  *Dialect
	slots    []int64
	heap     [][]int64
	steps    int
	returned int64
	// seen, if set, gets the last value of each expression.
	seen map[*node]int64
}

// call evaluates the kernel, and reports whether the outcome is defined.
func (m *machine) call(k *Kernel, input []int64) (outcome Outcome, defined bool) {
	m.dialect, m.steps, m.slots, m.heap = k.dialect, 0, append(m.slots[:0], input...), append(m.heap[:0], nil)
	var arrays []Type
	for _, parameter := range k.parameters {
		if parameter.typ.isArray() {
			m.slots[parameter.slot] = m.allocate(contents(parameter.typ.element(), input[parameter.slot]))
			arrays = append(arrays, parameter.typ.element())
		}
	}
	raised := attempt(func() {
		m.run(k.body)
		outcome.Value = asLong(k.result(), m.returned)
	})
	if raised == undefined {
		return outcome, false
	}
	outcome.Thrown = k.dialect.exceptions[raised]
	for i, t := range arrays {
		for _, value := range m.heap[i+1] {
			outcome.Arrays = outcome.Arrays*31 + asLong(t, value)
		}
	}
	return outcome, true
}

func contents(t Type, argument int64) []int64 {
	values := make([]int64, argument&longestArray)
	for i := range values {
		h := (argument>>lengthBits + int64(i)) * Filler
		values[i] = convert(i64, t, h>>(h>>20&63), true)
	}
	return values
}

// asLong is how a value is compared. All NaNs are one.
func asLong(t Type, value int64) int64 {
	if t.isFloat() && math.IsNaN(float(value)) {
		return 0x7ff8 << 48
	}
	return value
}

func (m *machine) allocate(values []int64) int64 {
	m.steps += len(values) / 4
	m.heap = append(m.heap, values)
	return int64(len(m.heap) - 1)
}

// run executes a statement, and returns the kind of jump that ends it, or block.
func (m *machine) run(n *node) kind {
	switch n.kind {
	case block, arm:
		for _, statement := range n.kids {
			if jump := m.run(statement); jump != block {
				return jump
			}
		}
	case declaration:
		m.slots[n.variable.slot] = m.copyOf(n.kids[0])
	case branch:
		return m.run(n.kids[2-m.eval(n.kids[0])])
	case loop, doLoop:
		return m.repeat(n)
	case selection:
		chosen, selector := n.kids[1], m.eval(n.kids[0])
		if i := slices.IndexFunc(n.kids, func(kid *node) bool { return slices.Contains(kid.labels, selector) }); i >= 0 {
			chosen = n.kids[i]
		}
		if jump := m.run(chosen); jump != breaks {
			return jump
		}
	case guarded:
		return m.guard(n)
	case locked:
		raise(undefined, m.eval(n.kids[0]) == 0)
		return m.run(n.kids[1])
	case fills:
		values, value := m.values(m.eval(n.kids[0])), m.eval(n.kids[1])
		for i := range values {
			values[i] = value
		}
	case copies:
		from, i, to, j, count := m.values(m.eval(n.kids[0])), m.eval(n.kids[1]), m.values(m.eval(n.kids[2])), m.eval(n.kids[3]), m.eval(n.kids[4])
		raise(undefined, min(i, j, count) < 0 || i+count > int64(len(from)) || j+count > int64(len(to)))
		copy(to[j:], from[i:i+count])
	case throws:
		panic(thrown)
	case returns:
		m.returned = m.eval(n.kids[0])
		return returns
	case breaks, continues:
		return n.kind
	default:
		m.eval(n)
	}
	return block
}

func (m *machine) repeat(n *node) kind {
	for first := n.kind == doLoop; first || m.eval(n.kids[0]) != 0; first = false {
		raise(undefined, m.steps > mostSteps)
		switch m.run(n.kids[1]) {
		case breaks:
			return block
		case returns:
			return returns
		}
		if n.kind == loop {
			m.run(n.kids[2])
		}
	}
	return block
}

func (m *machine) guard(n *node) (jump kind) {
	raised := attempt(func() { jump = m.run(n.kids[0]) })
	arithmetic := raised == divideByZero || raised == overflow || raised == negativeLength && m.dialect.exceptions[raised] == m.dialect.exceptions[overflow]
	if raised != 0 && raised != undefined && (n.value == catchesAll || n.value == catchesArithmetic && arithmetic) {
		raised = attempt(func() { jump = m.run(n.kids[1]) })
	}
	if raised != undefined {
		m.run(n.kids[2])
	}
	raise(raised, raised != 0)
	return jump
}

func (m *machine) eval(n *node) int64 {
	m.steps++
	value := m.compute(n)
	if m.seen != nil {
		m.seen[n] = value
	}
	return value
}

func (m *machine) compute(n *node) int64 {
	switch n.kind {
	case constant:
		return n.value
	case variable:
		return m.slots[n.variable.slot]
	case operation:
		var v [3]int64
		for i, kid := range n.kids {
			v[i] = m.eval(kid)
		}
		return n.op.apply(n.kids[0].typ, v[0], v[1], v[2])
	case cast:
		return convert(n.kids[0].typ, n.typ, m.eval(n.kids[0]), m.dialect.definesConversions)
	case checkedCast:
		return convertExactly(n.kids[0].typ, n.typ, m.eval(n.kids[0]))
	case choice:
		return m.eval(n.kids[2-m.eval(n.kids[0])])
	case both:
		return truth(m.eval(n.kids[0]) != 0 && m.eval(n.kids[1]) != 0)
	case either:
		return truth(m.eval(n.kids[0]) != 0 || m.eval(n.kids[1]) != 0)
	case element, field:
		return *m.cell(m.address(n))
	case length:
		reference := m.eval(n.kids[0])
		raise(nullReference, reference == 0)
		return int64(len(m.heap[reference]))
	case allocation:
		size := int64(len(fields))
		if n.typ.isArray() {
			size = m.eval(n.kids[0])
		}
		raise(negativeLength, size < 0)
		raise(undefined, size > longestArray)
		return m.allocate(make([]int64, size))
	case clone:
		return m.allocate(slices.Clone(m.values(m.eval(n.kids[0]))))
	case assignment:
		return m.assign(n.kids[0], n.kids[1])
	default: // inlined, opaque or vector
		return m.eval(n.kids[0])
	}
}

// assign checks the place only after it has the value, as both virtual machines do.
func (m *machine) assign(place, source *node) int64 {
	if place.kind == variable {
		value := m.copyOf(source)
		m.slots[place.variable.slot] = value
		return value
	}
	reference, index := m.address(place)
	value := m.eval(source)
	*m.cell(reference, index) = value
	return value
}

// values is an array for the library, whose exceptions differ between versions and are left out.
func (m *machine) values(reference int64) []int64 {
	raise(undefined, reference == 0)
	m.steps += len(m.heap[reference]) / 4
	return m.heap[reference]
}

func (m *machine) copyOf(n *node) int64 {
	value := m.eval(n)
	if n.typ == structure {
		return m.allocate(slices.Clone(m.heap[value]))
	}
	return value
}

func (m *machine) address(n *node) (reference, index int64) {
	if n.kind == field {
		return m.eval(n.kids[0]), n.value
	}
	return m.eval(n.kids[0]), m.eval(n.kids[1])
}

func (m *machine) cell(reference, index int64) *int64 {
	raise(nullReference, reference == 0)
	raise(outOfBounds, uint64(index) >= uint64(len(m.heap[reference])))
	return &m.heap[reference][index]
}

// convert is a cast. Unless all are defined, as in Java, a float must fit its
// integer, and a long must round to a float as it would by way of a double.
func convert(from, to Type, v int64, allDefined bool) int64 {
	switch {
	case from.isFloat() && to.isFloat():
		return to.round(float(v))
	case from.isFloat():
		whole, fits := truncate(float(v), to)
		raise(undefined, !fits && !allDefined)
		return whole
	case !to.isFloat():
		return to.wrap(v)
	}
	double, single := float64(v), float32(v)
	if from == u64 {
		double, single = float64(uint64(v)), float32(uint64(v))
		raise(undefined, v < 0 && v&0x7ff != 0 && !allDefined) // .NET 8 rounds these twice
	}
	if to == f64 {
		return to.round(double)
	}
	raise(undefined, single != float32(double) && !allDefined)
	return to.round(float64(single))
}

// truncate saturates a float that does not fit.
func truncate(f float64, to Type) (whole int64, fits bool) {
	switch f = math.Trunc(f); {
	case math.IsNaN(f):
		return 0, false
	case f < float64(to.least()):
		return to.least(), false
	case f >= math.Ldexp(1, to.bits())+float64(to.least()):
		return to.most(), false
	case to == u64:
		return int64(uint64(math.Abs(f))), true
	}
	return int64(f), true
}

func convertExactly(from, to Type, v int64) int64 {
	if from.isFloat() {
		whole, fits := truncate(float(v), to)
		raise(overflow, !fits)
		return whole
	}
	raise(overflow, to.wrap(v) != v || v < 0 && (from == u64) != (to == u64))
	return v
}
