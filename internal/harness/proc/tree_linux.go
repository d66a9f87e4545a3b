package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// tree is jitstress's end of a keeper.
type tree struct {
	keeper *exec.Cmd
	line   *line
	// spent says that the keeper can serve no other run.
	spent atomic.Bool
}

// idle holds keepers between runs, since starting one costs several launches.
var idle = make(chan *tree, 256)

func newTree() (*tree, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(ends[1]), "line")
	defer func() { _ = theirs.Close() }()
	// In a group of its own, the keeper outlives a signal to ours.
	keeper := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{keeperName}, Env: []string{"GOMAXPROCS=2"},
		Stdin: theirs, SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := keeper.Start(); err != nil {
		closeAll(ends[0])
		return nil, fmt.Errorf("starting the process that keeps a run: %w", err)
	}
	return &tree{keeper: keeper, line: newLine(ends[0])}, nil
}

func start(spec Spec) (t *tree, err error) {
	// Environ keeps only the last value of each variable.
	asked := order{Path: spec.Path, Args: spec.Args, Env: (&exec.Cmd{Env: spec.Env}).Environ(), Dir: spec.Dir}
	if !filepath.IsAbs(asked.Dir) {
		here, err := unix.Getwd()
		if err != nil {
			return nil, err
		}
		asked.Dir = here + "/" + asked.Dir
	}
	select {
	case t = <-idle:
	default:
		if t, err = newTree(); err != nil {
			return nil, err
		}
	}
	if err := t.line.send(asked, int(spec.Stdin.Fd()), int(spec.Stdout.Fd()), int(spec.Stderr.Fd())); err != nil {
		t.close()
		return nil, lost(err)
	}
	return t, nil
}

func lost(err error) error { return fmt.Errorf("the process that kept the run was ended: %w", err) }

func (t *tree) wait() (Result, error) {
	var said answer
	if _, err := t.line.receive(&said); err != nil {
		t.spent.Store(true)
		return Result{}, lost(err)
	}
	if said.Problem != "" {
		return Result{}, errors.New(said.Problem)
	}
	return said.Result, nil
}

// kill hangs up, at which the keeper ends the run, answers and exits.
func (t *tree) kill() {
	t.spent.Store(true)
	_ = unix.Shutdown(t.line.socket, unix.SHUT_WR)
}

// release keeps the keeper for another run, if it can serve one.
func (t *tree) release() {
	if !t.spent.Load() {
		select {
		case idle <- t:
			return
		default:
		}
	}
	t.close()
}

func (t *tree) close() {
	closeAll(t.line.socket)
	_ = t.keeper.Wait()
}
