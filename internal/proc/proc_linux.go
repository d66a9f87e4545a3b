package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// killTagged kills every process tagged with this folder or one under it, and
// their groups. It looks again until it finds none, since they may be forking.
func killTagged(dir string) {
	tag := []byte(tagVariable + "=" + dir + "/")
	for range 100 {
		entries, _ := os.ReadDir("/proc")
		found := false
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			if environ, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); !bytes.Contains(environ, tag) {
				continue
			}
			found = true
			if group, err := syscall.Getpgid(pid); err == nil && group > 1 && group != syscall.Getpgrp() {
				_ = syscall.Kill(-group, syscall.SIGKILL)
			}
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if !found {
			return
		}
	}
}

// ownPeak is this process's peak resident size in KiB, when last read.
var ownPeak atomic.Int64

// maxRSS is unknown unless it is above this process's own peak: Linux starts a
// child's figure from the peak of the parent that it shared memory with.
func maxRSS(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some platforms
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
