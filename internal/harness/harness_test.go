//go:build unix

package harness_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jitstress/jitstress/internal/engine/generic"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

// target is a shell script in a folder of its own, where it finds a file named state.
type target struct {
	*harness.Harness
	t *testing.T
}

func open(t *testing.T, command trial.Command, script string) target {
	t.Helper()
	command.Args, command.Dir, command.Runtime = []string{"sh", "-c", script}, t.TempDir(), "generic"
	h, err := harness.Open(t.Context(), command, generic.Probe)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return target{h, t}
}

func (g target) run(state string, request harness.Request) trial.Observation {
	g.t.Helper()
	if err := os.WriteFile(filepath.Join(g.Command.Dir, "state"), []byte(state), 0o666); err != nil {
		g.t.Fatal(err)
	}
	seen, err := g.Run(g.t.Context(), request)
	if err != nil {
		g.t.Fatal(err)
	}
	return seen
}

func (g target) baseline(state string) harness.Request {
	baseline := trial.NewBaseline(g.run(state, harness.Request{}))
	return harness.Request{Baseline: baseline.Learn(g.run(state, harness.Request{}))}
}

func TestAWrongNumberBesideATimestampIsFoundWhereverItIsWritten(t *testing.T) {
	const answer = `echo "$(date) pid $$ in $JITSTRESS_TREE sum $(cat state)"`
	for compared, c := range map[string]struct {
		command trial.Command
		script  string
	}{
		"standard output": {trial.Command{}, answer},
		"standard error":  {trial.Command{}, answer + " >&2"},
		"**/*.txt":        {trial.Command{CompareFiles: []string{"**/*.txt"}}, "mkdir -p a/b; " + answer + " >a/b/out.txt"},
	} {
		request := open(t, c.command, c.script).baseline("41")
		if got := request.Baseline.Compared(); got != compared {
			t.Errorf("compared %q, want %q", got, compared)
		}
		later := open(t, c.command, c.script)
		if seen := later.run("41", request); seen.Outcome != trial.Pass {
			t.Errorf("%s: %s", compared, seen.Difference)
		}
		if seen := later.run("42", request); seen.Outcome != trial.Mismatch || !strings.Contains(seen.Difference, "sum 42") {
			t.Errorf("%s: %s: %s", compared, seen.Outcome, seen.Difference)
		}
	}
}

func TestAFileThatAnEarlierRunLeftIsNotRead(t *testing.T) {
	g := open(t, trial.Command{CompareFiles: []string{"out"}}, `test -s state && echo 1 >out; true`)
	request := g.baseline("write")
	before, _ := os.Stat(filepath.Join(g.Command.Dir, "out"))
	if seen := g.run("", request); seen.Outcome != trial.Mismatch || !g.Exclusive() {
		t.Errorf("the outcome is %s", seen.Outcome)
	}
	if after, err := os.Stat(filepath.Join(g.Command.Dir, "out")); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("the old file is not as it was: %v", err)
	}
	if _, err := g.Run(t.Context(), harness.Request{}); err == nil || !strings.Contains(err.Error(), "wrote no such file") {
		t.Errorf("a baseline with no file gave %v", err)
	}
}

// stuckReader takes nothing until the target's process has gone.
type stuckReader struct{ dir string }

func (r stuckReader) Write(p []byte) (int, error) {
	text, _ := os.ReadFile(filepath.Join(r.dir, "pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	for err == nil && syscall.Kill(pid, 0) == nil {
		time.Sleep(10 * time.Millisecond)
	}
	return len(p), err
}

func TestATimeoutHoldsWhileTheReaderBlocks(t *testing.T) {
	g := open(t, trial.Command{}, "echo $$ >pid; echo text; sleep 20")
	seen := g.run("", harness.Request{Timeout: 300 * time.Millisecond, Stdout: stuckReader{g.Command.Dir}})
	if seen.Outcome != trial.Timeout {
		t.Errorf("the outcome is %s", seen.Outcome)
	}
}

func TestARunLeavesNothingForTheNext(t *testing.T) {
	g := open(t, trial.Command{}, `ls "$JITSTRESS_TREE"; cat state; echo left >"$JITSTRESS_TREE/extra.log"; exit 1`)
	kept := t.TempDir()
	first := g.run("first\n", harness.Request{LogDir: func(trial.Observation) string { return kept }})
	if got := g.run("second\n", harness.Request{}).Stdout.Head; got != "stderr.log\nstdout.log\nsecond\n" {
		t.Errorf("the second run printed %q", got)
	}
	if got := first.Logs; len(got) != 3 || got[0] != filepath.Join(kept, "extra.log") {
		t.Errorf("kept %q", got)
	}
}

func TestTheUsersConditionsFailARun(t *testing.T) {
	g := open(t, trial.Command{Metrics: []string{`n=n (\d+)`}, FailIf: []string{"n > 5"}, FailOutput: []string{"^bad$"}}, "cat state")
	for state, want := range map[string]string{"n 5": "", "n 6": "fail: n > 5", "n 1\nbad\r\n": "fail: output matches ^bad$"} {
		if got := g.run(state, harness.Request{}).Signature(); got != want {
			t.Errorf("%q: got %q, want %q", state, got, want)
		}
	}
}
