// Package proc runs process trees so that none outlives its run.
//
// On Linux a target is started by a keeper, which is this same program started
// again. A keeper serves one run at a time and is a subreaper, so whatever the
// run starts stays its descendant, even a daemon. It signals only children that
// it has not yet reaped, whose ids cannot have passed to another process. When
// its line to jitstress closes, however that happens, it ends the run.
//
// A keeper can also confine its run in namespaces, and have seccomp report the
// files that the run opens. It then serves no other.
//
// Elsewhere a target gets a process group of its own, and cannot be confined or watched.
package proc

import (
	"context"
	"os"
	"sync"
	"time"
)

// TagVariable tells a target its run's scratch folder.
const TagVariable = "JITSTRESS_TREE"

const (
	pollInterval = 25 * time.Millisecond
	dumpingTime  = 500 * time.Millisecond
)

// Spec is a process to run. Its streams are files, which launch faster than
// pipes and cannot be held open by a stray child.
type Spec struct {
	Path                  string
	Args, Env             []string
	Dir                   string
	Stdin, Stdout, Stderr *os.File
	Timeout               time.Duration // 0 for none
	// Dumper, if set, names the processes that get SIGQUIT at the timeout, and a moment to
	// write their stacks. That is done only on Linux.
	Dumper string
	// Poll is called now and then during the run, and ends it by returning false.
	// It must not block, or the timeout waits with it.
	Poll func() bool
	// Watch asks for Result.Files, which slows each opening of a file.
	Watch bool
	// Confinement, if set, also gives Result.View and the writes in Result.Files.
	Confinement *Confinement
}

// Result is how a process ended and what it used.
type Result struct {
	ExitCode int
	Signal   string
	TimedOut bool
	Elapsed  time.Duration
	CPU      time.Duration
	MaxRSS   int64 // bytes; 0 if unknown
	Files    Files
	View     *View
}

// Run runs a process tree to its end. It returns the context's error if the
// context ended it.
func Run(ctx context.Context, spec Spec) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	running, err := start(spec)
	if err != nil {
		return Result{}, err
	}
	defer running.release()
	watcher := watch(ctx, spec, running.kill)
	result, err := running.wait()
	result.TimedOut = watcher.finish() && result.ExitCode != 0
	if err != nil {
		return Result{}, err
	}
	return result, ctx.Err()
}

// watcher ends a process tree on a timeout, a cancellation or a failed poll.
// It works from timers, so that the waiting goroutine sees the exit at once.
type watcher struct {
	mu                 sync.Mutex
	finished, timedOut bool
	stops              []func() bool
}

func watch(ctx context.Context, spec Spec, kill func()) *watcher {
	w := &watcher{}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stops = append(w.stops, context.AfterFunc(ctx, w.whileRunning(kill)))
	if spec.Timeout > 0 {
		if spec.Dumper != "" {
			spec.Timeout += dumpingTime
		}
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
