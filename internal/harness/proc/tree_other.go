//go:build !linux

package proc

import (
	"errors"
	"os/exec"
	"time"
)

// tree is a run under way.
type tree struct {
	*group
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
		Path: spec.Path, Args: spec.Args, Env: spec.Env, Dir: spec.Dir,
		Stdin: spec.Stdin, Stdout: spec.Stdout, Stderr: spec.Stderr,
	}}
	var err error
	t.group, err = startGroup(t.cmd)
	return t, err
}

func (t *tree) wait() (Result, error) {
	t.endAtExit()
	err := t.cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, err
	}
	state := t.cmd.ProcessState
	result := Result{ExitCode: state.ExitCode(), Signal: signalName(state), Elapsed: time.Since(t.began), Files: Files{Partial: true}}
	result.CPU, result.MaxRSS = t.usage(state)
	return result, nil
}

// Finish has nothing to do here, where each run is reaped as it ends.
func Finish() {}
