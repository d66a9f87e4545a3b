package proc

import (
	"bytes"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// killTagged kills every process tagged with this folder or one under it, and
// their groups. It looks again until it finds none, since they may be forking.
// Only processes that were started after the one with this id are looked at, or
// all for 0.
func killTagged(dir string, after int) {
	const mostPasses = 200
	for range mostPasses {
		found := false
		for _, pid := range startedAfter(after) {
			if !bytes.Contains(environment(pid), []byte(TagVariable+"="+dir+"/")) {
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
		time.Sleep(time.Millisecond)
	}
}

// startedAfter returns ids that may belong to later processes. Linux hands ids out
// in order, so a target that started nothing costs one read and no search.
func startedAfter(first int) (pids []int) {
	const mostProbed = 64
	last := lastPID()
	inOrder := first > 0 && last >= first
	if inOrder && last-first <= mostProbed {
		for pid := first + 1; pid <= last; pid++ {
			pids = append(pids, pid)
		}
		return pids
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && (!inOrder || pid > first) {
			pids = append(pids, pid)
		}
	}
	return pids
}

var loadAverage = sync.OnceValues(func() (*os.File, error) { return os.Open("/proc/loadavg") })

// lastPID is the id that was handed out last, or 0 if that is unknown.
func lastPID() int {
	file, err := loadAverage()
	if err != nil {
		return 0
	}
	var buffer [128]byte
	n, _ := syscall.Pread(int(file.Fd()), buffer[:], 0)
	line := bytes.TrimSpace(buffer[:max(n, 0)])
	pid, _ := strconv.Atoi(string(line[bytes.LastIndexByte(line, ' ')+1:]))
	return pid
}

// environment waits for a process that is in the middle of an exec, when it has
// memory but no variables yet. A daemon often is, just as its starter exits.
func environment(pid int) []byte {
	const mostWaits = 20
	dir := "/proc/" + strconv.Itoa(pid)
	for range mostWaits {
		environ, err := os.ReadFile(dir + "/environ")
		if err != nil || len(environ) > 0 {
			return environ
		}
		if !loading(dir) {
			break
		}
		time.Sleep(time.Millisecond)
	}
	environ, _ := os.ReadFile(dir + "/environ")
	return environ
}

// loading reports whether a process has memory and no code in it.
func loading(dir string) bool {
	const size, endOfCode = 20, 24 // among the fields after the name
	stat, _ := os.ReadFile(dir + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	return len(fields) > endOfCode && string(fields[size]) != "0" && string(fields[endOfCode]) == "0"
}
