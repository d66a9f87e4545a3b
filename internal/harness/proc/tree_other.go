//go:build !linux

package proc

import (
	"errors"
	"os/exec"
	"time"
)

// tree is a run under way.
type tree struct {
	cmd   *exec.Cmd
	began time.Time
}

// CheckConfinement says why this system cannot confine a run.
func CheckConfinement() error { return errors.New("only Linux has the means") }

func start(spec Spec) (*tree, error) {
	if spec.Confinement != nil {
		return nil, CheckConfinement()
	}
	t := &tree{began: time.Now(), cmd: &exec.Cmd{
		Path: spec.Path, Args: spec.Args, Env: spec.Env, Dir: spec.Dir, SysProcAttr: ownGroup(),
		Stdin: spec.Stdin, Stdout: spec.Stdout, Stderr: spec.Stderr,
	}}
	return t, t.cmd.Start()
}

func (t *tree) wait() (Result, error) {
	endGroupAtExit(t.cmd.Process)
	err := t.cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, err
	}
	state := t.cmd.ProcessState
	return Result{
		ExitCode: state.ExitCode(), Signal: signalName(state),
		Elapsed: time.Since(t.began), CPU: state.UserTime() + state.SystemTime(), MaxRSS: maxRSS(state),
		Files: Files{Partial: true},
	}, nil
}

func (t *tree) kill() { killGroup(t.cmd.Process) }

func (t *tree) release() {}

// Finish has nothing to do here, where each run is reaped as it ends.
func Finish() {}
