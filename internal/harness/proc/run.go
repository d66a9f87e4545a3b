// Package proc runs process trees so that none outlives its run.
//
// A target gets a process group of its own and a tag in its environment. The
// group catches ordinary children, and on Linux the tag catches those that
// left the group. A watchdog process does the same if jitstress is killed.
package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"
)

// TagVariable holds a folder under the supervisor's, and so names a run.
const TagVariable = "JITSTRESS_TREE"

const pollInterval = 25 * time.Millisecond

// Spec is a process to run. Its streams are files, which launch faster than
// pipes and cannot be held open by a stray child.
type Spec struct {
	Path                  string
	Args, Env             []string
	Dir                   string
	Stdin, Stdout, Stderr *os.File
	// Tag is a folder under Supervisor.Dir that no concurrent run shares.
	Tag     string
	Timeout time.Duration // 0 for none
	// Poll is called now and then during the run, and ends it by returning false.
	// It must not block, or the timeout waits with it.
	Poll func() bool
}

// Result is how a process ended and what it used.
type Result struct {
	ExitCode int
	Signal   string
	TimedOut bool
	Elapsed  time.Duration
	CPU      time.Duration
	MaxRSS   int64 // bytes; 0 if unknown
}

// Run runs a process tree to its end. It returns the context's error if the
// context ended it.
func Run(ctx context.Context, spec Spec) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	cmd := &exec.Cmd{
		Path: spec.Path, Args: spec.Args, Dir: spec.Dir, SysProcAttr: ownGroup(),
		Env:   append(spec.Env, TagVariable+"="+spec.Tag+string(os.PathSeparator)),
		Stdin: spec.Stdin, Stdout: spec.Stdout, Stderr: spec.Stderr,
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	watcher := watch(ctx, spec, cmd.Process)
	err := cmd.Wait()
	elapsed := time.Since(start)
	timedOut := watcher.finish()
	killGroup(cmd.Process)
	killTagged(spec.Tag, since(cmd.Process, elapsed))
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, err
	}
	state := cmd.ProcessState
	return Result{
		ExitCode: state.ExitCode(), Signal: signalName(state), TimedOut: timedOut && !state.Success(),
		Elapsed: elapsed, CPU: state.UserTime() + state.SystemTime(), MaxRSS: maxRSS(state),
	}, ctx.Err()
}

// since returns the id after which a run's other processes are to be sought. In a
// long run the ids may have come full circle, and a search of all costs it little.
func since(leader *os.Process, elapsed time.Duration) int {
	if elapsed > time.Second {
		return 0
	}
	return leader.Pid
}

// watcher ends a process tree on a timeout, a cancellation or a failed poll.
// It works from timers, so that the waiting goroutine sees the exit at once.
type watcher struct {
	mu                 sync.Mutex
	finished, timedOut bool
	stops              []func() bool
}

func watch(ctx context.Context, spec Spec, process *os.Process) *watcher {
	w := &watcher{}
	w.mu.Lock()
	defer w.mu.Unlock()
	kill := func() {
		killGroup(process)
		killTagged(spec.Tag, 0)
	}
	w.stops = append(w.stops, context.AfterFunc(ctx, w.whileRunning(kill)))
	if spec.Timeout > 0 {
		w.stops = append(w.stops, time.AfterFunc(spec.Timeout, w.whileRunning(func() {
			w.timedOut = true
			kill()
		})).Stop)
	}
	if spec.Poll != nil {
		var poll *time.Timer
		poll = time.AfterFunc(pollInterval, w.whileRunning(func() {
			if spec.Poll() {
				poll.Reset(pollInterval)
			} else {
				kill()
			}
		}))
		w.stops = append(w.stops, poll.Stop)
	}
	return w
}

func (w *watcher) whileRunning(act func()) func() {
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.finished {
			act()
		}
	}
}

// finish waits for any kill under way, and prevents later ones.
func (w *watcher) finish() (timedOut bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.finished = true
	for _, stop := range w.stops {
		stop()
	}
	return w.timedOut
}
