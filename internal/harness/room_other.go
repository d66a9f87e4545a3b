//go:build !linux && !darwin

package harness

import (
	"math"
	"os"
)

// freeBytes is unknown here.
func freeBytes(*os.File) uint64 { return math.MaxUint64 }
