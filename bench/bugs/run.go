package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/bench/buglist"
)

const (
	// programLimit ends a program that a bug has sent into an endless loop.
	programLimit   = time.Minute
	jitstressLimit = 20 * time.Minute
	outFolder      = "out"
)

// result is one run as its parent saw it. The CPU time includes the children's.
type result struct {
	elapsed, cpu   float64
	exit           int
	stdout, stderr string
	// cpuAtFailure is what a sweep had used by the end of each failing round.
	cpuAtFailure map[int]float64
}

func (r result) differs(from result) bool { return r.exit != from.exit || r.stdout != from.stdout }

// run runs a command in a new folder, and removes what it leaves there.
// Only a command that cannot start is an error.
func run(command buglist.Command, limit time.Duration) (result, error) {
	dir, err := os.MkdirTemp("", "bench-bugs-")
	if err != nil {
		return result{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	// An interrupt lets jitstress end its targets; the kill follows after WaitDelay.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(os.Environ(), command.Env...)
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return result{}, err
	}
	stopWatching := watchFailures(cmd.Process.Pid, filepath.Join(dir, outFolder))
	err = cmd.Wait()
	state, cpuAtFailure := cmd.ProcessState, stopWatching()
	if state == nil {
		return result{}, err
	}
	return result{
		elapsed: time.Since(start).Seconds(),
		cpu:     (state.UserTime() + state.SystemTime()).Seconds(),
		exit:    state.ExitCode(),
		stdout:  stdout.String(),
		stderr:  stderr.String(),

		cpuAtFailure: cpuAtFailure,
	}, nil
}

// refusal is a jitstress command that ended without a result. It counts as a
// miss, and the benchmark goes on.
type refusal struct {
	exit   int
	stderr string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("jitstress exited with %d: %s", r.exit, strings.TrimSpace(r.stderr))
}

// ask runs a jitstress command on a target, and decodes its JSON into answer.
func (b *bench) ask(answer any, target buglist.Command, args ...string) (result, error) {
	args = slices.Concat([]string{b.jitstress}, args, []string{"--json", "--out", outFolder, "--"}, target.Args)
	ran, err := run(buglist.Command{Args: args, Env: target.Env}, jitstressLimit)
	if err != nil {
		return ran, err
	}
	if ran.exit != 0 && ran.exit != 1 {
		return ran, &refusal{ran.exit, ran.stderr}
	}
	return ran, json.Unmarshal([]byte(ran.stdout), answer)
}
