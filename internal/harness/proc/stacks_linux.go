package proc

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// catchesQuit matches the status of a process whose mask of caught signals has the bit of SIGQUIT.
var catchesQuit = regexp.MustCompile(`(?m)^SigCgt:\s+[0-9a-f]*[4567cdef]$`)

// askForStacks sends SIGQUIT to the processes of the run's group that have a name, and would survive it.
func (k *keeper) askForStacks(name string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if group, _ := unix.Getpgid(pid); err != nil || k.leader == 0 || group != k.leader {
			continue
		}
		// The handle is checked again, since the id may have passed to another process.
		process, _ := os.FindProcess(pid) // which cannot fail on Unix
		status, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "status"))
		if group, _ := unix.Getpgid(pid); group == k.leader && strings.HasPrefix(string(status), "Name:\t"+name+"\n") && catchesQuit.Match(status) {
			_ = process.Signal(unix.SIGQUIT)
		}
		_ = process.Release()
	}
}
