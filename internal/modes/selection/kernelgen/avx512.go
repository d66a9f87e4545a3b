package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The offsets in selection.wideModes.
const (
	wideKeys = 64 * 8 * iota
	wideStarts
	wideWidths
)

func avx512() {
	build.TEXT("drawAVX512", build.NOSPLIT, "func(modes *byte, key uint64) uint64")
	modes := build.Load(build.Param("modes"), build.GP64())
	key, first, second := build.ZMM(), build.ZMM(), build.ZMM()
	build.VPBROADCASTQ(build.Load(build.Param("key"), build.GP64()), key)
	build.VPBROADCASTQ(inRegister(firstMultiplier), first)
	build.VPBROADCASTQ(inRegister(secondMultiplier), second)
	on := build.GP64()
	build.XORQ(on, on)
	for group := range 8 {
		field := func(at int) operand.Mem { return operand.Mem{Base: modes, Disp: at + 64*group} }
		h, shifted, inside, eight := build.ZMM(), build.ZMM(), build.K(), build.GP64()
		build.Commentf("Modes %d to %d", 8*group, 8*group+7)
		build.VPXORQ(field(wideKeys), key, h)
		build.VPMULLQ(first, h, h)
		build.VPSRLQ(operand.U8(29), h, shifted)
		build.VPXORQ(shifted, h, h)
		build.VPMULLQ(second, h, h)
		build.VPSUBQ(field(wideStarts), h, h)
		const lessThan = operand.U8(1)
		build.VPCMPUQ(lessThan, field(wideWidths), h, inside)
		build.KMOVB(inside, eight.As32())
		build.SHLQ(operand.U8(8*group), eight)
		build.ORQ(eight, on)
	}
	build.VZEROUPPER()
	build.Store(on, build.ReturnIndex(0))
	build.RET()
}

func inRegister(value uint64) reg.Register {
	register := build.GP64()
	build.MOVQ(operand.U64(value), register)
	return register
}
