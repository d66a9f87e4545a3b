package proc

import (
	"bytes"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
)

// ownPeak is this process's peak resident size in KiB, when last read.
var ownPeak atomic.Int64

// maxRSS is unknown unless it is above this process's own peak: Linux starts a
// child's figure from the peak of the parent that it shared memory with.
func maxRSS(usage *syscall.Rusage) int64 {
	peak := int64(usage.Maxrss) //nolint:unconvert // 32 bits on some platforms
	if peak <= ownPeak.Load() {
		return 0
	}
	status, _ := os.ReadFile("/proc/self/status")
	_, field, _ := bytes.Cut(status, []byte("VmHWM:"))
	var own int64
	if _, err := fmt.Sscan(string(field), &own); err != nil {
		return 0
	}
	// The kernel's per-CPU counters make the two readings differ a little.
	own += 1024
	if ownPeak.Store(own); peak <= own {
		return 0
	}
	return peak << 10
}
