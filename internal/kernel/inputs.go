package kernel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	mostInputs = 128
	// mostThrowing bounds the inputs that end in an exception, which are slow on every runtime.
	mostThrowing = 20
	// stepsForInputs ends the drawing early for a kernel with long loops.
	stepsForInputs = 40_000
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// drawCases gives a kernel inputs at the boundaries of its types, constants and arrays.
func (k *Kernel) drawCases(random *rand.Rand) {
	var constants []*node
	for n := range k.body.all() {
		if n.kind == constant && n.typ.isScalar() {
			constants = append(constants, n)
		}
		for _, label := range n.labels {
			constants = append(constants, number(i32, label))
		}
	}
	k.evaluate(func(yield func([]int64) bool) {
		for range max(1, mostInputs*int(truth(len(k.parameters) > 0))) {
			if !yield(k.drawInput(random, constants)) {
				return
			}
		}
	}, stepsForInputs)
}

// evaluate makes cases of those inputs whose outcome is defined. The ones that throw come
// last, because a runtime may discard the compiled code when it meets the first.
func (k *Kernel) evaluate(inputs func(func([]int64) bool), steps int) {
	var m machine
	var throwing []Case
	for input := range inputs {
		if outcome, defined := m.call(k, input); defined && outcome.Thrown == "" {
			k.Cases = append(k.Cases, Case{input, outcome})
		} else if defined && len(throwing) < mostThrowing {
			throwing = append(throwing, Case{input, outcome})
		}
		if steps -= min(m.steps, mostSteps/4); steps < 0 {
			break
		}
	}
	k.Cases = append(k.Cases, throwing...)
}

func (k *Kernel) drawInput(random *rand.Rand, near []*node) []int64 {
	input := make([]int64, k.slots)
	size := pick(random, random.Int64N(6), 4+random.Int64N(16), 16+random.Int64N(32), 64+random.Int64N(200))
	near = slices.Clip(near)
	for _, parameter := range k.parameters {
		t, value := parameter.typ, &input[parameter.slot]
		switch {
		case t.isArray():
			*value = random.Int64N(1000)<<lengthBits | pick(random, size, size, size, size, size, size+1, size+random.Int64N(9), random.Int64N(size+1))
		case parameter.index && random.IntN(8) > 0:
			*value = pick(random, 0, 1, random.Int64N(5), random.Int64N(size+1), size-random.Int64N(5), size-1, size)
		case t.isFloat():
			*value = t.round(drawFloat(random, near))
		default:
			*value = t.wrap(drawInteger(random, t, near))
		}
		if t.isScalar() {
			near = append(near, number(t, *value))
		}
	}
	return input
}

func drawInteger(random *rand.Rand, t Type, near []*node) int64 {
	offset := pick[int64](random, 0, 0, 0, 1, -1, 1, -1, 2, -2)
	switch way := random.IntN(10); {
	case t == boolean:
		return random.Int64()
	case way < 3 && len(near) > 0:
		a, b := pick(random, near...), pick(random, near...)
		if a.typ.isFloat() {
			whole, _ := truncate(float(a.value), i64)
			return whole + offset
		}
		return pick(random, a.value, a.value, a.value, -a.value, a.value+b.value, a.value-b.value, t.most()-a.value, t.most()/cmp.Or(a.value, 1)) + offset
	case way < 5:
		return pick(random, 0, 0, t.least(), t.most(), t.signed().least()) + offset
	case way < 7:
		return random.Int64N(40) - 6
	case way < 8:
		return pick[int64](random, 1, -1)<<pick(random, 7, 8, 15, 16, 31, 32, random.IntN(t.bits())) + offset
	}
	return int64(random.Uint64()) >> pick(random, 0, random.IntN(64))
}

func drawFloat(random *rand.Rand, near []*node) float64 {
	sign := pick(random, 1.0, -1.0)
	switch way := random.IntN(8); {
	case way < 2 && len(near) > 0:
		n := pick(random, near...)
		return float(convert(max(n.typ, i8), f64, n.value, true)) + pick(random, 0, 0, 0.5, -0.5)
	case way < 5:
		return sign * pick(random, 0, 0, 1, 0.5, 1.5, math.NaN(), math.Inf(1), math.MaxFloat32, math.MaxFloat64, math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64)
	case way < 7:
		return float64(drawInteger(random, i64, nil)) + pick(random, 0, 0.5)
	}
	return sign * math.Ldexp(random.Float64(), random.IntN(80)-20)
}
