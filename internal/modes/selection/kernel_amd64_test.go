//go:build !purego

package selection

import (
	"testing"

	"golang.org/x/sys/cpu"
)

// A machine with AVX-512 would otherwise never run the other kernel.
func TestAVX2Kernel(t *testing.T) {
	if !cpu.X86.HasAVX2 {
		t.Skip("skipped: this processor has no AVX2")
	}
	defer func(had bool) { cpu.X86.HasAVX512F = had }(cpu.X86.HasAVX512F)
	cpu.X86.HasAVX512F = false
	t.Run("definition", TestKernelsAgreeWithTheDefinition)
	t.Run("edges", TestKernelsAtTheEdgesOfAWindow)
}
