// Kernelgen writes the vector kernels of package selection. It is a module of
// its own, so that jitstress does not depend on avo. Run it with go generate.
package main

import "github.com/mmcloughlin/avo/build"

const (
	firstMultiplier  = 0xC2B2AE3D27D4EB4F
	secondMultiplier = 0x165667B19E3779F9
)

func main() {
	build.ConstraintExpr("!purego")
	avx512()
	avx2()
	build.Generate()
}
