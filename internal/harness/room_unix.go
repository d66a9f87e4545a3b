//go:build linux || darwin

package harness

import (
	"math"
	"os"
	"syscall"
)

// freeBytes is the room in a folder, and very large if that is unknown.
func freeBytes(dir *os.File) uint64 {
	var usage syscall.Statfs_t
	if err := syscall.Fstatfs(int(dir.Fd()), &usage); err != nil || usage.Blocks == 0 {
		return math.MaxUint64
	}
	if usage.Files > 0 && usage.Ffree == 0 {
		return 0
	}
	if os.Geteuid() == 0 {
		return usage.Bfree * uint64(usage.Bsize)
	}
	return usage.Bavail * uint64(usage.Bsize)
}
