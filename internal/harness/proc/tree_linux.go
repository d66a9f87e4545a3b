package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// tree is jitstress's end of a keeper.
type tree struct {
	keeper *exec.Cmd
	line   *line
	// spent says that the keeper can serve no other run.
	spent    atomic.Bool
	observer *observer // nil unless the run is watched or confined
	// viewed says that the keeper lives on, for the sake of a View.
	viewed bool
}

// idle holds keepers between runs, since starting one costs several launches.
var idle = make(chan *tree, 256)

func takeTree(asked order) (*tree, error) {
	if !asked.special() {
		select {
		case t := <-idle:
			return t, nil
		default:
		}
	}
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
	// Under the race detector, this keeps it from sleeping for a second as it exits.
	if options, set := os.LookupEnv("GORACE"); set {
		keeper.Env = append(keeper.Env, "GORACE="+options)
	}
	if asked.Confinement != nil {
		isolate(keeper.SysProcAttr)
	}
	if err := keeper.Start(); err != nil {
		closeAll(ends[0])
		return nil, fmt.Errorf("starting the keeper of a run: %w", err)
	}
	return &tree{keeper: keeper, line: newLine(ends[0])}, nil
}

// CheckConfinement says why this system cannot confine a run, or returns nil.
func CheckConfinement() error {
	dir, err := makeScratch()
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(dir) }()
	// With no program to start, the keeper only sets itself up.
	t, err := start(Spec{Stdin: os.Stdin, Stdout: os.Stdin, Stderr: os.Stdin, Confinement: &Confinement{Own: []string{dir}}})
	if err == nil {
		t.close()
	}
	return err
}

func start(spec Spec) (*tree, error) {
	// Environ keeps only the last value of each variable.
	asked := order{spec.Path, spec.Dir, spec.Args, (&exec.Cmd{Env: spec.Env}).Environ(), spec.Watch, spec.Confinement, spec.Dumper, spec.Timeout}
	if !filepath.IsAbs(asked.Dir) {
		here, err := unix.Getwd()
		if err != nil {
			return nil, err
		}
		asked.Dir = here + "/" + asked.Dir
	}
	t, err := takeTree(asked)
	if err != nil {
		return nil, err
	}
	err = t.line.send(asked, int(spec.Stdin.Fd()), int(spec.Stdout.Fd()), int(spec.Stderr.Fd()))
	if err == nil && asked.special() {
		t.spent.Store(true)
		var listener []int
		if _, listener, err = t.receive(); err == nil {
			t.observer = observe(listener[0], spec.Confinement)
		}
	}
	if err == nil {
		return t, nil
	}
	t.close()
	if spec.Watch && spec.Confinement == nil {
		spec.Watch = false
		return start(spec)
	}
	return nil, err
}

func (t *tree) receive() (Result, []int, error) {
	var said answer
	files, err := t.line.receive(&said)
	if err != nil {
		t.spent.Store(true)
		return Result{}, nil, fmt.Errorf("the process that kept the run was ended: %w", err)
	}
	if said.Problem != "" {
		return Result{}, nil, errors.New(said.Problem)
	}
	return said.Result, files, nil
}

func (t *tree) wait() (Result, error) {
	result, _, err := t.receive()
	result.Files.Partial = true
	if t.observer == nil || err != nil {
		return result, err
	}
	result.Files = t.observer.finish()
	if t.observer.confinement != nil {
		t.viewed = true
		result.View = &View{Root: fmt.Sprintf("/proc/%d/root", t.keeper.Process.Pid), close: t.close}
	}
	return result, nil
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
	if !t.viewed {
		t.close()
	}
}

// close does not wait for the keeper, whose namespaces are slow to take down.
func (t *tree) close() {
	closeAll(t.line.socket)
	closing.Go(func() { _ = t.keeper.Wait() })
}

// closing has the keepers that are yet to be reaped.
var closing sync.WaitGroup

// Finish reaps every keeper, so that whoever times this process is given its runs' time too.
func Finish() {
	for {
		select {
		case t := <-idle:
			t.close()
		default:
			closing.Wait()
			return
		}
	}
}
