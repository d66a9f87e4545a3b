//go:build unix && !linux

package proc

import (
	"os"
	"runtime"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killTagged needs /proc, so here only the process group is ended.
func killTagged(string, int) {}

func maxRSS(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
