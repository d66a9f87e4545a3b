//go:build unix && !linux

package proc

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// group is the process group of a run.
type group struct{ leader *os.Process }

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	return &group{cmd.Process}, err
}

func (g *group) release() {}

// kill does nothing once the leader has been waited for, since its id may then belong to another.
func (g *group) kill() {
	if leader := g.leader; leader.Signal(syscall.SIGSTOP) == nil {
		_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	}
}

// endAtExit waits for the leader to exit, and ends the group before that is reaped.
func (g *group) endAtExit() {
	leader := g.leader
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

func (g *group) usage(state *os.ProcessState) (cpu time.Duration, maxRSS int64) {
	maxRSS = int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		maxRSS <<= 10
	}
	return state.UserTime() + state.SystemTime(), maxRSS
}
