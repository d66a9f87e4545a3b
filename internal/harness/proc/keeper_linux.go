package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const keeperName = "jitstress-keeper"

// order asks a keeper for a run. The three standard streams come with it.
type order struct {
	Path, Dir   string
	Args, Env   []string
	Watch       bool
	Confinement *Confinement
	Dumper      string
	Timeout     time.Duration
}

// special says that the order changes its keeper for good.
func (o order) special() bool { return o.Watch || o.Confinement != nil }

// answer says how the run ended, once none of its processes is left. A special
// order is first answered with the descriptor on which its calls are reported.
type answer struct {
	Result  Result
	Problem string
}

// A goroutine stays on the main thread during init, as a seccomp filter and a
// parent-death signal need it to.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		(&keeper{line: newLine(0)}).serve()
		os.Exit(0)
	}
}

type keeper struct {
	line *line
	// processes is /proc, which a watched keeper could not open once jitstress is gone.
	processes *os.File

	mu       sync.Mutex
	leader   int // the target's first process, until just before it is reaped
	stopping bool
}

func (k *keeper) serve() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	go k.stopOnHangUp()
	relaySignals()
	for {
		var asked order
		streams, err := k.line.receive(&asked)
		if err != nil || len(streams) != 3 {
			return
		}
		if err := k.prepare(asked); err != nil {
			_ = k.line.send(answer{Problem: err.Error()})
			return
		}
		var said answer
		if said.Result, err = k.run(asked, streams); err != nil {
			said.Problem = err.Error()
		}
		closeAll(streams...)
		if k.line.send(said) != nil {
			return
		}
	}
}

func (k *keeper) prepare(asked order) error {
	if asked.Confinement != nil {
		if err := asked.Confinement.enter(); err != nil {
			return err
		}
	}
	if k.processes == nil {
		k.processes, _ = os.Open("/proc")
	}
	if !asked.special() {
		return nil
	}
	listener, err := reportCalls(asked.Watch)
	if err != nil {
		return err
	}
	defer closeAll(listener)
	return k.line.send(answer{}, listener)
}

// relaySignals leaves it to jitstress to act on a request to stop. A signal that
// jitstress ignores stays ignored, for the target too.
func relaySignals() {
	signals := make(chan os.Signal, 1)
	for _, relayed := range []os.Signal{unix.SIGTERM, unix.SIGINT, unix.SIGHUP} {
		if !signal.Ignored(relayed) {
			signal.Notify(signals, relayed)
		}
	}
	id := os.Getppid()
	parent, _ := os.FindProcess(id) // which cannot fail on Unix
	go func() {
		for received := range signals {
			if id != 0 && os.Getppid() == id {
				_ = parent.Signal(received)
			}
		}
	}()
}

func (k *keeper) stopOnHangUp() {
	hangUp := []unix.PollFd{{Fd: int32(k.line.socket), Events: unix.POLLRDHUP}}
	for hangUp[0].Revents == 0 {
		_, _ = unix.Poll(hangUp, -1)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.stopping = true
	if k.leader != 0 {
		killChild(k.leader)
	}
}

func (k *keeper) setLeader(pid int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.leader = pid; k.stopping && pid != 0 {
		killChild(pid)
	}
}

func (k *keeper) run(asked order, streams []int) (Result, error) {
	began := time.Now()
	leader, err := syscall.ForkExec(asked.Path, asked.Args, &syscall.ProcAttr{
		Dir: asked.Dir, Env: asked.Env, Files: []uintptr{uintptr(streams[0]), uintptr(streams[1]), uintptr(streams[2])},
		Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		return Result{}, fmt.Errorf("starting %s in %s: %w", asked.Path, asked.Dir, err)
	}
	k.setLeader(leader)
	if asked.Dumper != "" && asked.Timeout > 0 && !asked.special() {
		defer time.AfterFunc(asked.Timeout, func() { k.askForStacks(asked.Dumper) }).Stop()
	}
	// Orphans are reaped as they exit, as init would do.
	for pid := nextExited(); pid != leader; pid = nextExited() {
		reap(pid)
	}
	elapsed := time.Since(began)
	k.setLeader(0)
	_ = unix.Kill(-leader, unix.SIGKILL)
	status, usage := reap(leader)
	k.endChildren()
	return Result{
		ExitCode: status.ExitStatus(), Signal: signalOf(status), Elapsed: elapsed,
		CPU: time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), MaxRSS: maxRSS(&usage),
	}, nil
}

// nextExited waits for a child to exit, and leaves it unreaped.
func nextExited() int {
	// The start of siginfo_t, whose union is aligned as a pointer is.
	type childInfo struct {
		_   [3]int32
		_   [0]uintptr
		pid int32
	}
	var info unix.Siginfo
	for errors.Is(unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
	}
	return int((*childInfo)(unsafe.Pointer(&info)).pid)
}

func reap(pid int) (status syscall.WaitStatus, usage syscall.Rusage) {
	for {
		if _, err := syscall.Wait4(pid, &status, 0, &usage); !errors.Is(err, syscall.EINTR) {
			return status, usage
		}
	}
}

// isChild asks the kernel whether we may wait for a process, or for any with P_ALL.
func isChild(kind, pid int) bool {
	return unix.Waitid(kind, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil
}

// endChildren kills the children, and then the orphans that this leaves us,
// until none is left but those that may not be signalled.
func (k *keeper) endChildren() {
	for ended := true; ended && isChild(unix.P_ALL, 0); {
		var killed []int
		_, _ = k.processes.Seek(0, io.SeekStart)
		names, _ := k.processes.Readdirnames(0)
		for _, name := range names {
			if pid, err := strconv.Atoi(name); err == nil && isChild(unix.P_PID, pid) && killChild(pid) {
				killed = append(killed, pid)
			}
		}
		for _, pid := range killed {
			reap(pid)
		}
		ended = len(killed) > 0
	}
}

// killChild kills an unreaped child through a pidfd, with the group that it leads if any.
func killChild(pid int) bool {
	_ = unix.Kill(-pid, unix.SIGKILL)
	child, _ := os.FindProcess(pid) // which cannot fail on Unix
	defer func() { _ = child.Release() }()
	return child.Kill() == nil
}
