package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The offsets in one group of selection.narrowModes.
const (
	keyLow = 32 * iota
	keyHigh
	start
	width
	groupBytes
)

// words is eight 64-bit numbers, as their lower and upper halves.
type words struct{ low, high reg.VecVirtual }

func avx2() {
	build.TEXT("drawAVX2", build.NOSPLIT, "func(modes *byte, groups int, key uint64) uint64")
	modes := build.Load(build.Param("modes"), build.GP64())
	offset := build.Load(build.Param("groups"), build.GP64())
	key := broadcast(build.Load(build.Param("key"), build.GP64()))
	first, second := broadcast(inRegister(firstMultiplier)), broadcast(inRegister(secondMultiplier))
	on := build.GP64()
	build.XORQ(on, on)
	build.IMUL3Q(operand.U32(groupBytes), offset, offset)

	build.Label("group")
	field := func(at int) operand.Mem {
		return operand.Mem{Base: modes, Index: offset, Scale: 1, Disp: at - groupBytes}
	}
	build.Comment("h = (key ^ mode's key) * first")
	h := words{xor(field(keyLow), key.low), xor(field(keyHigh), key.high)}
	h = words{apply(build.VPMULLD, first.low, h.low), upperProduct(h, first)}
	build.Comment("h ^= h >> 29")
	shiftedLow := xor(apply(build.VPSRLD, operand.U8(29), h.low), apply(build.VPSLLD, operand.U8(3), h.high))
	h = words{xor(shiftedLow, h.low), xor(apply(build.VPSRLD, operand.U8(29), h.high), h.high)}
	build.Comment("draw = h * second >> 32")
	draw := upperProduct(h, second)
	build.Comment("on = on<<8 | draw-start < width")
	widths, inside := build.YMM(), build.GP64()
	build.VMOVDQU(field(width), widths)
	build.VMOVMSKPS(apply(build.VPCMPGTD, apply(build.VPSUBD, field(start), draw), widths), inside.As32())
	build.SHLQ(operand.U8(8), on)
	build.ORQ(inside, on)
	build.SUBQ(operand.U32(groupBytes), offset)
	build.JNZ(operand.LabelRef("group"))

	build.VZEROUPPER()
	build.Store(on, build.ReturnIndex(0))
	build.RET()
}

// apply emits an instruction whose result goes to a new register.
func apply(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	result := build.YMM()
	instruction(a, b, result)
	return result
}

func xor(a, b operand.Op) reg.VecVirtual {
	result := build.YMM()
	build.VPXOR(a, b, result)
	return result
}

// upperProduct is bits 32 to 63 of x times a broadcast factor. VPMULUDQ
// multiplies even lanes only, so the odd ones take a second turn.
func upperProduct(x, factor words) reg.VecVirtual {
	down := func(v operand.Op) reg.VecVirtual { return apply(build.VPSHUFD, operand.U8(0xF5), v) }
	even, odd := apply(build.VPMULUDQ, factor.low, x.low), apply(build.VPMULUDQ, factor.low, down(x.low))
	carried := build.YMM()
	build.VPBLENDD(operand.U8(0xAA), odd, down(even), carried)
	crossed := apply(build.VPADDD, apply(build.VPMULLD, factor.high, x.low), apply(build.VPMULLD, factor.low, x.high))
	return apply(build.VPADDD, carried, crossed)
}

func broadcast(value reg.Register) words {
	both, result := build.XMM(), words{build.YMM(), build.YMM()}
	build.VMOVQ(value, both)
	build.VPBROADCASTD(both, result.low)
	build.VPSRLQ(operand.U8(32), both, both)
	build.VPBROADCASTD(both, result.high)
	return result
}
