package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(t *testing.T, script string) Spec {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = out.Close() })
	dir := filepath.Dir(out.Name())
	return Spec{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ(), Dir: dir, Stdin: os.Stdin, Stdout: out, Stderr: out}
}

// survives reports whether the process whose id the script printed still runs.
func survives(t *testing.T, spec Spec) bool {
	t.Helper()
	printed, _ := os.ReadFile(spec.Stdout.Name())
	pid, err := strconv.Atoi(strings.TrimSpace(string(printed)))
	if err != nil {
		t.Fatalf("the script printed %q", printed)
	}
	return syscall.Kill(pid, 0) == nil
}

func TestNoProcessOutlivesItsRun(t *testing.T) {
	for _, script := range []string{
		"sleep 60 & echo $!",
		"setsid sleep 60 & echo $!",
		"mkfifo up; env -i setsid sh -c 'echo >up; exec sleep 60' & read _ <up; echo $!",
		"mkfifo up; setsid sh -c 'echo >up; exec sleep 60' & read _ <up; echo $!",
		"mkfifo up; setsid sh -c 'echo >up; exec sleep 60' & read _ <up; echo $!; for _ in $(seq 70); do (:); done",
	} {
		for range 5 {
			spec := shell(t, script)
			if _, err := Run(t.Context(), spec); err != nil || survives(t, spec) {
				t.Fatalf("%s: a process is left, or %v", script, err)
			}
		}
	}
}

func TestAnotherRunsDaemonIsLeftAlone(t *testing.T) {
	spec := shell(t, "mkfifo up; setsid sh -c 'echo >up; exec sleep 60' & read _ <up; echo $!; touch ready; wait")
	alive := false
	spec.Poll = func() bool {
		if _, err := os.Stat(filepath.Join(spec.Dir, "ready")); err != nil {
			return true
		}
		_, err := Run(t.Context(), shell(t, "setsid sleep 60 &"))
		alive = err == nil && survives(t, spec)
		return false
	}
	if _, err := Run(t.Context(), spec); err != nil || !alive || survives(t, spec) {
		t.Errorf("alive during its run: %v; error: %v", alive, err)
	}
}

// A build tool's daemon starts workers with the environment that its client sends.
func TestAStrangerWithTheRunsEnvironmentIsLeftAlone(t *testing.T) {
	spec := shell(t, "env -0 >tmp; mv tmp env; sleep 60")
	stranger := exec.Command("sleep", "60")
	stranger.SysProcAttr = detached()
	spec.Poll = func() bool {
		env, err := os.ReadFile(filepath.Join(spec.Dir, "env"))
		stranger.Env = strings.Split(strings.TrimSuffix(string(env), "\x00"), "\x00")
		return err != nil || stranger.Start() != nil
	}
	if _, err := Run(t.Context(), spec); err != nil {
		t.Fatal(err)
	}
	_ = stranger.Process.Signal(syscall.SIGTERM)
	if err := stranger.Wait(); signalOf(stranger.ProcessState.Sys().(syscall.WaitStatus)) != "SIGTERM" {
		t.Errorf("the run ended another's process: %v", err)
	}
}

func TestHowAProcessEnds(t *testing.T) {
	for script, want := range map[string]Result{
		"exit 3":        {ExitCode: 3},
		"kill -SEGV $$": {ExitCode: -1, Signal: "SIGSEGV"},
		"sleep 60":      {ExitCode: -1, Signal: "SIGKILL", TimedOut: true},
	} {
		spec := shell(t, script)
		if want.TimedOut {
			spec.Timeout = 10 * time.Millisecond
		}
		got, err := Run(t.Context(), spec)
		if err != nil || got.ExitCode != want.ExitCode || got.Signal != want.Signal || got.TimedOut != want.TimedOut {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Run(ctx, shell(t, "sleep 60")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

func TestScratchAvoidsANameThatRuntimesExpand(t *testing.T) {
	for name, usable := range map[string]bool{"a b": true, "100%p": false, "${pid}": false} {
		temp := filepath.Join(t.TempDir(), name)
		if err := os.Mkdir(temp, 0o777); err != nil {
			t.Fatal(err)
		}
		t.Setenv("TMPDIR", temp)
		supervisor, err := NewSupervisor()
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(supervisor.Dir, temp) != usable {
			t.Errorf("%s: the scratch folder is %s", name, supervisor.Dir)
		}
		if err := supervisor.Close(); err != nil {
			t.Error(err)
		}
	}
}
