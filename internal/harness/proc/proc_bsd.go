//go:build unix && !linux

package proc

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killGroup ends a process and its group. Once the process has been waited for,
// its id may belong to another, so nothing is done.
func killGroup(leader *os.Process) {
	if leader.Signal(syscall.SIGSTOP) == nil {
		_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	}
}

// endGroupAtExit waits for a process to exit, and ends its group before it is reaped.
func endGroupAtExit(leader *os.Process) {
	queue, err := syscall.Kqueue()
	if err != nil {
		return
	}
	defer func() { _ = syscall.Close(queue) }()
	exit := []syscall.Kevent_t{{Fflags: syscall.NOTE_EXIT}}
	syscall.SetKevent(&exit[0], leader.Pid, syscall.EVFILT_PROC, syscall.EV_ADD)
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		_, err = syscall.Kevent(queue, exit, make([]syscall.Kevent_t, 1), nil)
	}
	if err == nil {
		_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	}
}

func signalName(state *os.ProcessState) string { return signalOf(state.Sys().(syscall.WaitStatus)) }

func maxRSS(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
